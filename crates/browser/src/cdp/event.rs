use super::{fetch, input, network, page, runtime, target, web_mcp};

macro_rules! events {
    ($($method:literal $name:ident($params:ty),)+) => {
        pub(crate) enum Event {
            $($name($params),)+
        }

        impl Event {
            /// The events that the extension relays.
            pub const METHODS: &[&str] = &[$($method),+];

            pub fn parse(method: &str, params: &str) -> serde_json::Result<Option<Self>> {
                Ok(match method {
                    $($method => Some(Self::$name(serde_json::from_str(params)?)),)+
                    _ => None,
                })
            }
        }
    };
}

events! {
    "Inspector.targetCrashed" Crashed(super::Done),
    "Target.attachedToTarget" SessionAttached(target::AttachedToTarget),
    "Target.detachedFromTarget" SessionDetached(target::DetachedFromTarget),

    "Tracing.tracingComplete" TraceCompleted(super::tracing::TracingComplete),

    "Page.frameAttached" FrameAttached(page::FrameAttached),
    "Page.frameDetached" FrameDetached(page::FrameDetached),
    "Page.frameRequestedNavigation" NavigationRequested(page::FrameRequestedNavigation),
    "Page.frameStartedNavigating" NavigationStarted(page::FrameStartedNavigating),
    "Page.frameStoppedLoading" LoadingStopped(page::OfFrame),
    "Page.frameNavigated" FrameNavigated(page::FrameNavigated),
    "Page.navigatedWithinDocument" NavigatedWithinDocument(page::NavigatedWithinDocument),
    "Page.lifecycleEvent" Lifecycle(page::LifecycleEvent),
    "Page.windowOpen" WindowOpen(super::Done),
    "Page.downloadWillBegin" DownloadBegan(page::DownloadWillBegin),
    "Page.javascriptDialogOpening" DialogOpening(page::JavascriptDialogOpening),
    "Page.javascriptDialogClosed" DialogClosed(super::Done),

    "Page.fileChooserOpened" ChooserOpened(input::FileChooserOpened),
    "Input.dragIntercepted" DragIntercepted(input::DragIntercepted),

    "Runtime.executionContextCreated" ContextCreated(runtime::ExecutionContextCreated),
    "Runtime.executionContextDestroyed" ContextDestroyed(runtime::ExecutionContextDestroyed),
    "Runtime.executionContextsCleared" ContextsCleared(super::Done),
    "Runtime.consoleAPICalled" ConsoleCalled(runtime::ConsoleApiCalled),
    "Runtime.bindingCalled" BindingCalled(runtime::BindingCalled),
    "Runtime.exceptionThrown" ExceptionThrown(Box<runtime::ExceptionThrown>),
    "Log.entryAdded" LogEntryAdded(runtime::LogEntryAdded),
    "Debugger.scriptParsed" ScriptParsed(super::debugger::ScriptParsed),
    "CSS.styleSheetAdded" StyleSheetAdded(super::css::StyleSheetAdded),
    "Overlay.inspectNodeRequested" NodePicked(super::inspect::InspectNodeRequested),
    "Overlay.inspectModeCanceled" PickCancelled(super::Done),

    "WebMCP.toolsAdded" ToolsAdded(web_mcp::Tools),
    "WebMCP.toolsRemoved" ToolsRemoved(web_mcp::Tools),
    "WebMCP.toolResponded" ToolResponded(Box<web_mcp::ToolResponded>),

    "Fetch.requestPaused" RequestPaused(Box<fetch::RequestPaused>),

    "Network.requestWillBeSent" RequestSent(Box<network::RequestWillBeSent>),
    "Network.requestWillBeSentExtraInfo" RequestHeaders(network::ExtraInfo),
    "Network.responseReceived" ResponseReceived(Box<network::ResponseReceived>),
    "Network.responseReceivedExtraInfo" ResponseHeaders(network::ExtraInfo),
    "Network.dataReceived" DataReceived(network::DataReceived),
    "Network.loadingFinished" LoadingFinished(network::LoadingFinished),
    "Network.loadingFailed" LoadingFailed(network::LoadingFailed),
    "Network.eventSourceMessageReceived" Streamed(network::EventSourceMessage),
    "Network.webSocketCreated" SocketCreated(network::WebSocketCreated),
    "Network.webSocketHandshakeResponseReceived" SocketOpened(Box<network::ResponseReceived>),
    "Network.webSocketFrameSent" SocketSent(network::WebSocketFrameEvent),
    "Network.webSocketFrameReceived" SocketReceived(network::WebSocketFrameEvent),
    "Network.webSocketClosed" SocketClosed(network::LoadingFinished),
}
