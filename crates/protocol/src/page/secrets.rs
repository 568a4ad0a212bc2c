//! What the hub must know of a document to keep its credentials in.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::PageScript;
use crate::calls::calls;

calls!(SecretCalls for PageScript {
    ListCredentials => Credentials,
    ReserveDocument => bool,
    ListButtons => Vec<String>,
});

/// The values now in password, card and code fields. They go to the masker, and never into a reply.
#[derive(Debug, Serialize, TS)]
pub struct ListCredentials {
    /// Also search where no outline has looked yet, since a script is about to.
    pub thorough: bool,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Credentials {
    pub values: Vec<String>,
    pub holds_card: bool,
}

/// A document takes either an agent's scripts or a stored secret, since one could read the other. The reply is false
/// if it has had the other. The page script keeps the mark, which so outlasts the hub and the back-forward cache.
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

/// The names of what a script could press.
#[derive(Debug, Serialize, TS)]
pub struct ListButtons {}
