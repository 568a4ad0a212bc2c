//! The cookies that a document's origin is sent. No command here can reach another site's.

use indexmap::IndexSet;
use url::Url;

pub use crate::cdp::cookies::Cookie;
use crate::{
    cdp::cookies::{DeleteCookies, GetCookies, SetCookie},
    error::Result,
    network::Request,
    page::Page,
    tab::Document,
};

const MAX_PATHS: usize = 200;

/// Chrome lists cookies only by URL, so these are those of the document's path and of the paths that the tab has
/// asked its origin for.
pub async fn list(page: &Page, document: &Document) -> Result<Vec<Cookie>> {
    let origin = document.site.origin();
    let requested = page.requests(Request::is_document_or_api_call).entries;
    let requested = requested.iter().rev().filter_map(|request| Url::parse(&request.exchange.url).ok());
    let own = Url::parse(&document.url).into_iter().chain([document.site.clone()]).chain(requested);
    let paths: IndexSet<_> = own.filter(|url| url.origin() == origin).map(|url| url.path().to_owned()).collect();
    let on_origin = |path: &str| format!("{}{path}", origin.ascii_serialization());
    let urls = paths.iter().map(String::as_str).filter(|path| path.starts_with('/')).take(MAX_PATHS).chain(["/"]);
    let mut cookies = page.send(document, &GetCookies { urls: urls.map(on_origin).collect() }).await?.cookies;
    cookies.sort_by(|one, other| (&one.name, &one.path).cmp(&(&other.name, &other.path)));
    Ok(cookies)
}

/// Writes `cookie` with all its attributes. Chrome may refuse it in silence, so read it back.
pub async fn set(page: &Page, document: &Document, cookie: Cookie) -> Result<()> {
    let Cookie { name, value, domain, path, expires, session, http_only, secure, same_site, partition_key } = cookie;
    let url = document.site.origin().ascii_serialization();
    let (domain, expires) = (domain.starts_with('.').then_some(domain), (!session).then_some(expires));
    let set = SetCookie { url, name, value, domain, path, secure, http_only, same_site, expires, partition_key };
    page.send(document, &set).await.map(drop)
}

pub async fn remove(page: &Page, document: &Document, cookie: Cookie) -> Result<()> {
    let Cookie { name, domain, path, partition_key, .. } = cookie;
    page.send(document, &DeleteCookies { name, domain, path, partition_key }).await.map(drop)
}
