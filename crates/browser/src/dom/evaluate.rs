//! Runs an agent's script in the page's main world.

use std::time::Duration;

use serde_json::Value;
use tabwright_protocol::ErrorCode;

use crate::{
    causes::SCRIPT_URL,
    cdp::runtime::{Argument, Evaluate, ExceptionDetails, RemoteObject, TerminateExecution},
    error::{BrowserError, Failure, Fault, Result},
    page::Page,
    tab::{CALL_OBJECT_GROUP, Document, World, invocation},
    text::shortened,
};

const SCRIPT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
enum ScriptError {
    #[error(
        "The script threw. What it did before that stands. Its value is that of its last expression, with no `return`."
    )]
    Threw(String),
    #[error("The script did not finish in {} s. What it did so far stands; do less in one call.", SCRIPT_TIMEOUT.as_secs())]
    TooSlow,
    #[error(
        "Chrome gives this blank page the extension's own rights, so no script may run in it. Use a new tab from tabs_create."
    )]
    ExtensionsPage,
}

impl Fault for ScriptError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Threw(_) => ErrorCode::ScriptError,
            Self::TooSlow => ErrorCode::Timeout,
            Self::ExtensionsPage => ErrorCode::RestrictedPage,
        }
    }

    fn page_text(&self) -> Option<String> {
        if let Self::Threw(thrown) = self { Some(shortened(thrown, 2000)) } else { None }
    }
}

/// The value of the script's last expression, awaited, as plain data. `None` stands for `undefined`.
pub async fn evaluate(page: &Page, document: &Document, script: &str) -> Result<Option<Value>> {
    let context = page.context(document, World::Main).await?;
    if context.belongs_to_extension() {
        return Err(ScriptError::ExtensionsPage.into());
    }
    let evaluate = Evaluate {
        expression: format!("{script}\n//# sourceURL={SCRIPT_URL}"),
        unique_context_id: context.unique_id,
        object_group: Some(CALL_OBJECT_GROUP),
        await_promise: true,
        repl_mode: true,
    };
    page.tab().state().sessions_with_handles.insert(document.session.clone());
    let evaluated = async {
        let evaluated = page.send_with_timeout(document, &evaluate, SCRIPT_TIMEOUT).await?;
        match unless_thrown(evaluated.result, evaluated.exception_details)? {
            RemoteObject { object_id: Some(object), .. } => to_json(page, document, object).await,
            RemoteObject { subtype: Some(_), .. } => Ok(Some(Value::Null)),
            // NaN, the infinities and big integers have only a description.
            primitive => Ok(primitive.value.or(primitive.description.map(Value::from))),
        }
    };
    evaluated.await.map_err(|failure: Failure| match failure.browser() {
        Some(BrowserError::Unresponsive) => {
            page.tab().send_and_forget(&document.session, &TerminateExecution {});
            ScriptError::TooSlow.into()
        }
        _ => failure,
    })
}

async fn to_json(page: &Page, document: &Document, object: String) -> Result<Option<Value>> {
    let script = page.script(document, World::Main).await?;
    let convert = invocation(script, "toJson", vec![Argument::ObjectId(object)], true);
    let converted = page.send_with_timeout(document, &convert, SCRIPT_TIMEOUT).await?;
    let json = unless_thrown(converted.result, converted.exception_details)?.value;
    let parsed = json.as_ref().and_then(Value::as_str).map(serde_json::from_str).transpose();
    Ok(parsed.map_err(|cause| BrowserError::Unreadable { method: "toJson", cause })?)
}

fn unless_thrown(result: RemoteObject, exception: Option<ExceptionDetails>) -> Result<RemoteObject> {
    exception.map_or(Ok(result), |exception| Err(ScriptError::Threw(exception.thrown()).into()))
}
