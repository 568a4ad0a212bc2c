use std::path::PathBuf;

use anyhow::Context as _;
use tabwright_hub::Ports;
use tabwright_store::{ConfigFile, Home};

pub const HOME_VARIABLE: &str = "TABWRIGHT_HOME";
pub const PORT_VARIABLE: &str = "TABWRIGHT_PORT";

/// The home, port and program path that every command is given.
#[derive(Clone)]
pub struct Context {
    pub home: Home,
    /// From `--port` or `TABWRIGHT_PORT`.
    pub port_override: Option<Ports>,
    /// This program's path. It is read at startup because the system no longer reports it correctly once an upgrade
    /// has replaced the file.
    pub program: PathBuf,
}

impl Context {
    pub fn locate(port_override: Option<Ports>) -> anyhow::Result<Self> {
        let home = Home::locate().context("cannot open the home folder; TABWRIGHT_HOME moves it")?;
        Ok(Self { home, port_override, program: std::env::current_exe()? })
    }

    /// The ports that the person chose, if any. `config.toml` is read each time, since it can change while an MCP
    /// server is running.
    pub fn configured_ports(&self) -> anyhow::Result<Option<Ports>> {
        match self.port_override {
            Some(ports) => Ok(Some(ports)),
            None => Ok(ConfigFile::new(&self.home).current()?.port.map(|port| Ports::only(port.get()))),
        }
    }

    pub fn ports(&self) -> anyhow::Result<Ports> {
        Ok(self.configured_ports()?.unwrap_or_default())
    }

    /// A command that runs this program with the same home and ports.
    pub fn command(&self) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(&self.program);
        command.env(HOME_VARIABLE, self.home.path());
        command.envs(self.port_override.map(|ports| (PORT_VARIABLE, ports.to_string())));
        command
    }
}
