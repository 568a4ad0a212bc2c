//! Tells the path of a local file from a web address.

use std::path::{Path, PathBuf};

use tabwright_browser::Result;
use url::Url;

use super::invalid;
use crate::access::Refusal;

const DOCUMENT_ENDINGS: [&str; 4] = [".html", ".htm", ".xhtml", ".pdf"];

fn is_document(path: &str) -> bool {
    DOCUMENT_ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending))
}

fn is_file_url(text: &str) -> bool {
    text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"))
}

/// True also for a bare file name such as `report.html`, since no top-level domain is named like a document.
pub(super) fn is_path(text: &str) -> bool {
    let has_drive = matches!(text.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
    let start = text.split(['/', '?', '#']).next().unwrap_or_default();
    let is_file_name = !start.contains(':') && (is_document(start) || start.contains('\\'));
    text.starts_with(['/', '.', '~']) || has_drive || is_file_name || is_file_url(text)
}

/// The `file:` URL of an HTML file or PDF. Whether the agent may open it is for `SiteGate::address_to_open` to say.
pub(super) fn parse_path(argument: &str, text: &str) -> Result<Url> {
    let (path, suffix) = text.split_at(text.find(['?', '#']).filter(|_| !is_document(text)).unwrap_or(text.len()));
    if !is_document(path) {
        return Err(Refusal::NotADocument.into());
    }
    let url = match is_file_url(text) {
        true => Url::parse(text).ok(),
        false => {
            with_home(path).and_then(|path| Url::parse(&format!("{}{suffix}", Url::from_file_path(path).ok()?)).ok())
        }
    };
    // A URL with a host, or a path that starts with two slashes, can name another computer's share.
    let url = url.filter(|url| !url.has_host() && !url.path().starts_with("//") && !text.starts_with("//"));
    url.ok_or_else(|| invalid(argument, "give a file's full path on this computer, from the root or from ~"))
}

fn with_home(path: &str) -> Option<PathBuf> {
    match Path::new(path).strip_prefix("~") {
        Ok(in_home) => Some(std::env::home_dir()?.join(in_home)),
        Err(_) => Some(path.into()),
    }
}
