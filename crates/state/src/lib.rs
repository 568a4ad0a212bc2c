//! The hub's state: browser profiles, agents, their tabs, the call queue and the person's decisions.
//!
//! Each area is a type of its own that holds only the areas it needs, and [`State`] holds one of each. Operations that
//! span several areas are functions in [`tabs`], [`calls`], [`control`] and [`browsers`].

mod agents;
mod audit;
mod error;
mod groups;
mod ids;
mod names;
mod operations;
mod ownership;
mod pause;
mod permissions;
mod profiles;
mod scheduler;
mod settings;
mod state;
mod storage;

pub use agents::{Agent, Agents, NamedTab, Tags};
pub use audit::{AuditLog, RunningCall};
pub use error::StateError;
pub use groups::GroupLabel;
pub use ids::{GroupId, TabId, WindowId};
pub use operations::{
    browsers,
    calls::{self, ActivityGuard, Effect, TabPermit},
    control,
    tabs::{self, NewTab},
};
pub use ownership::{TabLocks, Takeovers};
pub use pause::PauseSwitch;
pub use permissions::{DecisionSource, Demonstrated, Grants, OpenRequest, PermissionRequest, Requests};
pub use profiles::{Profile, Profiles, TabHandle};
pub use scheduler::Scheduler;
pub use settings::Settings;
pub use state::State;
