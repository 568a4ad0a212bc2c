//! Site rules and what they decide.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Host, SensitiveSites, SitePattern};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Allow,
    ReadOnly,
    Deny,
}

impl Access {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::ReadOnly => "read-only",
            Self::Deny => "deny",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rule such as { access = \"allow\" }")]
pub struct Rule {
    pub access: Access,
    /// The person is not asked to confirm payments, deletions and the like.
    #[serde(default)]
    pub unattended: bool,
    /// Credentials are not masked.
    #[serde(default)]
    pub reveal_secrets: bool,
}

impl From<Access> for Rule {
    fn from(access: Access) -> Self {
        Self { access, unattended: false, reveal_secrets: false }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unattended = if self.unattended { ", unattended" } else { "" };
        let revealed = if self.reveal_secrets { ", secrets unmasked" } else { "" };
        write!(f, "{}{unattended}{revealed}", self.access.as_str())
    }
}

/// Whose rules apply. Each caller that does not hold the agent secret has its own set, which starts empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleSet {
    #[default]
    Agents,
    McpCenter,
    /// Another browser extension, by id.
    Extension(String),
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agents => f.write_str("agents"),
            Self::McpCenter => f.write_str("MCP Center"),
            Self::Extension(id) => write!(f, "extension {id}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Denied,
    /// No rule covers the site: the person decides.
    Ask,
    Granted(Grant),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Grant {
    /// False on a read-only site.
    pub acts: bool,
    pub unattended: bool,
    pub reveal_secrets: bool,
}

impl Verdict {
    /// Whether an agent can do or see anything under this verdict that it could not under `before`.
    pub fn is_looser_than(&self, before: &Self) -> bool {
        match (self, before) {
            (Self::Denied, _) | (Self::Ask, Self::Ask | Self::Granted(_)) => false,
            (_, Self::Denied | Self::Ask) => true,
            (Self::Granted(now), Self::Granted(was)) => {
                (now.acts && !was.acts)
                    || (now.unattended && !was.unattended)
                    || (now.reveal_secrets && !was.reveal_secrets)
            }
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SiteRules(BTreeMap<SitePattern, Rule>);

impl SiteRules {
    /// Any denial that covers the host wins. Otherwise the narrowest rule decides: a host before a site before `*`,
    /// and a name with a port before the same name without one.
    pub fn decide(&self, host: &Host, sensitive: &SensitiveSites) -> Verdict {
        let rules = SitePattern::covering(host).map(|pattern| self.get(&pattern));
        if rules.iter().flatten().any(|rule| rule.access == Access::Deny) {
            return Verdict::Denied;
        }
        let [by_name @ .., by_any] = rules;
        let by_name = by_name.into_iter().flatten().next();
        let rule = by_name.or_else(|| by_any.filter(|_| sensitive.category_of(host).is_none()));
        rule.map_or(Verdict::Ask, |rule| {
            let acts = rule.access == Access::Allow;
            Verdict::Granted(Grant { acts, unattended: acts && rule.unattended, reveal_secrets: rule.reveal_secrets })
        })
    }

    pub fn get(&self, pattern: &SitePattern) -> Option<Rule> {
        self.0.get(pattern).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SitePattern, Rule)> {
        self.0.iter().map(|(pattern, rule)| (pattern, *rule))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<(SitePattern, Rule)> for SiteRules {
    fn from_iter<I: IntoIterator<Item = (SitePattern, Rule)>>(rules: I) -> Self {
        Self(rules.into_iter().collect())
    }
}

/// Refuses two spellings of one site, because the later rule would silently replace the earlier, even a denial.
impl<'de> Deserialize<'de> for SiteRules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct RulesVisitor;
        impl<'de> de::Visitor<'de> for RulesVisitor {
            type Value = SiteRules;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table of site rules")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<SiteRules, A::Error> {
                let mut rules = BTreeMap::new();
                while let Some((pattern, rule)) = entries.next_entry::<SitePattern, Rule>()? {
                    if rules.insert(pattern.clone(), rule).is_some() {
                        return Err(de::Error::custom(format!("this table has two rules for {pattern}")));
                    }
                }
                Ok(SiteRules(rules))
            }
        }
        deserializer.deserialize_map(RulesVisitor)
    }
}
