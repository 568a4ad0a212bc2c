//! The one place that knows MCP. Every door puts this adapter in front of its own [`Backend`].

mod elicitation;
#[cfg(test)]
mod tests;

use std::{
    pin::Pin,
    sync::{Arc, OnceLock},
    task::{Context, Poll},
};

use async_trait::async_trait;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
};
use tabwright_protocol::{
    ErrorCode,
    agent::{Progress, ToolCall, ToolResult, ToolSet},
    question::{Choice, ElicitationMode, FormEvent},
};
use tabwright_tools::{Asker, Caller, catalog};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf},
    sync::mpsc,
};
use tokio_util::sync::CancellationToken;

use crate::link::{Link, LinkFault};

const INSTRUCTIONS: &str = include_str!("instructions.txt");
const MAX_QUEUED_REPORTS: usize = 16;
const MAX_NAME_CHARS: usize = 40;

pub struct Client<'a> {
    /// What the client calls itself.
    pub name: String,
    /// The request that carried the message, if it came by HTTP.
    pub request: Option<&'a axum::http::request::Parts>,
}

/// What runs the calls.
#[async_trait]
pub trait Backend: Send + Sync + 'static {
    async fn call(&self, client: &Client<'_>, call: ToolCall, caller: Caller) -> ToolResult;

    /// The client has listed the tools, so calls may follow.
    fn expect_calls(&self, _client: &Client) {}

    /// Takes what became of a form in the client. A door whose client proves no secret takes nothing.
    async fn report_form(&self, _event: FormEvent) {}
}

/// A link to the hub, made once the client's name is known.
pub struct LinkBackend<MakeLink> {
    make: MakeLink,
    link: OnceLock<Arc<Link>>,
}

impl<MakeLink: Fn(&str) -> Link> LinkBackend<MakeLink> {
    pub fn new(make: MakeLink) -> Self {
        Self { make, link: OnceLock::new() }
    }

    fn link(&self, client: &Client) -> &Arc<Link> {
        self.link.get_or_init(|| Arc::new((self.make)(&client.name)))
    }
}

#[async_trait]
impl<MakeLink: Fn(&str) -> Link + Send + Sync + 'static> Backend for LinkBackend<MakeLink> {
    async fn call(&self, client: &Client<'_>, call: ToolCall, caller: Caller) -> ToolResult {
        self.link(client).call(call, caller).await
    }

    fn expect_calls(&self, client: &Client) {
        let link = self.link(client).clone();
        tokio::spawn(async move { link.warm_up().await });
    }

    async fn report_form(&self, event: FormEvent) {
        if let Some(link) = self.link.get() {
            link.report_form(event).await;
        }
    }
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

    /// Speaks one JSON-RPC message a line, until the input ends.
    pub async fn serve_lines(
        self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> std::io::Result<()> {
        let abandoned = CancellationToken::new();
        let input = input.chain(CancelOnRead(abandoned.clone()));
        match self.serve_with_ct((input, output), abandoned).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::Cancelled) => Ok(()),
            Err(error) => Err(std::io::Error::other(error)),
        }
    }
}

/// Follows the real input. Left alone, rmcp lets the calls of a client that has gone run on for seconds.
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
        let tools = catalog(self.tools).into_iter().map(|spec| {
            Tool::new(spec.name, spec.description, spec.input_schema)
                .annotate(ToolAnnotations::new().read_only(spec.read_only))
        });
        let listed = ListToolsResult::with_all_items(tools.collect());
        self.backend.expect_calls(&client_of(&context));
        Ok(listed)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let decision = elicitation::decision_in(&request);
        // A form that was closed unanswered is not shown again: the call waits for the popup instead.
        let asking = elicitation::asking_of(&context).filter(|_| decision.is_some() || request.request_state.is_none());
        if let Some(decision) = decision {
            let is_declined = decision.choice == Choice::Decline;
            self.backend.report_form(FormEvent::Answered(decision)).await;
            if is_declined {
                return Ok(to_mcp(LinkFault::Declined.into()).into());
            }
        }

        let call = ToolCall { tool: request.name.into_owned(), arguments: request.arguments.unwrap_or_default() };
        let mut forms = self.forms.take_of_job(call.arguments.get("job").and_then(|job| job.as_str()));
        let (reporter, mut reports) = mpsc::channel(MAX_QUEUED_REPORTS);
        let (questioner, mut questions) = mpsc::channel(MAX_QUEUED_REPORTS);
        let caller = Caller {
            cancel: context.ct.clone(),
            progress: Arc::new(move |report| drop(reporter.try_send(report))),
            asker: asking.map(|asking| Asker { asking, ask: Arc::new(move |asked| drop(questioner.try_send(asked))) }),
        };
        let client = client_of(&context);
        let mut running = self.backend.call(&client, call, caller);
        let mut last_reported = None;
        let mut result = loop {
            tokio::select! {
                biased;
                Some(report) = reports.recv() => {
                    // MCP requires each figure to be greater than the last.
                    if last_reported < Some(report.done) {
                        last_reported = Some(report.done);
                        notify(&context, report).await;
                    }
                }
                Some(question) = questions.recv(), if asking == Some(ElicitationMode::DuringCall) => {
                    forms.push(self.forms.show(question, &context, self.backend.clone()).await);
                }
                result = &mut running => break result,
            }
        };
        forms.retain(|form| !form.is_cancelled());
        if let Some(job) = result.job.clone().filter(|_| !forms.is_empty()) {
            result.text += "\nIt is waiting for the person to answer the open form.";
            self.forms.keep_for_job(job, forms);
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

fn client_of(context: &RequestContext<RoleServer>) -> Client<'_> {
    let name = context.client_info().map(|client| client.title.unwrap_or(client.name)).unwrap_or_default();
    Client { name: display_name(&name), request: context.extensions.get() }
}

/// A name that a caller chose, made fit for a label.
pub(crate) fn display_name(chosen: &str) -> String {
    let name: String = chosen.trim().chars().filter(|letter| !letter.is_control()).take(MAX_NAME_CHARS).collect();
    if name.is_empty() { "agent".into() } else { name }
}

async fn notify(context: &RequestContext<RoleServer>, report: Progress) {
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
