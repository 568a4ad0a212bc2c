//! How commands reach the hub: starting it in the background, and calling tools as an agent.

mod agent;
mod process;

pub use agent::{Agent, identity};
pub use process::{report_start, start_in_background};
use tabwright_hub::client::HubFinder;

use crate::context::Context;

/// Finds the hub of this home, and can start one if none is running.
pub fn finder(context: &Context) -> HubFinder {
    HubFinder {
        home: context.home.clone(),
        ports: context.port_override,
        version: tabwright_hub::version(),
        starter: Box::new(process::HubProcess(context.clone())),
    }
}
