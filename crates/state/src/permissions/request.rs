//! What an agent can ask the person for, and the text that the person is shown.

use std::collections::BTreeSet;

use tabwright_policy::{Consequence, Host, SensitiveSites, Site};
use tabwright_protocol::question::Choice;

use crate::ids::TabId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PermissionRequest {
    /// The agent wants to use the sites that these hosts belong to.
    Sites(BTreeSet<Host>),
    /// The agent wants to do something that may be irreversible. `action` completes the sentence "It wants to".
    Confirmation { tab: TabId, url: String, action: String, consequence: Consequence },
    /// The agent wants the person to take over a tab for a while, for example to sign in.
    Help { tab: TabId, url: String, message: String },
    /// The agent waits for the person to click an element in a tab.
    Point { tab: TabId, url: String },
    /// The agent wants the person to record a task in a tab, as a macro with that name.
    Demonstration { tab: TabId, url: String, name: String },
}

/// What came of a demonstration that the person agreed to.
#[derive(Debug, Clone)]
pub enum Demonstrated {
    /// `interruption` says why the recording ended, if the person did not stop it.
    Saved {
        site: Site,
        name: String,
        interruption: Option<&'static str>,
    },
    Discarded,
    NotStarted(String),
}

impl PermissionRequest {
    pub fn sites(&self) -> BTreeSet<Site> {
        match self {
            Self::Sites(hosts) => hosts.iter().map(Host::site_to_grant).collect(),
            Self::Confirmation { url, .. }
            | Self::Help { url, .. }
            | Self::Demonstration { url, .. }
            | Self::Point { url, .. } => Host::of_url(url).iter().map(Host::site_to_grant).collect(),
        }
    }

    /// The sites, separated by commas.
    pub fn site_list(&self) -> String {
        self.sites().iter().map(Site::as_str).collect::<Vec<_>>().join(", ")
    }

    pub fn tab(&self) -> Option<TabId> {
        match self {
            Self::Sites(_) => None,
            Self::Confirmation { tab, .. }
            | Self::Help { tab, .. }
            | Self::Demonstration { tab, .. }
            | Self::Point { tab, .. } => Some(*tab),
        }
    }

    /// Requests for different hosts of the same sites are equivalent, because access is granted by site.
    pub(super) fn is_equivalent(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sites(_), Self::Sites(_)) => self.sites() == other.sites(),
            _ => self == other,
        }
    }

    pub(super) fn choices(&self) -> &'static [Choice] {
        match self {
            Self::Sites(_) => &[Choice::Session, Choice::Always, Choice::ReadOnly, Choice::Never, Choice::Decline],
            Self::Confirmation { .. } => &[Choice::Once, Choice::Decline],
            Self::Help { .. } => &[Choice::HandBack, Choice::Decline],
            Self::Demonstration { .. } => &[Choice::Record, Choice::Decline],
            Self::Point { .. } => &[Choice::Decline],
        }
    }

    pub(super) fn title(&self, agent: &str) -> String {
        let site_list = self.site_list();
        match self {
            Self::Sites(_) => format!("{agent} wants to use {site_list}"),
            Self::Confirmation { consequence, .. } => format!("{agent} may be about to {consequence} on {site_list}"),
            Self::Help { .. } if site_list.is_empty() => format!("{agent} needs your help"),
            Self::Help { .. } => format!("{agent} needs your help on {site_list}"),
            Self::Demonstration { .. } => format!("{agent} asks you to show it a task on {site_list}"),
            Self::Point { .. } => format!("{agent} asks you to point at something"),
        }
    }

    /// The first requested host that is listed as sensitive, with its category.
    pub(super) fn sensitive_host<'a>(&self, sensitive: &'a SensitiveSites) -> Option<(&Host, &'a str)> {
        let Self::Sites(hosts) = self else { return None };
        hosts.iter().find_map(|host| Some((host, sensitive.category_of(host)?)))
    }

    pub(super) fn detail(&self, sensitive: &SensitiveSites) -> String {
        match self {
            Self::Sites(_) => {
                let warning = self.sensitive_host(sensitive);
                let warning = warning.map(|(host, category)| format!(" Take care: {host} is listed under {category}."));
                format!("It could read pages and act there, signed in as you.{}", warning.unwrap_or_default())
            }
            Self::Confirmation { action, .. } => format!("It wants to {action}."),
            Self::Help { message, .. } => format!("It says: “{message}”"),
            Self::Demonstration { name, .. } => format!(
                "The task: “{name}”. Your clicks and typing in its tab are recorded, without passwords, until you \
                 stop. It gets the steps only if you save them."
            ),
            Self::Point { .. } => format!("In its tab on {}, click the element that you mean.", self.site_list()),
        }
    }
}
