//! One browser's tabs, frames, refs, input, settling and network. It knows no MCP and no policy.

pub mod awake;
mod browser;
pub mod cdp;
mod console;
mod cookies;
mod cursor;
mod dialog;
mod error;
mod evaluate;
mod failure;
pub mod forms;
pub mod input;
mod leaving;
mod link;
mod locating;
mod navigation;
pub mod network;
mod outline;
mod page;
mod records;
mod ref_counter;
mod refs;
pub mod screenshot;
mod settle;
mod tab;
mod target;
pub mod text;
mod waiting;

pub use browser::Browser;
pub use console::{ConsoleEntry, ConsoleLevel};
pub use cookies::Cookie;
pub use cursor::CURSOR_SHAPE;
pub use dialog::{Dialog, DialogAnswer, DialogKind};
pub use error::BrowserError;
pub use failure::{Failure, Fault, Result};
pub use locating::{Located, describe_locator};
pub use navigation::{Arrival, Destination, NETWORK_IDLE, Navigation, WaitUntil};
pub use outline::{Content, Cursor, Found, OutlineOptions};
pub use page::{Gate, Page};
pub use records::FirstBatches;
pub use ref_counter::RefCounter;
pub use refs::{Element, Ref};
pub use settle::{Action, ActionOptions, Pending, Settled, Startup};
pub use tab::{Document, DocumentId, Download, DownloadOwner, Downloads, News, Ownership, Tab};
pub use target::{Target, TargetError};
pub use waiting::{Condition, Presence};

/// What a log holds, and what it does not.
#[derive(Debug)]
pub struct Recorded<T> {
    pub entries: Vec<T>,
    pub since: jiff::Timestamp,
    /// When recording began again, if the debugger has been off the tab meanwhile.
    pub resumed: Option<jiff::Timestamp>,
    /// Pushed out by the log's bounds.
    pub dropped: u64,
    /// Made by documents that the gate keeps closed.
    pub withheld: usize,
}
