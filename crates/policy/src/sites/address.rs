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
            ("http" | "https", Some(host)) => {
                Ok(Self::Web(Host::from_canonical(host).on_port(url.port_or_known_default())))
            }
            ("about", _) if url.path() == "blank" => Ok(Self::Blank),
            (scheme, _) => Err(Restricted::Scheme(scheme.into())),
        }
    }
}

/// A host name or IP address in its one spelling (lower case, punycode, no final dot), and its port.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Host {
    name: String,
    /// A URL's host always has one. A host that a person typed has one only if they named it.
    port: Option<u16>,
}

impl Host {
    /// The host of a web page or its `blob:`; `None` for any other URL.
    pub fn of_url(url: &str) -> Option<Self> {
        match Address::of(url) {
            Ok(Address::Web(host)) => Some(host),
            _ => None,
        }
    }

    /// Takes a host as `Url` spells it.
    pub(crate) fn from_canonical(name: &str) -> Self {
        let host = Self { name: name.trim_end_matches('.').into(), port: None };
        // `[::ffff:7f00:1]` is another way to write 127.0.0.1.
        match host.ip().map(|ip| ip.to_canonical()) {
            Some(IpAddr::V4(ip)) => Self { name: ip.to_string(), port: None },
            _ => host,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn port(&self) -> Option<u16> {
        self.port
    }

    pub fn on_port(&self, port: Option<u16>) -> Self {
        Self { name: self.name.clone(), port }
    }

    /// Its site on every port, which is how far cookies and scripts can reach.
    pub fn site(&self) -> Site {
        let domain = if self.ip().is_some() { None } else { psl::domain_str(&self.name) };
        Site(domain.unwrap_or(&self.name).into())
    }

    /// What the person is asked to allow. On this computer each port is a different app, so it has the port there.
    pub fn site_to_grant(&self) -> Site {
        self.site().on_port(self.port.filter(|_| self.is_this_computer()))
    }

    /// What site memory is saved under.
    pub fn site_to_remember(&self) -> Site {
        self.site().on_port(self.distinctive_port())
    }

    pub fn is_loopback(&self) -> bool {
        self.ip().map_or_else(|| self.is_within("localhost"), |ip| ip.is_loopback())
    }

    /// Development servers often print their address as 0.0.0.0, which also leads to this computer.
    fn is_this_computer(&self) -> bool {
        self.is_loopback() || self.ip().is_some_and(|ip| ip.is_unspecified())
    }

    /// The port, unless it is just the usual one of a site on the web.
    fn distinctive_port(&self) -> Option<u16> {
        self.port.filter(|port| ![80, 443].contains(port) || self.is_this_computer())
    }

    /// Whether this is `domain` or one of its subdomains.
    pub(crate) fn is_within(&self, domain: &str) -> bool {
        self.name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }

    fn ip(&self) -> Option<IpAddr> {
        self.name.trim_matches(['[', ']']).parse().ok()
    }
}

/// A registrable domain with its subdomains, an IP address or `localhost`: on one port if it ends in `:PORT`, and
/// otherwise on all.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site(String);

impl Site {
    /// The URL's site on every port.
    pub fn of_url(url: &str) -> Option<Self> {
        Host::of_url(url).map(|host| host.site())
    }

    /// What site memory is saved under for a page at this URL.
    pub fn to_remember(url: &str) -> Option<Self> {
        Host::of_url(url).map(|host| host.site_to_remember())
    }

    /// Takes back what `as_str` gave.
    pub fn from_stored(site: String) -> Self {
        Self(site)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn on_port(&self, port: Option<u16>) -> Self {
        Self(with_port(self.name_and_port().0, port))
    }

    pub(crate) fn name_and_port(&self) -> (&str, Option<u16>) {
        let split = self.0.rsplit_once(':').and_then(|(name, port)| Some((name, Some(port.parse().ok()?))));
        split.unwrap_or((&self.0, None))
    }
}

pub(crate) fn with_port(name: &str, port: Option<u16>) -> String {
    port.map_or_else(|| name.to_owned(), |port| format!("{name}:{port}"))
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&with_port(&self.name, self.distinctive_port()))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
