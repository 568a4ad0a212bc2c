use std::path::PathBuf;

use anyhow::Context as _;
use tabwright_hub::{Ports, link::HubFinder};
use tabwright_store::{ConfigFile, Home};

use crate::hub_process::HubProcess;

/// What every command starts from.
#[derive(Clone)]
pub struct Context {
    pub home: Home,
    /// Set if the user chose them.
    pub ports: Option<Ports>,
    /// Read at the start, since the system forgets a program's path once an upgrade replaces the file.
    pub program: PathBuf,
}

impl Context {
    pub fn locate(ports: Option<Ports>) -> anyhow::Result<Self> {
        let home = Home::locate().context("cannot open the home folder; TABWRIGHT_HOME moves it")?;
        let configured = || ConfigFile::new(&home).current_or_closed().port.map(|port| Ports::only(port.get()));
        let ports = ports.or_else(configured);
        Ok(Self { home, ports, program: std::env::current_exe()? })
    }

    pub fn hub_finder(&self) -> HubFinder {
        HubFinder {
            home: self.home.clone(),
            ports: self.ports,
            version: tabwright_hub::version(),
            starter: Box::new(HubProcess(self.clone())),
        }
    }

    /// This program again, with the same home and ports.
    pub fn command(&self) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(&self.program);
        command.env("TABWRIGHT_HOME", self.home.path());
        command.envs(self.ports.map(|ports| ("TABWRIGHT_PORT", ports.to_string())));
        command
    }
}
