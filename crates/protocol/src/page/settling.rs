//! Watching a document while an action takes effect.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::PageScript;
use crate::calls::calls;

calls!(SettlingCalls for PageScript {
    DescribeDocument => DocumentFacts,
});

#[derive(Debug, Serialize, TS)]
pub struct DescribeDocument {}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DocumentFacts {
    pub title: String,
    pub content_type: String,
}
