//! What an agent can ask of the person, in the words that the person reads.

use std::collections::BTreeSet;

use tabwright_policy::{Consequence, Host, Sensitive, Site};
use tabwright_protocol::question::Choice;

use crate::TabId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wish {
    /// To use the sites of these hosts.
    Sites(BTreeSet<Host>),
    /// To do one thing that may not be undone. `deed` completes "wants to".
    Confirmation { tab: TabId, url: String, deed: String, consequence: Consequence },
    /// That the person take over a tab for a while.
    Help { tab: TabId, url: String, message: String },
}

impl Wish {
    pub fn sites(&self) -> BTreeSet<Site> {
        match self {
            Self::Sites(hosts) => hosts.iter().map(Host::site_to_grant).collect(),
            Self::Confirmation { url, .. } | Self::Help { url, .. } => {
                Host::of_url(url).iter().map(Host::site_to_grant).collect()
            }
        }
    }

    /// Its sites, as a list in a sentence.
    pub fn place(&self) -> String {
        self.sites().iter().map(Site::as_str).collect::<Vec<_>>().join(", ")
    }

    pub fn tab(&self) -> Option<TabId> {
        match self {
            Self::Sites(_) => None,
            Self::Confirmation { tab, .. } | Self::Help { tab, .. } => Some(*tab),
        }
    }

    pub(super) fn choices(&self) -> &'static [Choice] {
        match self {
            Self::Sites(_) => &[Choice::Session, Choice::Always, Choice::ReadOnly, Choice::Never, Choice::Decline],
            Self::Confirmation { .. } => &[Choice::Once, Choice::Decline],
            Self::Help { .. } => &[Choice::HandBack, Choice::Decline],
        }
    }

    pub(super) fn title(&self, agent: &str) -> String {
        let place = self.place();
        match self {
            Self::Sites(_) => format!("{agent} wants to use {place}"),
            Self::Confirmation { consequence, .. } => format!("{agent} may be about to {consequence} on {place}"),
            Self::Help { .. } if place.is_empty() => format!("{agent} needs your help"),
            Self::Help { .. } => format!("{agent} needs your help on {place}"),
        }
    }

    /// The first sensitive host that it asks for, with its category.
    pub(super) fn sensitive_host<'a>(&self, sensitive: &'a Sensitive) -> Option<(&Host, &'a str)> {
        let Self::Sites(hosts) = self else { return None };
        hosts.iter().find_map(|host| Some((host, sensitive.category_of(host)?)))
    }

    pub(super) fn detail(&self, sensitive: &Sensitive) -> String {
        match self {
            Self::Sites(_) => {
                let warning = self.sensitive_host(sensitive);
                let warning = warning.map(|(host, category)| format!(" Take care: {host} is listed under {category}."));
                format!("It could read pages and act there, signed in as you.{}", warning.unwrap_or_default())
            }
            Self::Confirmation { deed, .. } => format!("It wants to {deed}."),
            Self::Help { message, .. } => format!("It says: “{message}”"),
        }
    }
}
