//! The MCP server. Standard input and every door use the same [`Adapter`], each with its own [`Backend`].

mod elicitation;
pub(crate) mod incoming;
#[cfg(test)]
mod tests;

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use async_trait::async_trait;
use incoming::{Answering, Incoming};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
    transport::async_rw::AsyncRwTransport,
};
use tabwright_protocol::{
    ErrorCode,
    agent::{Progress, ToolCall, ToolResult, ToolSet},
    question::{Choice, ElicitationMode, FormEvent},
};
use tabwright_tools::{Caller, Elicitor, REGISTRY};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf},
    sync::mpsc,
};
use tokio_util::sync::CancellationToken;

use crate::error::HubError;

const INSTRUCTIONS: &str = include_str!("instructions.txt");
const MAX_QUEUED_EVENTS: usize = 16;
const MAX_NAME_CHARS: usize = 40;

pub struct ClientInfo<'a> {
    /// The name that the client reports for itself.
    pub name: String,
    /// The request that carried the message, if it came by HTTP.
    pub request: Option<&'a axum::http::request::Parts>,
}

/// Runs the tool calls that the adapter receives.
#[async_trait]
pub trait Backend: Send + Sync + 'static {
    async fn call(&self, client: &ClientInfo<'_>, call: ToolCall, caller: Caller) -> ToolResult;

    /// Called when the client lists the tools, since calls are likely to follow.
    fn warm_up(&self, _client: &ClientInfo) {}

    /// Reports what the client did with a permission form. Only local agents may answer requests, so doors ignore this.
    async fn report_form(&self, _event: FormEvent) {}
}

#[derive(Clone)]
pub struct Adapter {
    tools: ToolSet,
    backend: Arc<dyn Backend>,
    forms: elicitation::Forms,
}

impl Adapter {
    pub fn new(tools: ToolSet, backend: impl Backend) -> Self {
        Self { tools, backend: Arc::new(backend), forms: Default::default() }
    }

    /// Serves newline-delimited JSON-RPC until the input ends.
    pub async fn serve_lines(
        self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> std::io::Result<()> {
        let input_ended = CancellationToken::new();
        let input = input.chain(CancelOnRead(input_ended.clone()));
        let transport =
            Answering::new(Incoming::lines(input), AsyncRwTransport::new_server(tokio::io::empty(), output));
        match self.serve_with_ct(transport, input_ended).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::Cancelled) => Ok(()),
            Err(error) => Err(std::io::Error::other(error)),
        }
    }
}

/// Chained after the real input, this cancels the token when that input ends. Without it, rmcp would let the calls of
/// a client that has gone keep running for several seconds.
struct CancelOnRead(CancellationToken);

impl AsyncRead for CancelOnRead {
    fn poll_read(self: Pin<&mut Self>, _: &mut Context, _: &mut ReadBuf) -> Poll<std::io::Result<()>> {
        self.0.cancel();
        Poll::Ready(Ok(()))
    }
}

impl ServerHandler for Adapter {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tabwright", tabwright_protocol::VERSION))
            .with_instructions(INSTRUCTIONS.trim_end())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = REGISTRY.in_set(self.tools).map(|spec| {
            let hints = ToolAnnotations::new().read_only(spec.read_only).destructive(spec.destructive);
            Tool::new(spec.name, spec.description, spec.input_schema()).annotate(hints.open_world(spec.open_world))
        });
        let listed = ListToolsResult::with_all_items(tools.collect());
        self.backend.warm_up(&client_info(&context));
        Ok(listed)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let decision = elicitation::decision_in(&request);
        // If the person closed the form without answering, do not show it again. The call waits for the popup instead.
        let asking = elicitation::mode_of(&context).filter(|_| decision.is_some() || request.request_state.is_none());
        if let Some(decision) = decision {
            let is_declined = decision.choice == Choice::Decline;
            self.backend.report_form(FormEvent::Answered(decision)).await;
            if is_declined {
                return Ok(to_mcp(HubError::Declined.into()).into());
            }
        }

        let call = ToolCall { tool: request.name.into_owned(), arguments: request.arguments.unwrap_or_default() };
        let mut forms = self.forms.take_for_job(call.arguments.get("job").and_then(|job| job.as_str()));
        let (progress_sender, mut reports) = mpsc::channel(MAX_QUEUED_EVENTS);
        let (question_sender, mut questions) = mpsc::channel(MAX_QUEUED_EVENTS);
        let caller = Caller {
            cancel: context.ct.clone(),
            progress: Arc::new(move |report| drop(progress_sender.try_send(report))),
            elicitor: asking
                .map(|mode| Elicitor { mode, ask: Arc::new(move |asked| drop(question_sender.try_send(asked))) }),
        };
        let client = client_info(&context);
        let mut running = self.backend.call(&client, call, caller);
        let mut last_reported = None;
        let mut result = loop {
            tokio::select! {
                biased;
                Some(report) = reports.recv() => {
                    // MCP requires each progress value to be greater than the last.
                    if last_reported < Some(report.done) {
                        last_reported = Some(report.done);
                        notify_progress(&context, report).await;
                    }
                }
                Some(question) = questions.recv(), if asking == Some(ElicitationMode::DuringCall) => {
                    forms.push(self.forms.show(question, &context, self.backend.clone()).await);
                }
                result = &mut running => break result,
            }
        };
        // Forms stay open while a job or a repeated call can still use the answer. Otherwise they are closed.
        forms.retain(|form| !form.is_cancelled());
        if let Some(job) = result.job.clone().filter(|_| !forms.is_empty()) {
            result.text += "\nIt is waiting for the person to answer the open form.";
            self.forms.store_for_job(job, forms);
            return Ok(to_mcp(result).into());
        }
        match (result.error, questions.try_recv()) {
            (Some(ErrorCode::NeedsPermission), Ok(question)) if asking == Some(ElicitationMode::ByRepeating) => {
                return Ok(elicitation::input_required(question).into());
            }
            (Some(ErrorCode::NeedsPermission), Ok(question)) => {
                self.forms.show(question, &context, self.backend.clone()).await;
            }
            (Some(ErrorCode::NeedsPermission), Err(_)) => {}
            _ => forms.iter().for_each(CancellationToken::cancel),
        }
        Ok(to_mcp(result).into())
    }
}

fn client_info(context: &RequestContext<RoleServer>) -> ClientInfo<'_> {
    let name = context.client_info().map(|client| client.title.unwrap_or(client.name)).unwrap_or_default();
    ClientInfo { name: display_name(&name), request: context.extensions.get() }
}

/// Sanitizes a name that a caller chose, so that it can be shown to the person.
pub(crate) fn display_name(chosen: &str) -> String {
    let name: String = chosen.trim().chars().filter(|letter| !letter.is_control()).take(MAX_NAME_CHARS).collect();
    if name.is_empty() { "agent".into() } else { name }
}

async fn notify_progress(context: &RequestContext<RoleServer>, report: Progress) {
    let Some(token) = context.meta.get_progress_token() else { return };
    let mut notification = ProgressNotificationParam::new(token, report.done as f64).with_message(report.message);
    notification.total = report.total.map(|total| total as f64);
    context.peer.notify_progress(notification).await.ok();
}

fn to_mcp(result: ToolResult) -> CallToolResult {
    let images = result.images.into_iter().map(|image| ContentBlock::image(image.base64, image.mime_type));
    let content = std::iter::once(ContentBlock::text(result.text)).chain(images).collect();
    if result.error.is_some() { CallToolResult::error(content) } else { CallToolResult::success(content) }
}
