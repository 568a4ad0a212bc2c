//! What the hub knows of profiles, agents, their tabs and their queues.

mod activity;
mod agent;
mod directory;
mod error;
mod events;
mod groups;
mod holds;
mod label;
mod person;
mod presence;
mod profiles;
mod schedule;
mod status;
mod tabs;
mod turns;

use std::sync::Arc;

pub use activity::Working;
pub use agent::{Agent, NamedTab, Tags};
pub use directory::{GroupId, TabId, WindowId};
pub use error::StateError;
pub use label::Label;
use parking_lot::Mutex;
pub use person::{Request, RunningCall, Via, Wish};
pub use profiles::Profile;
use serde::Serialize;
pub use tabs::{NewTab, TabHandle};
use tabwright_store::{ConfigFile, Database, Home, StoreError};
use tokio::sync::watch;
pub use turns::{Effect, Turn};

pub struct State {
    pub home: Home,
    pub config: ConfigFile,
    pub database: Arc<Database>,
    person: person::Person,
    profiles: profiles::Profiles,
    presence: Mutex<presence::Presence>,
    schedule: Mutex<schedule::Schedule>,
    holds: holds::Holds,
    tab_closures: watch::Sender<()>,
}

impl State {
    pub fn open(home: Home) -> Result<Arc<Self>, StoreError> {
        let database = Arc::new(Database::open(&home)?);
        let config = ConfigFile::new(&home);
        Ok(Arc::new(Self {
            person: person::Person::restore(&database, &config)?,
            profiles: profiles::Profiles::load(&database)?,
            presence: presence::Presence::load(&database)?.into(),
            schedule: Mutex::default(),
            holds: holds::Holds::default(),
            tab_closures: watch::Sender::default(),
            home,
            config,
            database,
        }))
    }
}

/// Keeps a value for the next hub. It waits for no disk sync, and a failure fails no call.
fn keep(database: &Database, key: &str, value: &impl Serialize) {
    if let Err(error) = database.put_state(key, value) {
        tracing::warn!("could not store {key}: {error}");
    }
}
