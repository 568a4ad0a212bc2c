//! Patterns for addresses, in which whatever differs from one run to the next is a wildcard.

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

const MAX_WORD_CHARS: usize = 30;

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether the part was made from one of the values, as `green-tea` is from "Green tea".
fn is_derived(part: &str, entered: &[String]) -> bool {
    let part = letters(&percent_decode_str(part).decode_utf8_lossy());
    entered.iter().map(|value| letters(value)).any(|value| {
        !part.is_empty()
            && (part == value
                || (value.len() >= 3 && part.contains(&value))
                || (part.len() >= 12 && value.starts_with(&part)))
    })
}

/// Whether the part reads like the name of a route, and not like an id, a date or a token.
fn is_word(part: &str) -> bool {
    let is_version = part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    let is_plain = part.chars().all(|c| c.is_ascii_alphabetic() || "._:-!".contains(c));
    is_version || (is_plain && part.len() <= MAX_WORD_CHARS && part.matches(char::is_uppercase).count() <= 3)
}

fn general_path(path: &str, entered: &[String]) -> String {
    let general = |segment| match segment {
        // A value may hold a slash, which some sites leave as it is.
        _ if is_derived(segment, entered) => "**",
        _ if is_word(segment) => segment,
        _ => "*",
    };
    path.split('/').map(general).collect::<Vec<_>>().join("/")
}

/// The pattern of the URL's path. `entered` are the values that the macro typed or was given.
pub fn path_pattern(url: &str, entered: &[String]) -> String {
    Url::parse(url).map_or_else(|_| "**".into(), |url| general_path(url.path(), entered))
}

/// The pattern of the URL's path, of the route in its fragment, and of its query's plain words, as in `?status=ok`.
pub fn url_pattern(url: &str, entered: &[String]) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?;
    let is_constant = |part: &str| !part.is_empty() && is_word(part) && !is_derived(part, entered);
    let pairs = url.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
    // Tracking and session parameters come and go.
    let pairs = pairs.filter(|(key, _)| is_word(key) && !key.starts_with('_') && !key.starts_with("utm_"));
    let pairs: Vec<_> = pairs
        .map(|(key, value)| match is_constant(value) && !value.contains(char::is_uppercase) {
            true => format!("{key}={value}"),
            false => format!("{key}=*"),
        })
        .collect();
    let query = if pairs.is_empty() { String::new() } else { format!("?{}", pairs.join("&")) };
    let route = url.fragment().and_then(|fragment| fragment.split('?').next()).filter(|route| route.contains('/'));
    let route = route.map(|route| format!("#{}", general_path(route, entered))).unwrap_or_default();
    Some(format!("{}{query}{route}", general_path(url.path(), entered)))
}

/// A regular expression for the whole URLs that fit the pattern. Rust and JavaScript read it alike.
pub fn regex_source(pattern: &str) -> String {
    let part = |text: &str, one: &str| {
        let escape = |c: char| if r"\.+?()|[]{}^$".contains(c) { format!("\\{c}") } else { c.to_string() };
        let pieces = text.split("**").map(|piece| piece.chars().map(escape).collect::<String>().replace('*', one));
        pieces.collect::<Vec<_>>().join("[^?#]+")
    };
    let path = |text: &str| format!("{}/?", part(text.trim_end_matches('/'), "[^/?#]+"));
    let (pattern, route) = pattern.split_once('#').map_or((pattern, None), |(rest, route)| (rest, Some(route)));
    let (start, query) = pattern.split_once('?').unwrap_or((pattern, ""));
    let pairs: Vec<_> = query.split('&').filter(|pair| !pair.is_empty()).map(|pair| part(pair, "[^&#]*")).collect();
    let query = match pairs.is_empty() {
        true => r"(\?[^#]*)?".to_owned(),
        false => format!(r"\?([^#]*&)?{}(&[^#]*)?", pairs.join("&([^#]*&)?")),
    };
    let route = route.map_or("(#.*)?".to_owned(), |route| format!(r"#{}(\?.*)?", path(route)));
    format!("^[^/]+//[^/]+{}{query}{route}$", path(start))
}

pub fn fits(pattern: &str, url: &str) -> bool {
    Regex::new(&regex_source(pattern)).is_ok_and(|regex| regex.is_match(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_fits_other_rows_and_no_other_outcome() {
        for (recorded, pattern, good, bad) in [
            ("/user/17/change/", "/user/*/change/", "/user/230/change/?_x=1", "/user/add/"),
            ("/index.php/Green_tea", "/index.php/**", "/index.php/AC/DC", "/index.php?title=X"),
            ("/form?id=7&status=ok", "/form?id=*&status=ok", "/form?a=b&id=8&status=ok#top", "/form?id=8&status=error"),
            ("/api/v2/#/orders/a8Kq?tab=1", "/api/v2/#/orders/*", "/api/v2/#/orders/zz", "/api/v2/#/orders"),
        ] {
            let whole = |path: &str| format!("https://a.example{path}");
            assert_eq!(url_pattern(&whole(recorded), &["Green tea".into()]).unwrap(), pattern);
            assert!(fits(pattern, &whole(recorded)) && fits(pattern, &whole(good)), "{pattern}");
            assert!(!fits(pattern, &whole(bad)), "{pattern}");
        }
    }
}
