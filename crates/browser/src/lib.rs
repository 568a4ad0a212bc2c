//! Drives one browser through its extension: tabs, elements, input, settling and logs. It knows no MCP and no policy.
//!
//! The modules form layers, and each uses only those below it:
//!
//! 1. Basics: `text`, `time`, `cdp`, `dialog`, `error`, `gate` and `connection`.
//! 2. What events record: `network` and `causes`, which `tab` holds. `browser` owns the tabs.
//! 3. `page`, which is a tab behind one call's gate.
//! 4. Operations on a page: `dom`, `cookies`, `pdf`, `beforeunload`, `settle`, `navigation`, `outline`, `wait`, `input`,
//!    `page_tools`, `screenshot` and `demonstration`.

pub mod beforeunload;
mod browser;
mod causes;
pub mod cdp;
mod connection;
pub mod cookies;
pub mod demonstration;
pub mod dialog;
pub mod dom;
pub mod error;
mod gate;
pub mod input;
pub mod inspect;
pub mod navigation;
pub mod network;
pub mod outline;
mod page;
pub mod page_tools;
pub mod pdf;
pub mod performance;
pub mod screenshot;
pub mod settle;
pub mod source_maps;
pub mod tab;
pub mod text;
pub mod time;
pub mod wait;

pub use browser::Browser;
pub use dom::{Element, Ref, Target};
pub use error::{BrowserError, Failure, Fault, Result};
pub use gate::Gate;
pub use page::{Environment, Page};
pub use tab::{Document, Tab};
