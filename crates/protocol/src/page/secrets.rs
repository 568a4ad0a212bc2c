//! Calls that tell the hub what it needs to keep a document's credentials out of replies.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::PageScript;
use crate::calls::calls;

calls!(SecretCalls for PageScript {
    ListCredentials => Credentials,
    ReserveDocument => bool,
    ListButtons => Vec<String>,
});

/// Lists the current values of password, card and code fields. They go to the masker, and never into a reply.
#[derive(Debug, Serialize, TS)]
pub struct ListCredentials {
    /// Also search for fields that no outline has visited, because an agent's script is about to run and could read
    /// them.
    pub thorough: bool,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Credentials {
    pub values: Vec<String>,
    pub holds_card: bool,
}

/// Reserves a document for either an agent's scripts or stored secrets, never both, because a script could read the
/// secret. Replies false if it is already reserved for the other. The page script keeps the reservation, so it survives
/// a restart of the hub and the back-forward cache.
#[derive(Debug, Serialize, TS)]
pub struct ReserveDocument {
    pub reservation: Reservation,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Reservation {
    Scripts,
    Secrets,
}

/// Lists the names of the visible buttons, which a script could click.
#[derive(Debug, Serialize, TS)]
pub struct ListButtons {}
