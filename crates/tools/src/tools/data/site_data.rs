use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabwright_browser::{
    BrowserError, Document, Fault, Page, Result,
    cookies::{self, Cookie},
    text::{origin_of, quoted, shortened},
};
use tabwright_policy::{MARK, mask_cookie};
use tabwright_protocol::{
    ErrorCode,
    page::files::{ReadStorage, StorageOutcome, WebStorage, WriteStorage},
};
use tabwright_state::Effect;

use crate::{
    arguments::{Format, Shared, bad_combination, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext, argument_words},
    response::{Data, Reply},
    tools::counted,
};

/// Values are truncated when all keys are listed, so that one large value does not push the others out of the reply.
const LISTED_VALUE_CHARS: usize = 200;
const MAX_VALUE_BYTES: usize = 10 << 20;

#[derive(Deserialize, JsonSchema)]
pub struct SiteData {
    kind: Kind,
    /// `get` by default.
    #[serde(default)]
    action: Action,
    /// A cookie's name or a storage key. `get` without it lists them all.
    #[schemars(extend("narrowsWith" = ["action=clear"]))]
    key: Option<String>,
    /// The value for `set`. An existing cookie keeps its attributes. A new one is a session cookie for the whole host.
    #[schemars(with = "Option<String>")]
    #[schemars(extend("emptyCountsWith" = ["action=set"]))]
    value: Option<Value>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Cookies,
    Local,
    Session,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Get,
    Set,
    Remove,
    Clear,
}

#[derive(Debug, thiserror::Error)]
enum SiteDataError {
    #[error(
        "This page has no such storage: it is blank or sandboxed, or the person blocks its data. Go to a page of the site."
    )]
    Unavailable,
    #[error("The site's storage is full. Remove something first, or set a shorter value.")]
    Full,
    #[error(
        "Chrome did not accept the cookie. A name and value hold 4,096 bytes at most, with no semicolon or line break."
    )]
    CookieRefused,
}

impl Fault for SiteDataError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Unavailable => ErrorCode::RestrictedPage,
            Self::Full => ErrorCode::TooLarge,
            Self::CookieRefused => ErrorCode::ValueRejected,
        }
    }
}

impl Tool for SiteData {
    const NAME: &str = "site_data";
    const DESCRIPTION: &str = "Cookies, localStorage or sessionStorage of the tab's origin. get without key lists all.";
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars, Shared::OutputFile];
    const PANEL_WORDING: PanelWording = &[
        ("set", "Change cookies or stored data: {}"),
        ("remove", "Remove cookies or stored data: {}"),
        ("clear", "Clear cookies or stored data: {}"),
        ("", "Read cookies or stored data"),
    ];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        match (self.action, &self.key, self.text()) {
            (Action::Set, _, Some(text)) if text.contains(MARK) => {
                Err(invalid("value", format!("it holds {MARK}, which would overwrite the real secret")))
            }
            (Action::Set, _, Some(text)) if text.len() > MAX_VALUE_BYTES => Err(SiteDataError::Full.into()),
            (Action::Get, _, None) => Ok(Scope::Page(Effect::Reads)),
            (Action::Set, Some(_), Some(_)) | (Action::Remove, Some(_), None) | (Action::Clear, None, None) => {
                Ok(Scope::Page(Effect::Acts))
            }
            _ => {
                Err(bad_combination("`set` takes `key` and `value`, `remove` takes `key`, and `clear` takes neither."))
            }
        }
    }

    fn formats(&self) -> &'static [Format] {
        if self.action == Action::Get { &[Format::Json] } else { &[] }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let top = &page.top()?;
        if !top.site.origin().is_tuple() {
            return Err(SiteDataError::Unavailable.into());
        }
        if self.action != Action::Get {
            page.gate().check_input(&top.site)?;
            context.gate.mark_acted();
        }
        let storage = match self.kind {
            Kind::Cookies => return self.cookies(page, top).await,
            Kind::Local => WebStorage::Local,
            Kind::Session => WebStorage::Session,
        };
        if self.action == Action::Get {
            return self.read_storage(context, top, storage).await;
        }
        match page.call(top, &WriteStorage { storage, key: self.key.clone(), value: self.text() }).await? {
            StorageOutcome::Changed(count) => Ok(self.headline(count, top)),
            StorageOutcome::Full => Err(SiteDataError::Full.into()),
            StorageOutcome::Unavailable => Err(SiteDataError::Unavailable.into()),
        }
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["action", "kind", "key"])
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(self.action == Action::Get)
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        matches!(path, ["value", ..]).then_some(ArgumentRole::SecretValue)
    }
}

impl SiteData {
    /// Returns `value` as text. Some clients send a string that looks like JSON as an object.
    fn text(&self) -> Option<String> {
        self.value.as_ref().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    fn headline(&self, count: usize, top: &Document) -> Reply {
        let origin = origin_of(top.site.as_str());
        let noun = if matches!(self.kind, Kind::Cookies) { "cookie" } else { "key" };
        Reply::saying(match (self.action, &self.key) {
            (_, Some(key)) if count == 0 => format!("{origin} has no {noun} {}", quoted(key, 80)),
            (Action::Get, _) => format!("{} of {origin}", counted(count, noun)),
            (Action::Set, _) => format!("set {} of {origin}", counted(count, noun)),
            (Action::Remove | Action::Clear, _) => format!("removed {} of {origin}", counted(count, noun)),
        })
    }

    async fn read_storage(&self, context: &ToolContext, top: &Document, storage: WebStorage) -> Result<Reply> {
        let entries = context.page()?.call(top, &ReadStorage { storage, key: self.key.clone() }).await?;
        let (entries, masker) = (entries.ok_or(SiteDataError::Unavailable)?, context.secrets.masker());
        let line = |(key, value): &(String, String)| {
            let value = masker.as_ref().map_or(value.into(), |masker| masker.mask_named(key, value).text);
            let value = if self.key.is_some() { value.into_owned() } else { shortened(&value, LISTED_VALUE_CHARS) };
            format!("{} → {}", quoted(key, 200), if self.key.is_some() { value } else { value.replace('\n', "\\n") })
        };
        let lines: Vec<_> = entries.iter().map(line).collect();
        let reply = self.headline(entries.len(), top).page(top.site.as_str(), lines.join("\n"));
        Ok(reply.data(Data::Json(entries.into_iter().collect())))
    }

    async fn named_cookies(&self, page: &Page, top: &Document) -> Result<Vec<Cookie>> {
        let mut cookies = cookies::list(page, top).await?;
        cookies.retain(|cookie| self.key.as_ref().is_none_or(|key| cookie.name == *key));
        Ok(cookies)
    }

    async fn cookies(&self, page: &Page, top: &Document) -> Result<Reply> {
        let named = || self.named_cookies(page, top);
        let mut cookies = named().await?;
        let parent_domain = cookies.iter().find_map(|cookie| cookie.domain.strip_prefix('.')).map(str::to_owned);
        let reply = match (self.action, self.key.clone().zip(self.text())) {
            (Action::Get, _) => return Ok(self.headline(cookies.len(), top).then(listing(page, top, cookies))),
            (_, Some((name, value))) => {
                if cookies.is_empty() {
                    let secure = top.site.scheme() == "https";
                    cookies.push(Cookie { name, path: "/".into(), session: true, secure, ..Cookie::default() });
                }
                for cookie in &cookies {
                    let set = cookies::set(page, top, Cookie { value: value.clone(), ..cookie.clone() }).await;
                    set.map_err(|failure| match failure.browser() {
                        Some(BrowserError::Refused { .. }) => SiteDataError::CookieRefused.into(),
                        _ => failure,
                    })?;
                }
                match named().await?.iter().filter(|cookie| cookie.value == value).count() {
                    0 => return Err(SiteDataError::CookieRefused.into()),
                    count => self.headline(count, top),
                }
            }
            (_, None) => {
                for cookie in &cookies {
                    cookies::remove(page, top, cookie.clone()).await?;
                }
                self.headline(cookies.len().saturating_sub(named().await?.len()), top)
            }
        };
        Ok(parent_domain
            .into_iter()
            .fold(reply, |reply, domain| reply.note(format!("this also affects other hosts of {domain}"))))
    }
}

fn listing(page: &Page, top: &Document, cookies: Vec<Cookie>) -> Reply {
    let (mut lines, mut objects) = (Vec::new(), Vec::new());
    for Cookie { name, value, domain, path, expires, session, http_only, secure, same_site, .. } in cookies {
        let value = if page.reveals_secrets(top) { value } else { mask_cookie(&value).text.into_owned() };
        let expires = Timestamp::from_second(expires as i64).ok().filter(|_| !session);
        let attributes = [
            domain.starts_with('.').then(|| format!("; Domain={domain}")),
            (path != "/").then(|| format!("; Path={path}")),
            expires.map(|time| format!("; Expires={}", time.strftime("%F"))),
            http_only.then(|| "; HttpOnly".to_owned()),
            secure.then(|| "; Secure".to_owned()),
            same_site.as_ref().map(|rule| format!("; SameSite={rule}")),
        ];
        lines.push(format!("{name}={value}{}", attributes.into_iter().flatten().collect::<String>()));
        objects.push(serde_json::json!({
            "name": name, "value": value, "domain": domain, "path": path, "expires": expires,
            "httpOnly": http_only, "secure": secure, "sameSite": same_site,
        }));
    }
    Reply::default().page(top.site.as_str(), lines.join("\n")).data(Data::Json(objects.into()))
}
