//! Who has exclusive use of a tab: an agent that is acting in it, or the person who has taken it over.

mod locks;
mod takeovers;

pub use locks::TabLocks;
pub use takeovers::Takeovers;
