//! Which kinds of URL agents may use at all, and the host and site of each.

use std::{
    fmt,
    net::{IpAddr, Ipv6Addr},
    str::FromStr,
};

use serde::{Deserialize, Deserializer, Serialize, de};
use url::Url;

pub const LOCAL_FILES_DOMAIN: &str = "tabwright.invalid";

/// A URL of a kind that agents may use, if its site is granted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Address {
    /// `about:blank` or `about:srcdoc`. It has the site of the document that created it, if there is one.
    Blank,
    /// An http or https URL, or a `blob:` URL that such a page created.
    Web(Host),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    #[error("That is not a URL. Give one such as https://example.com.")]
    NotAUrl,
    #[error("{0}: pages are closed to agents. Use an http or https page.")]
    Scheme(String),
}

impl Address {
    /// Classifies the URL of an existing document, or an origin.
    pub fn of(url: &str) -> Result<Self, AddressError> {
        let url = Url::parse(url).map_err(|_| AddressError::NotAUrl)?;
        match (url.scheme(), url.path()) {
            ("about", "srcdoc") => Ok(Self::Blank),
            ("blob", creator) => match Url::parse(creator).map(|creator| Self::to_open(&creator)) {
                Ok(Ok(web @ Self::Web(_))) => Ok(web),
                _ => Err(AddressError::Scheme("blob".into())),
            },
            _ => Self::to_open(&url),
        }
    }

    /// Classifies a URL that an agent asks to open. Only http, https and `about:blank` are accepted.
    pub fn to_open(url: &Url) -> Result<Self, AddressError> {
        match (url.scheme(), url.host_str()) {
            ("http" | "https", Some(host)) => {
                Ok(Self::Web(Host::from_canonical(host).on_port(url.port_or_known_default())))
            }
            ("about", _) if url.path() == "blank" => Ok(Self::Blank),
            (scheme, _) => Err(AddressError::Scheme(scheme.into())),
        }
    }
}

/// A host name or IP address in canonical form (lower case, punycode, no final dot), and its port.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Host {
    name: String,
    /// Always set for a URL's host. For a host that a person typed, it is set only if they typed a port.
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

    /// `name` must be normalised already, as `Url::host_str` returns it.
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

    /// Its site without a port, because cookies and scripts can reach across ports.
    pub fn site(&self) -> Site {
        let domain = if self.ip().is_some() { None } else { psl::domain_str(&self.name) };
        Site(domain.unwrap_or(&self.name).into())
    }

    /// The site that the person is asked to allow. It includes the port on this computer, where each port is a
    /// different app.
    pub fn site_to_grant(&self) -> Site {
        self.site().on_port(self.port.filter(|_| self.is_this_computer()))
    }

    /// The key under which site memory is saved.
    pub fn site_to_remember(&self) -> Site {
        self.site().on_port(self.distinctive_port())
    }

    /// The made-up host under which a folder's files are shown. No name under `.invalid` ever leads to a server.
    pub fn of_local_folder(id: &str) -> Self {
        Self::from_canonical(&format!("{id}.{LOCAL_FILES_DOMAIN}"))
    }

    /// The inverse of `of_local_folder`. A subdomain belongs to the same folder.
    pub fn local_folder_id(&self) -> Option<&str> {
        self.name.strip_suffix(LOCAL_FILES_DOMAIN)?.strip_suffix('.')?.rsplit('.').next()
    }

    pub fn is_loopback(&self) -> bool {
        self.ip().map_or_else(|| self.is_within("localhost"), |ip| ip.is_loopback())
    }

    /// Development servers often print their address as 0.0.0.0, which also leads to this computer.
    fn is_this_computer(&self) -> bool {
        self.is_loopback() || self.ip().is_some_and(|ip| ip.is_unspecified())
    }

    /// The port, unless it is 80 or 443 on another computer.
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

/// A registrable domain with its subdomains, an IP address or `localhost`. It covers one port if it ends in `:PORT`,
/// and otherwise every port.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site(String);

impl Site {
    /// The URL's site, without a port.
    pub fn of_url(url: &str) -> Option<Self> {
        Host::of_url(url).map(|host| host.site())
    }

    /// The key under which site memory is saved for a page at this URL.
    pub fn to_remember(url: &str) -> Option<Self> {
        Host::of_url(url).map(|host| host.site_to_remember())
    }

    /// The inverse of `as_str`. The text is not validated.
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

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a site. Give a domain (example.com, which includes its subdomains), one host (mail.example.com), \
     an IP address, localhost or *. Any but * can end in a port (localhost:3000)."
)]
pub struct InvalidSitePattern(String);

impl FromStr for Host {
    type Err = InvalidSitePattern;

    /// Reads a bare host or a pasted URL. The path is dropped, and a port is kept only if it is written out.
    fn from_str(typed: &str) -> Result<Self, InvalidSitePattern> {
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
        let host = Self::of_url(&url).filter(|host| host.name().split('.').all(is_label));
        Ok(host.ok_or_else(|| InvalidSitePattern(typed.into()))?.on_port(written_port(&url)))
    }
}

/// `Url` drops a port that is its scheme's default, so the address is read under both schemes.
fn written_port(url: &str) -> Option<u16> {
    let (_, address) = url.split_once("://")?;
    ["http", "https"].iter().find_map(|scheme| Url::parse(&format!("{scheme}://{address}")).ok()?.port())
}

impl FromStr for Site {
    type Err = InvalidSitePattern;

    /// The site that a host or URL belongs to, on the port that it names.
    fn from_str(typed: &str) -> Result<Self, InvalidSitePattern> {
        typed.parse().map(|host: Host| host.site().on_port(host.port()))
    }
}

impl<'de> Deserialize<'de> for Host {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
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
