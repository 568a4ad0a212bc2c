//! Ensures that each home has one hub: the process that holds the lock on `hub.lock`. The operating system releases
//! that lock when its holder exits, even after a crash.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    time::Duration,
};

use semver::Version;
use serde::{Deserialize, Serialize};
use tabwright_store::Home;
use tokio::{sync::oneshot, time::timeout};

use crate::wire::to_json;

const RECORD_FILE: &str = "hub.json";
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, strum::Display)]
pub enum Lock {
    #[strum(to_string = "hub.lock")]
    Hub,
    /// Held by the agent that is starting a hub, so that agents that start together launch only one process.
    #[strum(to_string = "start.lock")]
    Start,
    /// Held by the process that has the separate browser profile open.
    #[strum(to_string = "browser.lock")]
    Browser,
    /// Shared by the agents that need that browser to stay open.
    #[strum(to_string = "browser-users.lock")]
    BrowserUsers,
}

impl Lock {
    fn open(self, home: &Home) -> io::Result<File> {
        File::options().create(true).truncate(false).read(true).write(true).open(home.path().join(self.to_string()))
    }

    /// The lock is held until the returned file is dropped. `None` if another process still holds it after `max_wait`.
    pub async fn acquire(self, home: &Home, max_wait: Duration) -> io::Result<Option<File>> {
        self.acquire_with(home, File::lock, max_wait).await
    }

    pub async fn acquire_shared(self, home: &Home, max_wait: Duration) -> io::Result<Option<File>> {
        self.acquire_with(home, File::lock_shared, max_wait).await
    }

    /// Whether a process holds it exclusively.
    pub fn is_held(self, home: &Home) -> io::Result<bool> {
        match self.open(home)?.try_lock_shared() {
            Ok(()) => Ok(false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    async fn acquire_with(
        self,
        home: &Home,
        lock: fn(&File) -> io::Result<()>,
        max_wait: Duration,
    ) -> io::Result<Option<File>> {
        let file = self.open(home)?;
        let (locked, wait) = oneshot::channel();
        // This is a plain thread, because tokio would wait for a blocking task when it shuts down.
        std::thread::spawn(move || locked.send(lock(&file).map(|()| file)));
        timeout(max_wait, wait).await.ok().and_then(Result::ok).transpose()
    }
}

/// Waits briefly for a hub that is shutting down to exit. This takes the lock in shared mode, because other processes
/// would mistake the holder of an exclusive lock for the hub.
pub(crate) async fn wait_for_hub_exit(home: &Home) -> io::Result<()> {
    Lock::Hub.acquire_shared(home, EXIT_TIMEOUT).await.map(drop)
}

/// The contents of `hub.json`, which tells clients where the hub listens.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HubRecord {
    format: u32,
    pub pid: u32,
    pub port: u16,
    pub version: Version,
}

impl HubRecord {
    pub(crate) fn write(home: &Home, port: u16, version: Version) -> io::Result<()> {
        home.write(RECORD_FILE, to_json(&Self { format: 1, pid: std::process::id(), port, version }))
    }

    pub(crate) fn remove(home: &Home) -> io::Result<()> {
        match fs::remove_file(home.path().join(RECORD_FILE)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }
}

/// The record of the running hub. A record that a killed hub left behind is ignored.
pub fn running_hub(home: &Home) -> io::Result<Option<HubRecord>> {
    if !Lock::Hub.is_held(home)? {
        return Ok(None);
    }
    match fs::read(home.path().join(RECORD_FILE)) {
        Ok(record) => Ok(Some(serde_json::from_slice(&record)?)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn agents_that_wait_for_a_dead_hub_are_not_mistaken_for_it() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path()).unwrap();
        HubRecord::write(&home, 1, crate::wire::version()).unwrap();
        let looking = tokio::task::spawn_blocking({
            let home = home.clone();
            move || (0..20_000).filter(|_| running_hub(&home).unwrap().is_some()).count()
        });
        while !looking.is_finished() {
            wait_for_hub_exit(&home).await.unwrap();
        }
        assert_eq!(looking.await.unwrap(), 0);
    }
}
