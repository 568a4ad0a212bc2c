//! Operations that span several areas of the state. Nothing else in this crate depends on them.

pub mod browsers;
pub mod calls;
pub mod control;
pub mod tabs;
