//! Shortens and quotes text from pages for use in replies.

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `text` as a JSON string on one line, so that it cannot be mistaken for the reply's own words.
pub fn quoted(text: &str, limit: usize) -> String {
    serde_json::Value::from(shortened(text, limit)).to_string()
}

/// A URL without its path and query, which an agent may have no right to see.
pub fn origin_of(url: &str) -> String {
    match url::Url::parse(url) {
        Ok(url) if url.origin().is_tuple() => url.origin().ascii_serialization(),
        Ok(url) if url.scheme() != "about" => format!("{}:", url.scheme()),
        _ => "about:blank".to_owned(),
    }
}

/// A URL of at most about `limit` characters. Its query is dropped whole, because masking would not recognize a
/// credential that had been cut in half.
pub fn shortened_url(url: &str, limit: usize) -> String {
    match url.split_once(['?', '#']) {
        Some((path, _)) if url.len() > limit => format!("{}?…", shortened(path, limit)),
        _ => shortened(url, limit),
    }
}
