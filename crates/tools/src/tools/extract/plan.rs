use std::time::Duration;

use tabwright_protocol::page::extract::RecordSpec;

use super::paging::Paging;

/// A call's arguments, checked.
pub struct Plan {
    pub source: Source,
    pub anchor: Option<String>,
    pub key: Option<String>,
    pub paging: Option<Paging>,
    pub limit: Option<usize>,
    pub start_page: u32,
    pub max_pages: u32,
    pub delay: Duration,
    pub remember: Option<String>,
}

/// Where the spec comes from.
pub enum Source {
    Given(RecordSpec),
    Recipe(String),
    Inferred { record: Option<String> },
}
