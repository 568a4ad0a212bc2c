use std::path::PathBuf;

use anyhow::Context as _;
use tabwright_hub::{Ports, link::HubFinder};
use tabwright_store::{ConfigFile, Home};

use crate::hub::process::HubProcess;

/// What every command starts from.
#[derive(Clone)]
pub struct Context {
    pub home: Home,
    /// From `--port` or `TABWRIGHT_PORT`.
    pub given_ports: Option<Ports>,
    /// Read at the start, since the system forgets a program's path once an upgrade replaces the file.
    pub program: PathBuf,
}

impl Context {
    pub fn locate(given_ports: Option<Ports>) -> anyhow::Result<Self> {
        let home = Home::locate().context("cannot open the home folder; TABWRIGHT_HOME moves it")?;
        Ok(Self { home, given_ports, program: std::env::current_exe()? })
    }

    /// The ports that the user chose, if any. The settings are read each time, since a server outlives an edit.
    pub fn chosen_ports(&self) -> anyhow::Result<Option<Ports>> {
        match self.given_ports {
            Some(ports) => Ok(Some(ports)),
            None => Ok(ConfigFile::new(&self.home).current()?.port.map(|port| Ports::only(port.get()))),
        }
    }

    pub fn ports(&self) -> anyhow::Result<Ports> {
        Ok(self.chosen_ports()?.unwrap_or_default())
    }

    pub fn hub_finder(&self) -> HubFinder {
        HubFinder {
            home: self.home.clone(),
            ports: self.given_ports,
            version: tabwright_hub::version(),
            starter: Box::new(HubProcess(self.clone())),
        }
    }

    /// This program again, with the same home and ports.
    pub fn command(&self) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(&self.program);
        command.env("TABWRIGHT_HOME", self.home.path());
        command.envs(self.given_ports.map(|ports| ("TABWRIGHT_PORT", ports.to_string())));
        command
    }
}
