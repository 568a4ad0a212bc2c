//! Detects that a macro has been sent to a sign-in page, which usually means that the session has expired. The checks
//! are heuristics.

use tabwright_browser::{Fault, Page, dom::locators, text::origin_of};
use tabwright_protocol::ErrorCode;
use url::Url;

const SIGN_IN_WORDS: [&str; 3] = ["login", "signin", "logon"];
/// These count only as the subdomain or at the end of the path. Earlier in a path they often name a section, as in
/// `/admin/auth/group/`.
const AUTH_WORDS: [&str; 6] = ["sso", "saml", "auth", "oauth", "oauth2", "authorize"];
/// Besides its password field, a sign-in page has a user name field and perhaps a search box.
const MAX_OTHER_FIELDS: usize = 2;

#[derive(Debug, thiserror::Error)]
#[error(
    "{0} asks to sign in, so the session seems to have expired. Have the person sign in, and run it again. \
     A macro that is meant to come here needs \"expectsSignIn\": true."
)]
pub struct SignedOut(String);

impl SignedOut {
    pub fn at(url: &str) -> Self {
        Self(origin_of(url))
    }
}

impl Fault for SignedOut {
    fn code(&self) -> ErrorCode {
        ErrorCode::NeedsUser
    }
}

pub fn is_sign_in_url(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let subdomain = url.host_str().and_then(|host| host.split('.').next());
    let route = url.fragment().and_then(|fragment| fragment.split('?').next()).unwrap_or_default();
    let parts = || url.path().split(['/', '.']).chain(route.split('/')).filter(|part| !part.is_empty());
    let is_among = |words: &[&str], part: &str| words.contains(&part.to_lowercase().replace(['-', '_'], "").as_str());
    parts().chain(subdomain).any(|part| is_among(&SIGN_IN_WORDS, part))
        || parts().next_back().into_iter().chain(subdomain).any(|part| is_among(&AUTH_WORDS, part))
}

pub async fn shows_sign_in_form(page: &Page) -> bool {
    locators::sign_in_fields(page).await.is_ok_and(|fields| fields.passwords == 1 && fields.others <= MAX_OTHER_FIELDS)
}

/// Whether two URLs differ in origin, path or fragment. The query is ignored.
pub fn is_different_page(one: &str, other: &str) -> bool {
    let place = |url: &str| {
        Url::parse(url)
            .ok()
            .map(|url| (url.origin(), url.path().trim_end_matches('/').to_owned(), url.fragment().map(str::to_owned)))
    };
    place(one) != place(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sign_in_addresses_are_known_by_whole_words() {
        for url in [
            "https://a.example/users/sign_in",
            "https://login.a.example/",
            "https://a.example/#/login?to=x",
            "http://a/Login.aspx",
            "https://a.example/oauth2/v2/authorize?x=1",
        ] {
            assert!(is_sign_in_url(url), "{url}");
        }
        for url in [
            "https://a.example/authors",
            "https://a.example/admin/auth/group/add/",
            "https://a.example/?from=login",
            "https://a.example/blog/login-tips",
        ] {
            assert!(!is_sign_in_url(url), "{url}");
        }
    }
}
