//! Which URLs agents may touch at all, and which site each belongs to.

use std::{fmt, net::IpAddr};

use serde::{Deserialize, Serialize};
use url::Url;

/// A URL that agents may touch, given a grant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Address {
    /// `about:blank` or `about:srcdoc`. It belongs to the document that made it, if any did.
    Blank,
    /// An http or https URL, or a `blob:` that such a page made.
    Web(Host),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Restricted {
    #[error("That is not a URL. Give one such as https://example.com.")]
    NotAUrl,
    #[error("{0}: pages are closed to agents. Use an http or https page.")]
    Scheme(String),
}

impl Address {
    /// Where an existing document, or an origin, belongs.
    pub fn of(url: &str) -> Result<Self, Restricted> {
        let url = Url::parse(url).map_err(|_| Restricted::NotAUrl)?;
        match (url.scheme(), url.path()) {
            ("about", "srcdoc") => Ok(Self::Blank),
            ("blob", maker) => match Url::parse(maker).map(|maker| Self::to_open(&maker)) {
                Ok(Ok(web @ Self::Web(_))) => Ok(web),
                _ => Err(Restricted::Scheme("blob".into())),
            },
            _ => Self::to_open(&url),
        }
    }

    /// Where a URL that an agent asks to open leads: http, https and `about:blank` only.
    pub fn to_open(url: &Url) -> Result<Self, Restricted> {
        match (url.scheme(), url.host_str()) {
            ("http" | "https", Some(host)) => Ok(Self::Web(Host::from_canonical(host))),
            ("about", _) if url.path() == "blank" => Ok(Self::Blank),
            (scheme, _) => Err(Restricted::Scheme(scheme.into())),
        }
    }
}

/// A host name or IP address in its one spelling: lower case, punycode, no final dot, no port.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Host(String);

impl Host {
    /// The host of a web page or its `blob:`; `None` for any other URL.
    pub fn of_url(url: &str) -> Option<Self> {
        match Address::of(url) {
            Ok(Address::Web(host)) => Some(host),
            _ => None,
        }
    }

    /// Takes a host as `Url` spells it.
    pub(crate) fn from_canonical(host: &str) -> Self {
        let host = Self(host.trim_end_matches('.').into());
        // `[::ffff:7f00:1]` is another way to write 127.0.0.1.
        match host.ip().map(|ip| ip.to_canonical()) {
            Some(IpAddr::V4(ip)) => Self(ip.to_string()),
            _ => host,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn site(&self) -> Site {
        let domain = if self.ip().is_some() { None } else { psl::domain_str(&self.0) };
        Site(domain.unwrap_or(&self.0).into())
    }

    pub fn is_loopback(&self) -> bool {
        self.ip().map_or_else(|| self.is_within("localhost"), |ip| ip.is_loopback())
    }

    /// Whether this is `domain` or one of its subdomains.
    pub(crate) fn is_within(&self, domain: &str) -> bool {
        self.0.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }

    fn ip(&self) -> Option<IpAddr> {
        self.0.trim_matches(['[', ']']).parse().ok()
    }
}

/// A registrable domain with its subdomains, an IP address or `localhost`, on any port.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site(String);

impl Site {
    pub fn of_url(url: &str) -> Option<Self> {
        Host::of_url(url).map(|host| host.site())
    }

    /// Takes back what `as_str` gave.
    pub fn from_stored(site: String) -> Self {
        Self(site)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
