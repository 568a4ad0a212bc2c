//! What the extension does for source maps.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Extension;
use crate::calls::calls;

calls!(InspectCalls for Extension {
    FetchSourceFile => SourceFile,
});

/// Fetches a source map or the file that it belongs to. A redirect is not followed, since it could lead to any site.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FetchSourceFile {
    pub url: String,
    pub with_cookies: bool,
    pub max_bytes: usize,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SourceFile {
    Text(String),
    TooLarge,
    Failed(String),
}
