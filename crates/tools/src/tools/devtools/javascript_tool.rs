use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabwright_browser::{
    BrowserError, Result,
    cookies::{self, Cookie},
};
use tabwright_policy::MARK;
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

use crate::{
    arguments::{Format, Shared},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext},
    json::for_each_text,
    response::{Data, Reply},
};

/// A shorter value is hidden only beside its name, since it may be an ordinary word.
const DISTINCTIVE_COOKIE_BYTES: usize = 12;

#[derive(Deserialize, JsonSchema)]
pub struct JavascriptTool {
    /// The script. It may use `await` at its top level, and has 30 seconds.
    text: String,
    /// Accepted for agents that know another tool of this name; it changes nothing.
    #[serde(rename = "action")]
    _action: Option<String>,
}

impl Tool for JavascriptTool {
    const NAME: &str = "javascript_tool";
    const DESCRIPTION: &str =
        "Run JavaScript (text) in the page and get its last expression's value. Top-level await works.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars, Shared::OutputFile];
    const PANEL_WORDING: PanelWording = &[("", "Run a script in the page")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Page(Effect::Acts))
    }

    fn formats(&self) -> &'static [Format] {
        Format::VALUE
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let top = page.top()?;
        let describe = async |evaluated: Result<Option<Value>>| {
            let mut value = match evaluated {
                Ok(Some(value)) => value,
                Ok(None) => return Ok(Reply::saying("returned undefined")),
                Err(failure) => {
                    return match failure.browser() {
                        Some(BrowserError::DialogOpen(_)) => Ok(Reply::saying("the script waits on a dialog")),
                        Some(BrowserError::DocumentGone) => {
                            Ok(Reply::saying("the page was left before the script returned"))
                        }
                        _ => Err(failure),
                    };
                }
            };
            if self.text.to_lowercase().contains("cookie") && !page.reveals_secrets(&top) {
                hide_cookies(&mut value, &cookies::list(page, &top).await?);
            }
            if context.shared.output_file.is_some() {
                return Ok(Reply::saying("returned").data(Data::Json(value)));
            }
            let text = match &value {
                Value::String(text) if !text.is_empty() => text.clone(),
                value => value.to_string(),
            };
            Ok(Reply::saying("returned").page(&top.url, text))
        };
        context.actions()?.run_script(&top, &self.text, describe).await
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["text"]).then_some(ArgumentRole::Script)
    }
}

/// `document.cookie` comes with no key that would tell the masker what it is.
fn hide_cookies(result: &mut Value, cookies: &[Cookie]) {
    let mut cookies: Vec<_> = cookies.iter().filter(|cookie| !cookie.value.is_empty()).collect();
    cookies.sort_by_key(|cookie| std::cmp::Reverse(cookie.value.len()));
    for_each_text(result, |text| {
        for Cookie { name, value, .. } in &cookies {
            *text = match value.len() >= DISTINCTIVE_COOKIE_BYTES {
                true => text.replace(value, MARK),
                false => text.replace(&format!("{name}={value}"), &format!("{name}={MARK}")),
            };
        }
    });
}
