//! Parsing and validation of the kinds of value that several tools take.

use std::{fmt::Display, ops::RangeInclusive, time::Duration};

use tabwright_browser::{Result, navigation::Destination};
use tabwright_policy::{Address, Host};
use url::Url;

use super::{invalid, paths};
use crate::access::Refusal;

const MAX_WAIT: Duration = Duration::from_secs(3600);
pub const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(30);
pub const MAX_LABEL_CHARS: usize = 60;

/// Checks that a number is within `range`, if it was given.
pub fn check_range<T: PartialOrd + Display>(argument: &str, given: Option<T>, range: RangeInclusive<T>) -> Result<()> {
    if given.is_some_and(|number| !range.contains(&number)) {
        return Err(invalid(argument, format!("it must be from {} to {}", range.start(), range.end())));
    }
    Ok(())
}

pub fn check_bytes(argument: &str, bytes: usize, max: usize) -> Result<()> {
    if bytes > max { Err(invalid(argument, format!("it can be {max} bytes at most"))) } else { Ok(()) }
}

/// Checks a name, owner or group title, which is stored and shown to the person.
pub fn check_label(argument: &str, label: Option<&str>) -> Result<()> {
    match label {
        Some(text)
            if text.trim().is_empty() || text.chars().count() > MAX_LABEL_CHARS || text.contains(char::is_control) =>
        {
            Err(invalid(argument, format!("it must be one line of 1 to {MAX_LABEL_CHARS} characters")))
        }
        _ => Ok(()),
    }
}

/// Reads the words that can be given instead of a URL.
pub fn history_move(text: &str) -> Option<Destination> {
    match text.trim() {
        "back" => Some(Destination::Back),
        "forward" => Some(Destination::Forward),
        "reload" => Some(Destination::Reload),
        _ => None,
    }
}

/// Like `parse_url`, but gives a `file:` URL for the path of a local document.
pub fn parse_url_or_path(argument: &str, text: &str) -> Result<Url> {
    if paths::is_path(text.trim()) { paths::parse_path(argument, text.trim()) } else { parse_url(argument, text) }
}

/// Parses a URL as an address bar would, and refuses one that agents may not open.
pub fn parse_url(argument: &str, text: &str) -> Result<Url> {
    let text = text.trim();
    // `localhost:3000` parses as a scheme with a path.
    let has_port = text.split_once(':').is_some_and(|(host, rest)| {
        let port = rest.split(['/', '?', '#']).next().unwrap_or_default();
        port.parse::<u16>().is_ok()
            && !["javascript", "data", "file", "tel", "sms"].contains(&host.to_lowercase().as_str())
    });
    let url = match Url::parse(text) {
        Ok(url) if !has_port => Ok(url),
        _ if text.contains("://") || paths::is_path(text) => Url::parse(text),
        _ => {
            let is_local = Host::of_url(&format!("http://{text}")).is_some_and(|host| host.is_loopback());
            Url::parse(&format!("{}://{text}", if is_local { "http" } else { "https" }))
        }
    };
    let url =
        url.map_err(|cause| invalid(argument, format!("{cause}; give a whole URL such as https://example.com")))?;
    Address::to_open(&url).map_err(Refusal::from)?;
    Ok(url)
}

pub fn milliseconds(argument: &str, given: Option<u64>, default: Duration) -> Result<Duration> {
    match given.map_or(default, Duration::from_millis) {
        duration if duration > MAX_WAIT => {
            Err(invalid(argument, format!("it can be {} at most", MAX_WAIT.as_millis())))
        }
        duration => Ok(duration),
    }
}

#[cfg(test)]
mod tests {
    use tabwright_protocol::ErrorCode;

    use super::*;

    #[test]
    fn addresses_are_read_as_an_address_bar_would() {
        for (typed, meant) in [
            ("example.com/a?b=c:d", "https://example.com/a?b=c:d"),
            ("example.com:8443/a", "https://example.com:8443/a"),
            (" localhost:3000 ", "http://localhost:3000/"),
            ("127.0.0.1:8080/x", "http://127.0.0.1:8080/x"),
            ("http://example.com", "http://example.com/"),
            ("about:blank", "about:blank"),
        ] {
            assert_eq!(parse_url("url", typed).unwrap().as_str(), meant);
        }
    }

    #[test]
    fn only_web_pages_can_be_opened() {
        for url in [
            "file:///etc/passwd",
            "chrome://settings",
            "javascript:alert(1)",
            "data:text/html,x",
            "view-source:http://a",
        ] {
            assert_eq!(parse_url("url", url).unwrap_err().code(), ErrorCode::RestrictedPage, "{url}");
        }
        for url in ["/relative", "~/report.html", "report.html", "two words", "", "http://"] {
            assert_eq!(parse_url("url", url).unwrap_err().code(), ErrorCode::BadArguments, "{url}");
        }
    }
}
