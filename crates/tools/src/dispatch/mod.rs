//! Running a call: what a tool declares, what it is given, and the path from a door to its handler.

mod audit;
mod context;
mod dispatcher;
mod downloads;
mod jobs;
mod pointing;
mod registry;
mod steps;
mod tab_handover;
mod tabs;
mod tool;

pub use audit::argument_words;
pub use context::{Caller, ToolContext};
pub use dispatcher::{Dispatcher, ParsedCall, Recorder};
pub use jobs::MAX_CALL_TIME;
pub use registry::{Declaration, Registry};
pub use steps::StepOutcome;
pub use tabs::{DemonstrationAnswer, TabView, tab_list};
pub use tool::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool};
