//! Which site a URL belongs to, and what the person's rules let agents do there.

mod address;
mod pattern;
mod rules;
mod sensitive;

pub use address::{Address, Host, Restricted, Site};
pub use pattern::{BadPattern, SitePattern};
pub use rules::{Access, Grant, Rule, RuleSet, SiteRules, Verdict};
pub use sensitive::Sensitive;
