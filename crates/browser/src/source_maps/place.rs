//! Positions in the code that runs, and places in the files that people wrote.

use std::fmt;

use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use url::Url;

use crate::{cdp::Session, tab::DocumentId, text::shortened_url};

const MAX_FILE_CHARS: usize = 200;

/// A position in a script as the page ran it. The line and the column count from 0, as in DevTools.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub url: String,
    pub line: u32,
    pub column: u32,
    /// Tells apart the scripts of one URL, which hot reloading leaves behind.
    pub(crate) script_id: Option<String>,
    pub(crate) session: Session,
    /// When the script ran, and the tab's top document at that time. `None` stands for now.
    pub(crate) ran: Option<(Timestamp, Option<DocumentId>)>,
}

impl Position {
    pub fn new(url: impl Into<String>, line: u32, column: u32) -> Self {
        Self { url: url.into(), line, column, ..Self::default() }
    }
}

/// Why a place is one in the served file, and not in its source.
#[derive(Debug, Clone, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Unmapped {
    #[error("it has no source map")]
    NoMap,
    #[error("it is a library's, so its source map was not read")]
    Library,
    #[error("its source map has nothing for that position")]
    NoMapping,
    #[error("its source map is malformed ({0})")]
    Malformed(String),
    #[error("its source map could not be fetched ({0})")]
    NotFetched(String),
    #[error("its source map is on a site that this agent may not read")]
    NotGranted,
    #[error("it or its source map is over {} MB", super::MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("its source map did not arrive in time")]
    TooSlow,
    #[error("it has changed on the server since the page loaded it, so its source map no longer fits; reload")]
    Changed,
    #[error("the page no longer has that script")]
    Gone,
    #[error("a hot update has changed that code since; reload")]
    Replaced,
    #[error("it has been edited since the page loaded it, and the line could not be followed")]
    Edited,
    #[error("its file and line are wrong if it has an @import or a plugin changes it; set css.devSourcemap in Vite")]
    ViteStyle,
}

/// Displays as `src/App.jsx:12:5`, or as `/assets/app.js:1:830 unmapped`. It holds page text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// A source's path, or else the served file's URL, without the origin if that is the page's.
    pub file: String,
    /// Counted from 1, as is the column. 0 if unknown.
    pub line: u32,
    pub column: u32,
    /// It is in `node_modules`, or on its source map's ignore list.
    pub is_library: bool,
    pub unmapped: Option<Unmapped>,
}

impl Place {
    /// A place that a source map or a framework names. The line and the column count from 1.
    pub(crate) fn in_source(file: &str, line: u32, column: u32) -> Self {
        let file = shortened_url(file, MAX_FILE_CHARS).replace(char::is_control, " ");
        Self { is_library: is_library(&file), file, line, column, unmapped: None }
    }

    pub fn without_column(self) -> Self {
        Self { column: 0, ..self }
    }

    /// Says why the place is unmapped, unless the reason is the ordinary one.
    pub fn note(&self) -> Option<String> {
        let reason = self.unmapped.as_ref().filter(|it| !matches!(it, Unmapped::NoMap | Unmapped::Library))?;
        Some(format!("{} is unmapped: {reason}", self.file))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        for number in [self.line, self.column].into_iter().take_while(|number| *number > 0) {
            write!(f, ":{number}")?;
        }
        if self.unmapped.is_some() { f.write_str(" unmapped") } else { Ok(()) }
    }
}

pub(super) fn is_library(file: &str) -> bool {
    file.contains("node_modules/") || file.ends_with("/@vite/client") || file.ends_with("/@react-refresh")
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The path by which a developer knows a map's source. `base` is the URL that the map's sources are relative to.
pub(super) fn source_path(source: &str, base: Option<&Url>) -> String {
    let Ok(url) = Url::options().base_url(base).parse(source) else { return source.to_owned() };
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    match path.strip_prefix("/@fs/") {
        Some(absolute) => format!("/{absolute}"),
        None if url.scheme() == "file" || source.starts_with('/') => path.into_owned(),
        // In `webpack://src/a.js`, nothing tells a folder from the bundle's name, which is followed by a dot.
        None if !url.scheme().starts_with("http") && !source.contains("/.") && source.contains("://") => {
            format!("{}{path}", url.host_str().unwrap_or_default()).trim_start_matches('/').to_owned()
        }
        None => path.trim_start_matches('/').to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_read_as_paths_in_the_project() {
        let base = Url::parse("http://localhost:5173/src/App.jsx?t=1").ok();
        for (source, path) in [
            ("App.jsx", "src/App.jsx"),
            ("../lib/my file.ts", "lib/my file.ts"),
            ("webpack://shop/./src/cart.js?a1b2", "src/cart.js"),
            ("webpack:///src/cart.js", "src/cart.js"),
            ("file:///home/ada/shop/cart.js", "/home/ada/shop/cart.js"),
            ("/home/ada/shop/cart.css", "/home/ada/shop/cart.css"),
        ] {
            assert_eq!(source_path(source, base.as_ref()), path);
        }
    }
}
