//! Finds elements and reads from documents, across frames.

mod editors;
mod error;
mod evaluate;
mod frames;
mod geometry;
pub mod locators;
pub mod notices;
pub mod records;
mod ref_counter;
mod refs;
mod script_source;
mod target;

pub(crate) use editors::find_editor_models;
pub use error::TargetError;
pub use evaluate::evaluate;
pub(crate) use frames::{FrameResult, visit_frames};
pub use geometry::{bounding_box, viewport};
pub(crate) use geometry::{frame_transform, intersection};
pub use ref_counter::RefCounter;
pub use refs::{Element, Ref, escape_refs};
pub(crate) use refs::{assign_ref, move_refs, refs_of, register};
pub use target::{Target, resolve, resolve_all, stale_element_error, unique_selectors};
pub(crate) use target::{is_unique_across_frames, resolve_cached};
