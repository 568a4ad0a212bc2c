//! The cookies that a document's origin is sent. No command here can reach another site's.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    Document, Page, Result,
    cdp::{Done, commands, received},
};

const MOST_PATHS: usize = 200;

commands! {
    "Network.getCookies" GetCookies { urls: Vec<String> } => Cookies;
    "Network.setCookie" SetCookie {
        url: String, name: String, value: String, domain: Option<String>, path: String, secure: bool, http_only: bool,
        same_site: Option<String>, expires: Option<f64>, partition_key: Option<PartitionKey>,
    } => Done;
    "Network.deleteCookies" DeleteCookies {
        name: String, domain: String, path: String, partition_key: Option<PartitionKey>,
    } => Done;
}

received! {
    Cookies { cookies: Vec<Cookie> }
    Cookie {
        name: String,
        value: String,
        /// With a leading dot if subdomains share it.
        domain: String,
        path: String,
        /// Seconds since 1970, unless it ends with the session.
        expires: f64,
        session: bool,
        http_only: bool,
        secure: bool,
        same_site: Option<String>,
        partition_key: Option<PartitionKey>,
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PartitionKey {
    top_level_site: String,
    has_cross_site_ancestor: bool,
}

impl Page {
    /// Chrome lists cookies only by URL, so these are those of the document's path and of the paths that the tab has
    /// asked its origin for.
    pub async fn cookies(&self, document: &Document) -> Result<Vec<Cookie>> {
        let origin = document.site.origin();
        let requested = self.requests(|request| request.is_api_call() || request.is_document()).entries;
        let requested = requested.iter().rev().filter_map(|request| Url::parse(&request.exchange.url).ok());
        let own = Url::parse(&document.url).into_iter().chain([document.site.clone()]).chain(requested);
        let paths: IndexSet<_> = own.filter(|url| url.origin() == origin).map(|url| url.path().to_owned()).collect();
        let on_origin = |path: &str| format!("{}{path}", origin.ascii_serialization());
        let urls = paths.iter().map(String::as_str).filter(|path| path.starts_with('/')).take(MOST_PATHS).chain(["/"]);
        let mut cookies = self.send(document, &GetCookies { urls: urls.map(on_origin).collect() }).await?.cookies;
        cookies.sort_by(|one, other| (&one.name, &one.path).cmp(&(&other.name, &other.path)));
        Ok(cookies)
    }

    /// Writes `cookie` with all its attributes. Chrome may refuse it in silence, so read it back.
    pub async fn set_cookie(&self, document: &Document, cookie: Cookie) -> Result<()> {
        let Cookie { name, value, domain, path, expires, session, http_only, secure, same_site, partition_key } =
            cookie;
        let url = document.site.origin().ascii_serialization();
        let (domain, expires) = (domain.starts_with('.').then_some(domain), (!session).then_some(expires));
        let set = SetCookie { url, name, value, domain, path, secure, http_only, same_site, expires, partition_key };
        self.send(document, &set).await.map(drop)
    }

    pub async fn remove_cookie(&self, document: &Document, cookie: Cookie) -> Result<()> {
        let Cookie { name, domain, path, partition_key, .. } = cookie;
        self.send(document, &DeleteCookies { name, domain, path, partition_key }).await.map(drop)
    }
}
