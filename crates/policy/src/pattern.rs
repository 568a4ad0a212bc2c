//! What a rule can name, read from what a person types.

use std::{fmt, net::Ipv6Addr, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Host, Site};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum SitePattern {
    /// `*`
    Any,
    /// `example.com`, with its subdomains.
    Site(Site),
    /// `mail.example.com` alone.
    Host(Host),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a site. Give a domain (example.com, which includes its subdomains), one host (mail.example.com), \
     an IP address, localhost or *."
)]
pub struct BadPattern(String);

impl SitePattern {
    pub fn covers(&self, host: &Host) -> bool {
        match self {
            Self::Any => true,
            Self::Site(site) => host.site() == *site,
            Self::Host(named) => named == host,
        }
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Any => "*",
            Self::Site(site) => site.as_str(),
            Self::Host(host) => host.as_str(),
        }
    }
}

impl FromStr for Host {
    type Err = BadPattern;

    /// Reads a bare host or a pasted URL. Port and path are dropped.
    fn from_str(typed: &str) -> Result<Self, BadPattern> {
        let text = typed.trim();
        let url = match text.parse::<Ipv6Addr>() {
            Ok(ip) => format!("http://[{ip}]"),
            Err(_) if text.contains("://") => text.into(),
            Err(_) if text.contains('@') || text.starts_with('/') => String::new(),
            Err(_) => format!("http://{text}"),
        };
        // URLs allow `*` and `,` in a host, but a rule that holds one would silently match nothing.
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_[]:".contains(&byte))
        };
        Self::of_url(&url).filter(|host| host.as_str().split('.').all(is_label)).ok_or_else(|| BadPattern(typed.into()))
    }
}

impl FromStr for Site {
    type Err = BadPattern;

    /// The site that a host or URL belongs to.
    fn from_str(typed: &str) -> Result<Self, BadPattern> {
        typed.parse().map(|host: Host| host.site())
    }
}

impl FromStr for SitePattern {
    type Err = BadPattern;

    fn from_str(typed: &str) -> Result<Self, BadPattern> {
        if typed.trim() == "*" {
            return Ok(Self::Any);
        }
        let host: Host = typed.parse()?;
        let site = host.site();
        Ok(if site.as_str() == host.as_str() { Self::Site(site) } else { Self::Host(host) })
    }
}

impl From<Site> for SitePattern {
    fn from(site: Site) -> Self {
        Self::Site(site)
    }
}

impl TryFrom<String> for SitePattern {
    type Error = BadPattern;

    fn try_from(typed: String) -> Result<Self, BadPattern> {
        typed.parse()
    }
}

impl From<SitePattern> for String {
    fn from(pattern: SitePattern) -> Self {
        pattern.as_str().into()
    }
}

impl fmt::Display for SitePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
