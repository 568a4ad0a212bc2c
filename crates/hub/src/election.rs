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
        self.hold(home, File::lock, patience).await
    }

    async fn hold(
        self,
        home: &Home,
        lock: fn(&File) -> io::Result<()>,
        patience: Duration,
    ) -> io::Result<Option<File>> {
        let file = self.open(home)?;
        let (locked, wait) = oneshot::channel();
        // A thread of its own, since a runtime would wait for it on shutdown.
        std::thread::spawn(move || locked.send(lock(&file).map(|()| file)));
        timeout(patience, wait).await.ok().and_then(Result::ok).transpose()
    }
}

/// Waits at most `patience` for the hub to be gone. The lock is only shared, or others would take this process for the hub.
pub(crate) async fn await_hub_gone(home: &Home, patience: Duration) -> io::Result<()> {
    Lock::Hub.hold(home, File::lock_shared, patience).await.map(drop)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn agents_that_wait_for_a_dead_hub_are_not_taken_for_it() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path()).unwrap();
        HubRecord::publish(&home, 1, crate::version()).unwrap();
        let looking = tokio::task::spawn_blocking({
            let home = home.clone();
            move || (0..20_000).filter(|_| running_hub(&home).unwrap().is_some()).count()
        });
        while !looking.is_finished() {
            await_hub_gone(&home, Duration::from_secs(10)).await.unwrap();
        }
        assert_eq!(looking.await.unwrap(), 0);
    }
}
