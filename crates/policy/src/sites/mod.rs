//! Which site a URL belongs to, and what the person's rules let agents do there.

mod address;
mod pattern;
mod rules;
mod sensitive;

pub use address::{Address, AddressError, Host, InvalidSitePattern, LOCAL_FILES_DOMAIN, Site};
pub use pattern::SitePattern;
pub use rules::{Access, Grant, Rule, RuleSet, SiteRules, Verdict};
pub use sensitive::SensitiveSites;
