//! Lists and calls the tools that a page offers through WebMCP.

use std::time::Duration;

use serde_json::{Map, Value};
use tabwright_protocol::ErrorCode;

use crate::{
    cdp::web_mcp::{CancelInvocation, InvokeTool, Tool, ToolResponded},
    error::{Fault, Result},
    page::Page,
    tab::Document,
    time,
};

const CALL_TIMEOUT: Duration = Duration::from_secs(30);
/// A form that waits to be submitted answers at once if it rejects the input, and otherwise not at all.
const FORM_REJECTION_TIMEOUT: Duration = Duration::from_millis(300);

pub struct PageTool {
    pub document: Document,
    pub tool: Tool,
}

impl PageTool {
    /// Whether a call only fills in a form, which somebody must then submit.
    pub fn only_fills_form(&self) -> bool {
        self.tool.backend_node_id.is_some() && !self.tool.annotations.autosubmit
    }
}

pub enum CallOutcome {
    Returned(Value),
    FilledForm,
    PageLeft,
    DialogOpened,
}

#[derive(Debug, thiserror::Error)]
pub enum PageToolError {
    #[error("The page's tool failed. What it did before that stands.")]
    Failed(String),
    #[error(
        "The page's tool did not answer in {} s, and was asked to stop. It may have taken effect; look at the page.",
        CALL_TIMEOUT.as_secs()
    )]
    TimedOut,
}

impl Fault for PageToolError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Failed(_) => ErrorCode::ScriptError,
            Self::TimedOut => ErrorCode::Timeout,
        }
    }

    fn page_text(&self) -> Option<String> {
        if let Self::Failed(reason) = self { Some(reason.clone()) } else { None }
    }
}

/// The tools of the documents that the gate admits. If two have the same name, the outer document's is kept. This asks
/// the browser nothing.
pub fn list(page: &Page) -> Vec<PageTool> {
    let tools: Vec<_> = page.tab().state().page_tools.iter().cloned().collect();
    let mut listed: Vec<PageTool> = Vec::new();
    if tools.is_empty() {
        return listed;
    }
    for document in page.documents() {
        for tool in tools.iter().filter(|tool| tool.frame_id == document.frame) {
            if page.allows(&document) && !listed.iter().any(|other| other.tool.name == tool.name) {
                listed.push(PageTool { document: document.clone(), tool: tool.clone() });
            }
        }
    }
    listed
}

/// Whether the page has offered more, or larger, tools than a tab keeps.
pub fn is_list_incomplete(page: &Page) -> bool {
    page.tab().state().page_tools.is_incomplete
}

pub async fn call(page: &Page, called: &PageTool, input: Map<String, Value>) -> Result<CallOutcome> {
    let PageTool { document, tool } = called;
    page.gate().check_input(&document.site)?;
    let invoke = InvokeTool {
        frame_id: document.frame.clone(),
        tool_name: tool.name.clone(),
        tool_id: tool.tool_id.clone(),
        input,
    };
    let invocation_id = page.send(document, &invoke).await?.invocation_id;
    let ended = page.tab().wait_until(|state| {
        if let Some(response) = state.page_tools.take_response(&invocation_id) {
            return Some(outcome_of(response));
        }
        match state.attachment.error() {
            Some(error) => Some(Err(error.into())),
            None if state.dialogs.unanswered().is_some() => Some(Ok(CallOutcome::DialogOpened)),
            None => state.frames.frame_of(document).is_none().then_some(Ok(CallOutcome::PageLeft)),
        }
    });
    if called.only_fills_form() {
        return time::timeout(FORM_REJECTION_TIMEOUT, ended).await.unwrap_or(Ok(CallOutcome::FilledForm));
    }
    let outcome = time::timeout(CALL_TIMEOUT, ended).await;
    outcome.unwrap_or_else(|| {
        page.tab().send_and_forget(&document.session, &CancelInvocation { invocation_id });
        Err(PageToolError::TimedOut.into())
    })
}

fn outcome_of(ToolResponded { status, output, error_text, exception, .. }: ToolResponded) -> Result<CallOutcome> {
    if status == "Completed" {
        return Ok(CallOutcome::Returned(output));
    }
    let thrown = exception.and_then(|thrown| thrown.description.or_else(|| Some(thrown.value?.to_string())));
    Err(PageToolError::Failed(thrown.unwrap_or(error_text)).into())
}
