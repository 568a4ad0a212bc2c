//! Gets the source map that a script or a style sheet names.

use std::sync::Arc;

use tabwright_protocol::extension::inspect::{FetchSourceFile, SourceFile};
use url::Url;

use super::{MAX_FILE_BYTES, map::SourceMap, place::Unmapped};
use crate::{page::Page, text::shortened};

/// A script or a style sheet, as the page has it.
#[derive(Default)]
pub(crate) struct Served {
    pub url: String,
    pub text: Arc<str>,
    /// As the file or its header gives it.
    pub map_url: Option<String>,
    /// Whether `text` is the whole file at `url`, so that fetching that again shows whether it has changed.
    pub is_whole_file: bool,
}

impl Served {
    /// Where the map is, unless it is inline.
    pub(super) fn linked_map(&self) -> Option<Url> {
        let link = self.map_url.as_ref().filter(|link| !link.starts_with("data:"))?;
        Url::options().base_url(Url::parse(&self.url).ok().as_ref()).parse(link).ok()
    }
}

pub(super) async fn load_map(page: &Page, served: Served) -> Result<SourceMap, Unmapped> {
    let (linked, url) = (served.linked_map(), Url::parse(&served.url).ok());
    let (link, text) = (served.map_url.ok_or(Unmapped::NoMap)?, served.text);
    if link.len() > MAX_FILE_BYTES {
        return Err(Unmapped::TooLarge);
    }
    if link.starts_with("data:") {
        return off_thread(move || Ok(SourceMap::parse_data_url(&link, url)?.realign_vue_script(&text))).await;
    }
    let linked = linked.ok_or_else(|| Unmapped::NotFetched("its URL is invalid".into()))?;
    let json = fetch(page, &linked).await?;
    // A build that watches files replaces the map on the server while the page still runs the old code.
    let current = match url.filter(|_| served.is_whole_file) {
        Some(url) => fetch(page, &url).await.ok(),
        None => None,
    };
    off_thread(move || {
        // The page may have decoded the file in another encoding.
        let differs = |current: String| current.bytes().filter(u8::is_ascii).ne(text.bytes().filter(u8::is_ascii));
        if current.is_some_and(differs) {
            Err(Unmapped::Changed)
        } else {
            SourceMap::parse(json.as_bytes(), Some(linked))
        }
    })
    .await
}

/// The extension fetches it, so that the page, its service worker and its logs see nothing.
pub(super) async fn fetch(page: &Page, url: &Url) -> Result<String, Unmapped> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Unmapped::NotFetched("it is not on the web".into()));
    }
    page.gate().check(url).map_err(|_| Unmapped::NotGranted)?;
    // The page chooses the URL, and must not be able to send the person's cookies to another site by that.
    let with_cookies = page.top().is_ok_and(|top| top.site.origin() == url.origin());
    let request = FetchSourceFile { url: url.to_string(), with_cookies, max_bytes: MAX_FILE_BYTES };
    match page.tab().call_extension(&request).await {
        Ok(SourceFile::Text(text)) => Ok(text),
        Ok(SourceFile::TooLarge) => Err(Unmapped::TooLarge),
        Ok(SourceFile::Failed(reason)) => Err(Unmapped::NotFetched(shortened(&reason, 80))),
        Err(_) => Err(Unmapped::TooSlow),
    }
}

pub(super) async fn off_thread(
    parse: impl FnOnce() -> Result<SourceMap, Unmapped> + Send + 'static,
) -> Result<SourceMap, Unmapped> {
    tokio::task::spawn_blocking(parse).await.unwrap_or_else(|_| Err(Unmapped::Malformed("it cannot be parsed".into())))
}

/// The offset of each line in UTF-16 code units, which is how Chrome counts.
pub(super) fn line_starts(text: &str) -> Vec<u32> {
    let length = |line: &str| (if line.is_ascii() { line.len() } else { line.encode_utf16().count() }) as u32;
    text.split('\n').scan(0, |next, line| Some(std::mem::replace(next, *next + length(line) + 1))).collect()
}
