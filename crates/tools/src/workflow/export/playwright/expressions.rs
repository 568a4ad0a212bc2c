//! Writes a macro's texts and targets as TypeScript expressions. Every text becomes a string literal, so nothing from a
//! page can become code.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use tabwright_protocol::page::locators::{Fingerprint, Locator};

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{(input|secret):([^{}]{1,60})\}\}").expect("the pattern is valid"));
static ROLE_SELECTOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^role=([\w-]+)(?:\[name=(".*")\])?$"#).expect("the pattern is valid"));
/// A selector without a prefix may be CSS or a text. These are the ones that can hardly be a text.
static CSS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^([#.][a-zA-Z_]|\[|[a-z][a-z0-9-]*([#.\[:][a-zA-Z_]| *>)|(a|button|input|select|textarea|form|h[1-6])$)",
    )
    .expect("the pattern is valid")
});

/// The roles by which Playwright and Tabwright both know an element, and which have a name.
const ROLES: &str = "button cell checkbox columnheader combobox dialog gridcell heading link listbox menuitem \
    menuitemcheckbox menuitemradio option radio row rowheader searchbox slider spinbutton switch tab textbox treeitem";

pub fn literal(text: &str) -> String {
    Value::from(text).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

pub fn regex(source: &str) -> String {
    format!("new RegExp({})", literal(source))
}

/// Call for the value of a secret, which the test takes from the environment.
pub fn from_environment(name: &str) -> String {
    let name: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    format!("fromEnvironment({})", literal(&name.to_uppercase()))
}

pub fn text(template: &str) -> String {
    text_with(template, |value| value)
}

/// `escape` is given the expression for each input's value.
pub fn text_with(template: &str, escape: impl Fn(String) -> String) -> String {
    let (mut parts, mut copied) = (Vec::new(), 0);
    for found in PLACEHOLDER.captures_iter(template) {
        let (span, name) = (found.get_match().range(), &found[2]);
        parts.extend((span.start > copied).then(|| literal(&template[copied..span.start])));
        parts.push(escape(if &found[1] == "secret" {
            from_environment(name)
        } else {
            format!("inputs[{}]", literal(name))
        }));
        copied = span.end;
    }
    parts.extend((copied < template.len() || parts.is_empty()).then(|| literal(&template[copied..])));
    parts.join(" + ")
}

pub fn url(template: &str) -> String {
    if PLACEHOLDER.find(template).is_some_and(|found| found.len() == template.len()) {
        return text(template);
    }
    // An agent may leave out the scheme.
    let is_local = ["localhost", "127.", "[::1]"].iter().any(|host| template.starts_with(host));
    let scheme = match template.contains("://") || template.starts_with("about:") {
        true => "",
        false if is_local => "http://",
        false => "https://",
    };
    text_with(&format!("{scheme}{template}"), |value| format!("encodeURIComponent({value})"))
}

/// A name that was shortened is matched by its start.
fn name_and_exactness(name: &str) -> (String, bool) {
    (text(name.trim_end_matches('…')), !name.ends_with('…'))
}

fn by_role(role: &str, name: &str) -> String {
    match name_and_exactness(name) {
        _ if name.is_empty() => format!("page.getByRole({})", literal(role)),
        (name, exact) => format!("page.getByRole({}, {{ name: {name}, exact: {exact} }})", literal(role)),
    }
}

fn by_selector(selector: &str) -> String {
    if let Some(found) = ROLE_SELECTOR.captures(selector) {
        let name = found.get(2).and_then(|name| serde_json::from_str::<String>(name.as_str()).ok());
        return by_role(&found[1], &name.unwrap_or_default());
    }
    let is_xpath = selector.trim_start_matches(['(', '.']).starts_with('/');
    match selector.split_once('=') {
        Some(("text", words)) => format!("named(page, {})", text(words)),
        Some(("css" | "xpath", _)) => format!("page.locator({})", text(selector)),
        _ if is_xpath => format!("page.locator({})", text(&format!("xpath={selector}"))),
        _ if CSS.is_match(selector) => format!("page.locator({})", text(selector)),
        _ => format!("named(page, {})", text(selector)),
    }
}

fn by_fingerprint(Fingerprint { role, name, near, attributes, .. }: &Fingerprint) -> Option<String> {
    let has_role = ROLES.split_whitespace().any(|known| known == role);
    // Browsers and Playwright disagree about the roles of these fields.
    let is_special = attributes.get("type").is_some_and(|it| {
        matches!(&**it, "password" | "file" | "date" | "time" | "datetime-local" | "month" | "week" | "color")
    });
    let target = match name_and_exactness(name) {
        _ if name.is_empty() && (near.is_empty() || !has_role) => return None,
        (name, _) if is_special => format!("named(page, {name})"),
        _ if has_role => by_role(role, name),
        (name, false) => format!("page.getByText({name})"),
        (name, true) => format!("named(page, {name})"),
    };
    let texts: Vec<_> = near.iter().filter(|it| !it.ends_with('…')).map(|it| text(it)).collect();
    Some(if texts.is_empty() { target } else { format!("near(page, [{}], {target})", texts.join(", ")) })
}

/// The Playwright locator for a selector or a recorded locator: by role and name wherever those single it out.
pub fn locator(target: &Value, nth: Option<u64>) -> Option<String> {
    let (found, nth) = match target.as_str() {
        Some(selector) => (by_selector(selector), nth),
        None => {
            let Locator { locators, nth, fingerprint } = serde_json::from_value(target.clone()).ok()?;
            let described = fingerprint.as_ref().and_then(by_fingerprint);
            let is_unique = fingerprint.is_some_and(|it| it.look_alikes.is_none_or(|count| count == 1));
            let selected = || locators.first().map(|selector| by_selector(selector));
            (described.clone().filter(|_| is_unique).or_else(selected).or(described)?, nth.map(|nth| nth as u64))
        }
    };
    Some(nth.map_or_else(|| found.clone(), |nth| format!("{found}.nth({nth})")))
}

pub fn is_in_frame(target: &Value) -> bool {
    target["fingerprint"]["inFrame"] == true
}

/// A locator that begins at `page` looks only in the top document. This one looks in every frame.
pub fn in_any_frame(locator: &str) -> String {
    format!("(await inAnyFrame(page, (page) => {locator}))")
}

/// Playwright's name for a chord such as `cmd+a`.
pub fn chord(keys: &str) -> String {
    let key = |name: &str| match &*name.to_lowercase() {
        "cmd" | "command" => "ControlOrMeta".to_owned(),
        "ctrl" => "Control".to_owned(),
        "option" => "Alt".to_owned(),
        "super" | "win" => "Meta".to_owned(),
        "return" => "Enter".to_owned(),
        "esc" => "Escape".to_owned(),
        "del" => "Delete".to_owned(),
        "pageup" | "page_up" => "PageUp".to_owned(),
        "pagedown" | "page_down" => "PageDown".to_owned(),
        "up" | "arrowup" => "ArrowUp".to_owned(),
        "down" | "arrowdown" => "ArrowDown".to_owned(),
        "left" | "arrowleft" => "ArrowLeft".to_owned(),
        "right" | "arrowright" => "ArrowRight".to_owned(),
        _ if name.len() > 1 && name.is_ascii() && !name.contains("{{") => name[..1].to_uppercase() + &name[1..],
        _ => name.to_owned(),
    };
    keys.split('+').map(key).collect::<Vec<_>>().join("+")
}
