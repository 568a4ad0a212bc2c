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

/// A shorter cookie value may be an ordinary word, so it is masked only where it follows the cookie's name.
const MIN_UNIQUE_COOKIE_BYTES: usize = 12;

#[derive(Deserialize, JsonSchema)]
pub struct JavascriptTool {
    /// Statements, a function body with `return`, an object, or a function to call.
    /// It may use `await` at its top level, and may run for 30 seconds.
    text: String,
    /// Ignored. It is accepted because another tool of the same name takes it.
    #[serde(rename = "action")]
    _action: Option<String>,
}

impl Tool for JavascriptTool {
    const NAME: &str = "javascript_tool";
    const DESCRIPTION: &str =
        "Run JavaScript (text) in the page and get its last expression's value. Top-level await and return work.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars, Shared::OutputFile];
    const SCRIPT_RESULT: Option<&str> = Some("Receipt & { value: unknown }");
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
                mask_cookies(&mut value, &cookies::list(page, &top).await?);
            }
            let reply = Reply::saying("returned");
            let reply = if context.wants_fields { reply.field("value", &value) } else { reply };
            if context.shared.output_file.is_some() {
                return Ok(reply.data(Data::Json(value)));
            }
            let text = match &value {
                Value::String(text) if !text.is_empty() => text.clone(),
                value => value.to_string(),
            };
            Ok(reply.page(&top.url, text))
        };
        context.actions()?.run_script(&top, &self.text, describe).await
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["text"]).then_some(ArgumentRole::Script)
    }
}

/// Masks cookies by their known values, because nothing in the text of `document.cookie` tells the masker what it is.
fn mask_cookies(result: &mut Value, cookies: &[Cookie]) {
    let mut cookies: Vec<_> = cookies.iter().filter(|cookie| !cookie.value.is_empty()).collect();
    cookies.sort_by_key(|cookie| std::cmp::Reverse(cookie.value.len()));
    for_each_text(result, |text| {
        for Cookie { name, value, .. } in &cookies {
            *text = match value.len() >= MIN_UNIQUE_COOKIE_BYTES {
                true => text.replace(value, MARK),
                false => text.replace(&format!("{name}={value}"), &format!("{name}={MARK}")),
            };
        }
    });
}
