//! Tabwright's entry in a client's list of MCP servers.

use std::{collections::BTreeMap, path::Path};

use anyhow::Context as _;
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use tabwright_store::files::read_if_present;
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

/// The variables that setup writes, and so also takes away.
pub const OWN_VARIABLES: [&str; 2] = ["TABWRIGHT_HOME", "TABWRIGHT_PORT"];

/// Fails for an entry that starts Tabwright through another program, whose arguments a new command would get.
pub fn check_unwrapped(command: Option<&str>, has_arguments: bool) -> anyhow::Result<()> {
    let program = command.and_then(|command| command.rsplit(['/', '\\']).next());
    let is_wrapper = has_arguments && program.is_some_and(|program| !program.starts_with(NAME));
    anyhow::ensure!(!is_wrapper, "it starts Tabwright through another program; remove that entry to have it replaced");
    Ok(())
}

impl Launch {
    /// This program, with the home and port that it was given, which a client would not know of.
    pub fn of(context: &Context, places: &Places) -> Self {
        let usual_home = dunce::canonicalize(places.user_home.join(".tabwright"));
        let home = Some(context.home.path()).filter(|home| !usual_home.is_ok_and(|usual| usual == *home));
        // A port from config.toml is not copied, or a later change there would not reach the client.
        let ports = context.given_ports;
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
