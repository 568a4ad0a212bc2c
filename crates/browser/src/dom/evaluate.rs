//! Runs an agent's script in the page's main world.

use std::time::Duration;

use serde_json::Value;
use tabwright_protocol::ErrorCode;

use super::script_source::Source;
use crate::{
    cdp::runtime::{Argument, Evaluate, Evaluated, ExceptionDetails, RemoteObject, TerminateExecution},
    error::{BrowserError, Failure, Fault, Result},
    page::Page,
    tab::{CALL_OBJECT_GROUP, Document, World, invocation},
    text::shortened,
};

const SCRIPT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
enum ScriptError {
    #[error("The script threw. What it did before that stands.")]
    Threw(String),
    #[error("The script is not valid JavaScript, so none of it ran.")]
    Invalid(SyntaxError),
    #[error("The script did not finish in {} s. What it did so far stands; do less in one call.", SCRIPT_TIMEOUT.as_secs())]
    TimedOut,
    #[error(
        "Chrome gives this blank page the extension's own rights, so no script may run in it. Use a new tab from tabs_create."
    )]
    ExtensionPage,
}

impl Fault for ScriptError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Threw(_) | Self::Invalid(_) => ErrorCode::ScriptError,
            Self::TimedOut => ErrorCode::Timeout,
            Self::ExtensionPage => ErrorCode::RestrictedPage,
        }
    }

    fn page_text(&self) -> Option<String> {
        match self {
            Self::Threw(thrown) => Some(shortened(thrown, 2000)),
            Self::Invalid(SyntaxError { message, place: Some((line, column)) }) => {
                Some(format!("{} at line {line}, column {column}", shortened(message, 2000)))
            }
            Self::Invalid(_) => Some("SyntaxError: Unexpected end of input".into()),
            _ => None,
        }
    }
}

#[derive(Debug)]
struct SyntaxError {
    message: String,
    /// The line and the column in the agent's script. `None` at its end.
    place: Option<(usize, usize)>,
}

impl SyntaxError {
    /// An error that a running script throws, as from `JSON.parse`, has a stack and is not one of these.
    fn of(source: Source, evaluated: &Evaluated) -> Option<Self> {
        let exception = evaluated.exception_details.as_ref()?;
        let message = exception.thrown();
        let place = source.place(exception.line_number as usize + 1, exception.column_number as usize + 1);
        let is_syntax = message.starts_with("SyntaxError") && !message.contains("\n    at ");
        is_syntax.then_some(Self { message, place })
    }
}

struct Evaluator<'a> {
    page: &'a Page,
    document: &'a Document,
    context: String,
}

impl Evaluator<'_> {
    async fn send(&self, expression: String) -> Result<Evaluated> {
        let evaluate = Evaluate {
            expression,
            unique_context_id: self.context.clone(),
            object_group: Some(CALL_OBJECT_GROUP),
            await_promise: true,
            repl_mode: true,
        };
        self.page.send_with_timeout(self.document, &evaluate, SCRIPT_TIMEOUT).await
    }

    /// Compiles the source without running it. Chrome's own command for that does not allow a top-level `await`.
    async fn check(&self, source: Source<'_>) -> Result<Option<SyntaxError>> {
        let mut checked = self.send(format!("throw 0;\n{}", source.text())).await?;
        checked
            .exception_details
            .iter_mut()
            .for_each(|exception| exception.line_number = (exception.line_number - 1).max(0));
        Ok(SyntaxError::of(source, &checked))
    }

    /// Runs the script in the first reading that compiles.
    async fn run<'s>(&self, script: &'s str) -> Result<(Source<'s>, Evaluated)> {
        let mut as_expression = None;
        if let Some(source) = Source::expression(script) {
            match self.check(source).await? {
                None => return Ok((source, self.send(source.text()).await?)),
                error => as_expression = error,
            }
        }
        let mut source = Source::statements(script);
        let mut evaluated = self.send(source.text()).await?;
        // A script can throw what looks like a syntax error, so only the check proves that it has not run.
        if SyntaxError::of(source, &evaluated).is_none() {
            return Ok((source, evaluated));
        }
        let Some(mut error) = self.check(source).await? else { return Ok((source, evaluated)) };
        if error.message.contains("Illegal return") {
            source = Source::function_body(script);
            match self.check(source).await? {
                Some(in_body) => error = in_body,
                None => {
                    evaluated = self.send(source.text()).await?;
                    return Ok((source, evaluated));
                }
            }
        }
        // The reading that got furthest is the one that was meant.
        let reach = |error: &SyntaxError| error.place.unwrap_or((usize::MAX, 0));
        Err(ScriptError::Invalid(as_expression.filter(|other| reach(other) > reach(&error)).unwrap_or(error)).into())
    }

    /// Passes `object` to the main-world script's `export`, which answers with JSON.
    async fn convert(&self, source: Source<'_>, export: &str, object: String) -> Result<Option<Value>> {
        let script = self.page.script(self.document, World::Main).await?;
        let convert = invocation(script, export, vec![Argument::ObjectId(object)], true);
        let converted = self.page.send_with_timeout(self.document, &convert, SCRIPT_TIMEOUT).await?;
        let json = unless_thrown(source, converted)?.value;
        let parsed = json.as_ref().and_then(Value::as_str).map(serde_json::from_str).transpose();
        Ok(parsed.map_err(|cause| BrowserError::Unreadable { method: "toJson", cause })?)
    }
}

/// Returns the script's awaited value as JSON, or `None` for `undefined`. The value is that of its `return` or its last
/// expression. A script that is only a function is called.
pub async fn evaluate(page: &Page, document: &Document, script: &str) -> Result<Option<Value>> {
    let context = page.context(document, World::Main).await?;
    if context.belongs_to_extension() {
        return Err(ScriptError::ExtensionPage.into());
    }
    let evaluator = Evaluator { page, document, context: context.unique_id };
    page.tab().state().sessions_with_handles.insert(document.session.clone());
    let evaluated = async {
        let (source, evaluated) = evaluator.run(script).await?;
        match unless_thrown(source, evaluated)? {
            RemoteObject { object_id: Some(object), r#type, description, .. } => {
                let is_called = r#type == "function" && description.is_some_and(|it| source.is_only(&it));
                evaluator.convert(source, if is_called { "callToJson" } else { "toJson" }, object).await
            }
            RemoteObject { subtype: Some(_), .. } => Ok(Some(Value::Null)),
            // NaN, the infinities and big integers have only a description.
            primitive => Ok(primitive.value.or(primitive.description.map(Value::from))),
        }
    };
    evaluated.await.map_err(|failure: Failure| match failure.browser() {
        Some(BrowserError::Unresponsive) => {
            page.tab().send_and_forget(&document.session, &TerminateExecution {});
            ScriptError::TimedOut.into()
        }
        _ => failure,
    })
}

fn unless_thrown(source: Source, Evaluated { result, exception_details }: Evaluated) -> Result<RemoteObject> {
    let threw = |exception: ExceptionDetails| ScriptError::Threw(source.correct_stack(&exception.thrown())).into();
    exception_details.map(threw).map_or(Ok(result), Err)
}
