//! Noticing that a macro has been sent to a sign-in page. It is a heuristic.

use tabwright_browser::{Fault, Page, dom::locators, text::origin_of};
use tabwright_protocol::ErrorCode;
use url::Url;

const SIGN_IN_WORDS: [&str; 9] = ["login", "signin", "logon", "sso", "saml", "auth", "oauth", "oauth2", "authorize"];
/// A name or address, and perhaps a search box.
const MOST_OTHER_FIELDS: usize = 2;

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

pub fn is_sign_in_address(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let subdomain = url.host_str().and_then(|host| host.split('.').next());
    let route = url.fragment().and_then(|fragment| fragment.split('?').next()).unwrap_or_default();
    let mut parts = url.path().split(['/', '.']).chain(route.split('/')).chain(subdomain);
    parts.any(|part| SIGN_IN_WORDS.contains(&part.to_lowercase().replace(['-', '_'], "").as_str()))
}

pub async fn shows_sign_in_form(page: &Page) -> bool {
    locators::sign_in_fields(page).await.is_ok_and(|fields| fields.passwords == 1 && fields.others <= MOST_OTHER_FIELDS)
}

/// Whether the two are other pages, and not only other queries of one.
pub fn is_elsewhere(one: &str, other: &str) -> bool {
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
        ] {
            assert!(is_sign_in_address(url), "{url}");
        }
        for url in ["https://a.example/authors", "https://a.example/?from=login", "https://a.example/blog/login-tips"] {
            assert!(!is_sign_in_address(url), "{url}");
        }
    }
}
