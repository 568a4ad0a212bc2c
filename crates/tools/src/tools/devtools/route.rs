use std::{sync::Arc, time::Duration};

use http::{HeaderName, HeaderValue, Method, StatusCode};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::{
    Page, Result, navigation,
    network::{Answer, Handling},
    text::quoted,
};
use tabwright_state::Effect;
use url::Url;

use super::routes::{Routes, Rule, is_json};
use crate::{
    arguments::{Shared, bad_combination, check_bytes, check_range, invalid, milliseconds},
    dispatch::{Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext},
    response::Reply,
    tools::counted,
};

const MAX_ROUTES: usize = 50;
const MAX_PATTERN_BYTES: usize = 500;
const MAX_HEADER_BYTES: usize = 32 << 10;
const MAX_BODY_BYTES: usize = 2 << 20;

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// Part of the URL, without wildcards. If several routes match, the newest applies.
    #[schemars(extend("narrowsWith" = ["clear"]))]
    url_pattern: Option<String>,
    /// Only requests with this method.
    #[schemars(extend("narrowsWith" = ["clear"]))]
    method: Option<String>,
    /// The answer's status, from 200 to 599. It is 200 if only `body` or `headers` is given.
    status: Option<u16>,
    /// The answer's headers. `Content-Type` and the CORS headers are added if they are missing.
    headers: Option<Map<String, Value>>,
    /// The answer's text or JSON, up to 2 MB.
    #[schemars(with = "Option<String>")]
    body: Option<Value>,
    /// How many milliseconds to hold each request back. With no answer and no `fail`, it then goes to the server.
    delay_ms: Option<u64>,
    /// Fail each request as a network error does.
    #[serde(default)]
    fail: bool,
    /// Apply only to this many requests.
    times: Option<u32>,
    /// Remove the routes with this `urlPattern` and `method`, or without those all of them.
    #[serde(default)]
    clear: bool,
}

impl Tool for Route {
    const NAME: &str = "route";
    const DESCRIPTION: &str = "Mock, delay or fail this tab's requests whose URL contains urlPattern, across reloads. \
        With no arguments, lists.";
    const SHARED: &[Shared] = &[Shared::TabId];
    const PANEL_WORDING: PanelWording = &[
        ("add", "Mock the page's requests"),
        ("clear", "Stop mocking the page's requests"),
        ("", "List the mocked requests"),
    ];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        // A route is often set before the first load, or cleared on the error page that it caused. So as for a
        // navigation, the present page need not work, and an agent that has no tab gets one.
        Ok(match self.rule()? {
            Some(_) => Scope::Navigation { url: Url::parse("about:blank").ok() },
            None if self.clear => Scope::Navigation { url: None },
            None => Scope::Tab(Effect::Reads),
        })
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let (tab, agent_id) = (context.page()?.tab(), &context.agent.identity.id);
        let mut rules = tab.interceptor::<Routes>(agent_id).map(|routes| routes.rules.clone()).unwrap_or_default();
        let before = rules.len();
        let reply = match self.rule()? {
            Some(rule) => {
                rules.retain(|old| (&old.url_pattern, &old.method) != (&rule.url_pattern, &rule.method));
                if rules.len() == MAX_ROUTES {
                    return Err(bad_combination(format!("A tab can have {MAX_ROUTES} routes. Clear some first.")));
                }
                check_allowed(context, &rule).await?;
                rules.push(Arc::new(rule));
                listing(&rules)
            }
            None if self.clear => {
                rules.retain(|rule| !self.clears(rule));
                Reply::saying(format!("cleared {}", counted(before - rules.len(), "route"))).then(listing(&rules))
            }
            None => return Ok(listing(&rules)),
        };
        let routes = Routes { rules, gate: context.gate.clone(), secrets: context.secrets.clone() };
        tab.set_interceptor(agent_id, Some(routes).filter(|routes| !routes.rules.is_empty())).await?;
        Ok(reply)
    }

    fn audit_detail(arguments: &Arguments) -> String {
        let pattern = arguments.get("urlPattern").and_then(Value::as_str);
        match pattern {
            _ if arguments.get("clear") == Some(&Value::Bool(true)) => "clear".to_owned(),
            Some(pattern) => format!("add {}", quoted(pattern, MAX_PATTERN_BYTES)),
            None => String::new(),
        }
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(*self == Self::default())
    }
}

fn listing(rules: &[Arc<Rule>]) -> Reply {
    match rules {
        [] => Reply::saying("no routes"),
        _ => rules.iter().fold(Reply::default(), |reply, rule| reply.note(format!("route: {rule}"))),
    }
}

/// Checks the page that the tab shows now. `Routes` checks the sites of each request when it is made.
async fn check_allowed(context: &ToolContext, rule: &Rule) -> Result<()> {
    let (tab, gate) = (context.page()?.tab(), &context.gate);
    gate.require_grant(&context.tab()?.info().url, Effect::Acts).await?;
    let page = Page::open(tab.clone(), gate.clone()).await?;
    if let Some(current) = navigation::current(&page) {
        gate.require_grant(current.document.site.as_str(), Effect::Acts).await?;
    }
    match (&rule.handling, page.top()) {
        // An answer can be code that the page will run.
        (Handling::Answer(Answer { body, .. }), Ok(top)) => {
            let code = if is_json(body) { "".into() } else { String::from_utf8_lossy(body) };
            context.actions()?.check_script(&top, &code).await
        }
        _ => Ok(()),
    }
}

impl Route {
    fn clears(&self, rule: &Rule) -> bool {
        self.url_pattern.as_ref().is_none_or(|pattern| *pattern == rule.url_pattern)
            && self.method.as_ref().is_none_or(|method| Some(method.to_uppercase()) == rule.method)
    }

    /// `None` for a call that lists or clears.
    fn rule(&self) -> Result<Option<Rule>> {
        let answers = self.status.is_some() || self.headers.is_some() || self.body.is_some();
        let has_effect = answers || self.fail || self.delay_ms.is_some();
        if self.clear && (has_effect || self.times.is_some()) {
            return Err(bad_combination("`clear` takes only `urlPattern` and `method`. Add a route in another call."));
        }
        if self.clear || *self == Self::default() {
            return Ok(None);
        }
        let Some(url_pattern) = self.url_pattern.clone() else {
            return Err(bad_combination("Give `urlPattern`, a part of the URL such as /api/orders."));
        };
        check_pattern(&url_pattern)?;
        check_range("times", self.times, 1..=1_000_000)?;
        if self.method.as_ref().is_some_and(|method| Method::try_from(method.as_str()).is_err()) {
            return Err(invalid("method", "give one method, such as GET or POST"));
        }
        let handling = match (answers, self.fail) {
            (true, true) => return Err(bad_combination("A request that fails has no `status`, `headers` or `body`.")),
            (true, false) => Handling::Answer(self.answer()?),
            (false, true) => Handling::Fail,
            (false, false) if has_effect => Handling::Send,
            (false, false) => return Err(bad_combination("Say what happens: `status`, `body`, `delayMs` or `fail`.")),
        };
        Ok(Some(Rule {
            url_pattern,
            method: self.method.as_deref().map(str::to_uppercase),
            delay: milliseconds("delayMs", self.delay_ms, Duration::ZERO)?,
            handling,
            times: self.times,
            uses: Default::default(),
        }))
    }

    fn answer(&self) -> Result<Answer> {
        check_range("status", self.status, 200..=599)?;
        let status = self.status.and_then(|status| StatusCode::from_u16(status).ok()).unwrap_or_default();
        let body = self.body.as_ref().map(as_text).unwrap_or_default();
        check_bytes("body", body.len(), MAX_BODY_BYTES)?;
        if !body.is_empty() && matches!(status.as_u16(), 204 | 205 | 304) {
            return Err(bad_combination(format!("An answer with status {} has no `body`.", status.as_u16())));
        }
        let headers: Vec<_> = self.headers.iter().flatten().map(header).collect::<Result<_>>()?;
        check_bytes("headers", headers.iter().map(|(name, value)| name.len() + value.len()).sum(), MAX_HEADER_BYTES)?;
        if headers.iter().filter(|(name, _)| name == "location").count() > 1 {
            return Err(invalid("headers", "Location is given twice"));
        }
        Ok(Answer { status, headers, body: body.into_bytes().into() })
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn header((name, value): (&String, &Value)) -> Result<(String, String)> {
    let (text, shown) = (as_text(value), quoted(name, 60));
    let problem = match HeaderName::try_from(name.as_str()) {
        Err(_) => format!("{shown} is not a header's name"),
        _ if value.is_object() || value.is_array() || value.is_null() || HeaderValue::try_from(&text).is_err() => {
            format!("the value of {shown} must be one line of text")
        }
        Ok(name) if name == "content-encoding" || name == "transfer-encoding" => {
            format!("leave out {shown}, because the body is sent as it is")
        }
        Ok(name) => return Ok((name.to_string(), text)),
    };
    Err(invalid("headers", problem))
}

/// Refuses the patterns that would silently match nothing.
fn check_pattern(pattern: &str) -> Result<()> {
    check_bytes("urlPattern", pattern.len(), MAX_PATTERN_BYTES)?;
    let problem = if pattern.is_empty() {
        "it is empty; / matches every request"
    } else if pattern.contains(['*', '\\'])
        || pattern.contains("/:")
        || pattern.starts_with('^')
        || pattern.ends_with('$')
    {
        "it is a plain part of the URL, such as /api/orders, and not a wildcard pattern or regular expression"
    } else if pattern.contains('#') {
        "a request's URL has no #fragment"
    } else if !pattern.bytes().all(|byte| byte.is_ascii_graphic()) {
        "write spaces and other special characters as the URL has them, such as %20"
    } else {
        return Ok(());
    };
    Err(invalid("urlPattern", problem))
}
