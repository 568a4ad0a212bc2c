//! Records from one page or many. `run` goes from page to page: `turning` gets to each by one of the ways in `paging`,
//! and `reading` takes its rows into the `harvest`. `report` says what came of it.

mod halt;
mod harvest;
mod paging;
mod reading;
pub mod recipe;
mod report;
mod run;
pub mod spec;
mod turning;

use std::time::Duration;

pub use paging::Paging;
pub use run::extract;
use tabwright_protocol::page::extract::RecordSpec;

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
