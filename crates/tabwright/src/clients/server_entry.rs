//! Tabwright's entry in a client's list of MCP servers.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context as _, ensure};
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use tabwright_store::files::read_if_present;
use url::Url;

use super::{SERVER_NAME, json, toml};
use crate::{
    context::{Context, HOME_VARIABLE, PORT_VARIABLE},
    installed,
};

/// How a client starts Tabwright.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ServerEntry {
    /// `setup` writes an absolute path, since desktop clients do not have the shell's `PATH`. This is empty in an entry
    /// that connects by URL.
    #[serde(default)]
    pub command: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
}

/// The environment variables that `setup` writes into an entry. It also removes them when they are no longer set.
pub const MANAGED_VARIABLES: [&str; 2] = [HOME_VARIABLE, PORT_VARIABLE];

/// Fails for an existing entry that the person wrote in a way that `setup` would break: one that connects by URL, or
/// one that starts Tabwright through a wrapper, whose arguments would end up being passed to Tabwright.
pub fn ensure_replaceable(is_remote: bool, command: Option<&str>, has_arguments: bool) -> anyhow::Result<()> {
    ensure!(!is_remote, "it already reaches Tabwright by URL; remove that entry to have it started instead");
    let program = command.and_then(|command| command.rsplit(['/', '\\']).next());
    let is_wrapper = has_arguments && program.is_some_and(|program| !program.starts_with(SERVER_NAME));
    ensure!(!is_wrapper, "it starts Tabwright through another program; remove that entry to have it replaced");
    Ok(())
}

impl ServerEntry {
    /// The entry that starts this program. It names any non-default home or port, because a client does not inherit
    /// this shell's environment.
    pub fn of(context: &Context) -> Self {
        let home = (!context.home.is_default()).then(|| context.home.path().display().to_string());
        // A port from config.toml is left out, since a copy here would override later changes to that file.
        let port = context.port_override.map(|ports| ports.to_string());
        let env = [home.map(|home| (HOME_VARIABLE.into(), home)), port.map(|port| (PORT_VARIABLE.into(), port))];
        Self {
            command: installed::lasting_path(context).display().to_string(),
            env: env.into_iter().flatten().collect(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an entry holds only strings")
    }

    pub fn cursor_link(&self) -> Url {
        let query = [("name", SERVER_NAME), ("config", &BASE64_STANDARD.encode(self.to_json()))];
        Url::parse_with_params("cursor://anysphere.cursor-deeplink/mcp/install", query).expect("the base is a URL")
    }
}

#[derive(Debug, Clone, Copy)]
pub enum ServerFormat {
    /// The servers are listed under `servers_key`. With `has_type_field`, an entry also says `"type": "stdio"`.
    Json {
        servers_key: &'static str,
        has_type_field: bool,
    },
    Toml,
}

impl ServerFormat {
    /// Reads Tabwright's entry from a client's file.
    pub fn read(self, file: &Path) -> anyhow::Result<Option<ServerEntry>> {
        let Some(text) = read_if_present(file).context("it cannot be read")? else { return Ok(None) };
        match self {
            Self::Json { servers_key, .. } => json::read_server(&text, servers_key),
            Self::Toml => toml::read_server(&text),
        }
    }
}
