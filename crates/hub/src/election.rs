//! One hub for each home: it is whichever process holds the lock on `hub.lock`. The system frees that lock when its
//! holder dies, however it dies.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    time::Duration,
};

use semver::Version;
use serde::{Deserialize, Serialize};
use tabwright_store::Home;
use tokio::{sync::oneshot, time::timeout};

const RECORD: &str = "hub.json";

#[derive(Debug, Clone, Copy, strum::Display)]
pub(crate) enum Lock {
    #[strum(to_string = "hub.lock")]
    Hub,
    /// Held by the agent that is starting a hub, so that twenty agents start one process.
    #[strum(to_string = "start.lock")]
    Start,
}

impl Lock {
    fn open(self, home: &Home) -> io::Result<File> {
        File::options().create(true).truncate(false).read(true).write(true).open(home.path().join(self.to_string()))
    }

    /// The lock lasts as long as the file. `None` if another process kept it for all of `patience`.
    pub(crate) async fn take(self, home: &Home, patience: Duration) -> io::Result<Option<File>> {
        let file = self.open(home)?;
        let (locked, wait) = oneshot::channel();
        // A thread of its own, since a runtime would wait for it on shutdown.
        std::thread::spawn(move || locked.send(file.lock().map(|()| file)));
        timeout(patience, wait).await.ok().and_then(Result::ok).transpose()
    }
}

/// Where the hub listens, as it wrote in `hub.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HubRecord {
    format: u32,
    pub pid: u32,
    pub port: u16,
    pub version: Version,
}

impl HubRecord {
    pub(crate) fn publish(home: &Home, port: u16, version: Version) -> io::Result<()> {
        home.write(RECORD, crate::to_json(&Self { format: 1, pid: std::process::id(), port, version }))
    }

    pub(crate) fn withdraw(home: &Home) -> io::Result<()> {
        match fs::remove_file(home.path().join(RECORD)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }
}

/// The record of a living hub. One that a killed hub left behind does not count.
pub fn running_hub(home: &Home) -> io::Result<Option<HubRecord>> {
    match Lock::Hub.open(home)?.try_lock_shared() {
        Ok(()) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
        Err(TryLockError::WouldBlock) => match fs::read(home.path().join(RECORD)) {
            Ok(record) => Ok(Some(serde_json::from_slice(&record)?)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        },
    }
}
