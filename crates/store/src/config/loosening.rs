//! Finds the changes to the settings that give agents more access, so that the person can be notified of them.

use std::{collections::BTreeSet, fmt, path::PathBuf};

use tabwright_policy::{Host, ListedWord, RuleSet, SitePattern, Verdict};

use super::Config;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Loosening {
    Site {
        set: RuleSet,
        site: String,
        now: Verdict,
    },
    UploadFolder(PathBuf),
    UnlistedWord(ListedWord),
    HttpDoor,
    /// MCP Center or an extension may now call, or the Center's address changed.
    Door(RuleSet),
    ScreenshotUploads,
}

impl Config {
    /// Compares the access that the two configurations give, not their text. For example, removing a read-only rule
    /// gives more access if `*` is allowed.
    pub fn loosened_since(&self, before: &Self) -> Vec<Loosening> {
        let mut found = Vec::new();
        for set in self.rule_sets() {
            if before.rules(&set).is_none() {
                found.push(Loosening::Door(set.clone()));
            }
            found.extend(self.loosened_sites(before, &set));
        }
        let is_new = |folder: &&PathBuf| !before.uploads.folders.iter().any(|old| folder.starts_with(old));
        found.extend(self.uploads.folders.iter().filter(is_new).cloned().map(Loosening::UploadFolder));
        let is_gone = |old: &&ListedWord| !self.confirm.words.iter().any(|word| word.is_in(old.as_str()));
        found.extend(before.confirm.words.iter().filter(is_gone).cloned().map(Loosening::UnlistedWord));
        let (center, old_center) = (&self.mcp_center, &before.mcp_center);
        let switches = [
            (self.http.enabled && !before.http.enabled, Loosening::HttpDoor),
            (center.url.is_some() && center.url != old_center.url, Loosening::Door(RuleSet::McpCenter)),
            (center.upload_screenshots && !old_center.upload_screenshots, Loosening::ScreenshotUploads),
        ];
        found.extend(switches.into_iter().filter_map(|(opened, loosening)| opened.then_some(loosening)));
        found
    }

    fn loosened_sites(&self, before: &Self, set: &RuleSet) -> Vec<Loosening> {
        let rules = [self.rules(set), before.rules(set), Some(&before.sites)];
        let named: BTreeSet<&SitePattern> =
            rules.into_iter().flatten().flat_map(|rules| rules.iter().map(|(pattern, _)| pattern)).collect();
        let is_looser = |host: &Host| {
            let now = self.decide(set, host);
            // Removing a denial from the agents' rules affects every set, but is reported only for the agents.
            (*set == RuleSet::Agents || now != Verdict::Ask) && now.is_looser_than(&before.decide(set, host))
        };
        let loosened: Vec<&SitePattern> =
            named.iter().copied().filter(|pattern| is_looser(&pattern.example_host())).collect();
        let is_reported = |host: &Host| {
            loosened.iter().any(|pattern| {
                pattern.covers(host) && (**pattern != SitePattern::Any || self.decide(set, host) == Verdict::Ask)
            })
        };
        // A rule for `www.a.example` and one for `a.example:81` overlap at `www.a.example:81`, which is the example
        // host of neither. So each pattern is also tried on each port that any rule names.
        let ports: BTreeSet<u16> = named.iter().filter_map(|pattern| pattern.port()).collect();
        let on_named_ports =
            named.iter().flat_map(|pattern| ports.iter().map(|port| pattern.example_host().on_port(Some(*port))));
        let others: BTreeSet<Host> = before
            .sensitive
            .hosts()
            .chain(on_named_ports)
            .filter(|host| is_looser(host) && !is_reported(host))
            .collect();
        let hosts = loosened.iter().map(|pattern| pattern.example_host()).chain(others);
        hosts
            .map(|host| {
                let now = self.decide(set, &host);
                Loosening::Site { set: set.clone(), site: SitePattern::from(host).to_string(), now }
            })
            .collect()
    }
}

/// The sentence that the person is shown.
impl fmt::Display for Loosening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Site { set, site, now } => {
                let site = if site == "*" { "Any site" } else { site };
                let Verdict::Granted(grant) = now else { return write!(f, "{site} is no longer denied to {set}.") };
                let verb = if grant.acts { "used" } else { "read" };
                let unattended =
                    if grant.unattended { ", with no question before paying, deleting or giving access" } else { "" };
                let revealed = if grant.reveal_secrets { ", with secrets unmasked" } else { "" };
                write!(f, "{site} can now be {verb} by {set}{unattended}{revealed}.")
            }
            Self::UploadFolder(folder) => write!(f, "Files in {} can now be uploaded and opened.", folder.display()),
            Self::UnlistedWord(word) => write!(f, "“{word}” is no longer on the “Ask first” list."),
            Self::HttpDoor => f.write_str("Agents can now connect over HTTP."),
            Self::Door(set) => write!(f, "Calls from {set} are now accepted."),
            Self::ScreenshotUploads => f.write_str("Screenshots are now uploaded to MCP Center."),
        }
    }
}
