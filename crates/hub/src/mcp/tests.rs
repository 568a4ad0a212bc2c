//! Tests the adapter with minimal clients for both the older and the newer version of MCP.

use async_trait::async_trait;
use serde_json::{Value, json};
use tabwright_protocol::{
    ErrorCode,
    agent::{Image, Progress, ToolCall, ToolResult, ToolSet},
};
use tabwright_tools::{Caller, REGISTRY};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines, duplex},
    sync::mpsc,
};

use super::{Adapter, Backend};

const MCP_VERSIONS: [&str; 2] = ["2025-06-18", "2026-07-28"];

/// Echoes each call. `stall` reports progress, and then waits to be cancelled and signals that it was.
struct Echo {
    cancellations: mpsc::Sender<()>,
}

#[async_trait]
impl Backend for Echo {
    async fn call(&self, client: &super::ClientInfo<'_>, call: ToolCall, caller: Caller) -> ToolResult {
        if call.tool == "stall" {
            for done in [1, 1, 2] {
                (caller.progress)(Progress { done, total: Some(3), message: format!("page {done}") });
            }
            caller.cancel.cancelled().await;
            self.cancellations.send(()).await.unwrap();
        }
        ToolResult {
            text: format!("{} {} {}", client.name, call.tool, Value::Object(call.arguments)),
            images: vec![Image { mime_type: "image/png".into(), base64: "AAAA".into() }],
            error: (call.tool == "fail").then_some(ErrorCode::NotFound),
            acted: false,
            job: None,
        }
    }
}

struct Client {
    mcp_version: &'static str,
    input: DuplexStream,
    output: Lines<BufReader<DuplexStream>>,
    cancellations: mpsc::Receiver<()>,
}

impl Client {
    async fn start(mcp_version: &'static str) -> Self {
        let ((input, their_input), (their_output, output)) = (duplex(1 << 16), duplex(1 << 16));
        let (cancelled, cancellations) = mpsc::channel(1);
        let adapter = Adapter::new(ToolSet::All, Echo { cancellations: cancelled });
        tokio::spawn(adapter.serve_lines(their_input, their_output));
        let mut client = Self { mcp_version, input, output: BufReader::new(output).lines(), cancellations };
        if mcp_version == MCP_VERSIONS[0] {
            let hello = json!({"protocolVersion": mcp_version, "capabilities": {}, "clientInfo": Self::info()});
            let welcome = client.request("initialize", hello).await;
            assert_eq!(welcome["protocolVersion"], mcp_version);
            assert_eq!(welcome["serverInfo"]["name"], "tabwright");
            client.send(json!({"method": "notifications/initialized"})).await;
        } else {
            let offer = client.request("server/discover", json!({})).await;
            assert!(offer["supportedVersions"].as_array().unwrap().contains(&json!(mcp_version)));
        }
        client
    }

    fn info() -> Value {
        json!({"name": "editor", "version": "1"})
    }

    async fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        if self.mcp_version == MCP_VERSIONS[1] && message.get("id").is_some() {
            let meta = &mut message["params"]["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = json!(self.mcp_version);
            meta["io.modelcontextprotocol/clientInfo"] = Self::info();
            meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        self.input.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn next(&mut self) -> Value {
        serde_json::from_str(&self.output.next_line().await.unwrap().unwrap()).unwrap()
    }

    async fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": method, "method": method, "params": params})).await;
        self.next().await["result"].take()
    }

    async fn stall(&mut self) {
        let params = json!({"name": "stall", "_meta": {"progressToken": "p"}});
        self.send(json!({"id": 7, "method": "tools/call", "params": params})).await;
        for done in [1.0, 2.0] {
            let report = self.next().await["params"].take();
            assert_eq!((&report["progressToken"], report["progress"].as_f64()), (&json!("p"), Some(done)));
        }
    }
}

#[tokio::test]
async fn lists_and_calls_tools() {
    for mcp_version in MCP_VERSIONS {
        let mut client = Client::start(mcp_version).await;
        let listed = client.request("tools/list", json!({})).await;
        let names: Vec<_> = listed["tools"].as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
        assert_eq!(names, REGISTRY.in_set(ToolSet::All).map(|spec| spec.name).collect::<Vec<_>>());

        let reply = client.request("tools/call", json!({"name": "find", "arguments": {"query": "x"}})).await;
        let text = json!({"type": "text", "text": r#"editor find {"query":"x"}"#});
        assert_eq!(reply["content"], json!([text, {"type": "image", "data": "AAAA", "mimeType": "image/png"}]));
        assert_eq!((&reply["isError"], reply.get("structuredContent")), (&json!(false), None));
        assert_eq!(client.request("tools/call", json!({"name": "fail"})).await["isError"], true);
    }
}

#[tokio::test]
async fn passes_on_progress_and_cancellation() {
    for mcp_version in MCP_VERSIONS {
        let mut client = Client::start(mcp_version).await;
        client.stall().await;
        client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 7}})).await;
        assert_eq!(client.cancellations.recv().await, Some(()));
    }
}

#[tokio::test]
async fn cancels_the_calls_of_a_client_that_has_gone() {
    let mut client = Client::start(MCP_VERSIONS[0]).await;
    client.stall().await;
    drop(client.input);
    assert_eq!(client.cancellations.recv().await, Some(()));
}

#[tokio::test]
async fn survives_a_line_that_is_not_json() {
    let mut client = Client::start(MCP_VERSIONS[0]).await;
    client.input.write_all(b"{oops\n").await.unwrap();
    client.send(json!({"id": 1, "method": "ping"})).await;
    while client.next().await["id"] != 1 {}
}
