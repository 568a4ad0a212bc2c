//! Tabwright's entry in a client's list of MCP servers.

use std::{collections::BTreeMap, path::Path};

use anyhow::Context as _;
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use tabwright_hub::Ports;
use tabwright_store::{ConfigFile, files::read_if_present};
use url::Url;

use super::{NAME, Places, json, toml};
use crate::Context;

/// How a client starts Tabwright.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Launch {
    /// Absolute, since desktop clients lack the shell's `PATH`. Empty in an entry that connects by URL.
    #[serde(default)]
    pub command: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
}

impl Launch {
    /// This program, with the home and port that it was given, which a client would not know of.
    pub fn of(context: &Context, places: &Places) -> Self {
        let usual_home = dunce::canonicalize(places.user_home.join(".tabwright"));
        let home = Some(context.home.path()).filter(|home| !usual_home.is_ok_and(|usual| usual == *home));
        // A port from config.toml is not copied, or a later change there would not reach the client.
        let configured = ConfigFile::new(&context.home).current_or_closed().port.map(|port| Ports::only(port.get()));
        let ports = context.ports.filter(|ports| Some(*ports) != configured);
        let env = [
            home.map(|home| ("TABWRIGHT_HOME".into(), home.display().to_string())),
            ports.map(|ports| ("TABWRIGHT_PORT".into(), ports.to_string())),
        ];
        Self { command: context.program.display().to_string(), env: env.into_iter().flatten().collect() }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a launch is only strings")
    }

    pub fn cursor_link(&self) -> Url {
        let query = [("name", NAME), ("config", &BASE64_STANDARD.encode(self.to_json()))];
        Url::parse_with_params("cursor://anysphere.cursor-deeplink/mcp/install", query).expect("the base is a URL")
    }
}

#[derive(Debug, Clone, Copy)]
pub enum ServerFormat {
    /// `list` is the key of the servers. A typed entry says `"type": "stdio"`.
    Json {
        list: &'static str,
        is_typed: bool,
    },
    Toml,
}

impl ServerFormat {
    /// The entry that a client's file has now.
    pub fn read(self, file: &Path) -> anyhow::Result<Option<Launch>> {
        let Some(text) = read_if_present(file).context("it cannot be read")? else { return Ok(None) };
        match self {
            Self::Json { list, .. } => json::server(&text, list),
            Self::Toml => toml::server(&text),
        }
    }
}
