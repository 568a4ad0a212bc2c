use std::{process::Stdio, time::Duration};

use anyhow::{Context as _, ensure};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{ChildStdin, ChildStdout},
    time::{Instant, sleep},
};

use crate::context::Context;

/// A minimal MCP client. It starts the server as any other client would, and prints each call and its reply.
pub struct Client {
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    last_id: u32,
    pause: Duration,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolReply {
    content: Vec<Text>,
    is_error: bool,
}

#[derive(Deserialize)]
struct Text {
    text: String,
}

impl Client {
    pub async fn start(context: &Context, pause: Duration) -> anyhow::Result<Self> {
        let server = context.command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = server.stdin.zip(server.stdout).context("the server has no pipes")?;
        let mut client = Self { input, output: BufReader::new(output).lines(), last_id: 0, pause };
        let identity = json!({"name": "Demo", "version": tabwright_protocol::VERSION});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": identity});
        client.request::<IgnoredAny>("initialize", hello).await?;
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await?;
        Ok(client)
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> anyhow::Result<()> {
        println!("\n→ {tool} {arguments}");
        let started = Instant::now();
        let reply: ToolReply = self.request("tools/call", json!({"name": tool, "arguments": arguments})).await?;
        println!("← {} ms", started.elapsed().as_millis());
        reply.content.iter().flat_map(|part| part.text.lines()).for_each(|line| println!("  {line}"));
        ensure!(!reply.is_error, "{tool} failed");
        sleep(self.pause).await;
        Ok(())
    }

    async fn request<Reply: DeserializeOwned>(&mut self, method: &str, params: Value) -> anyhow::Result<Reply> {
        #[derive(Deserialize)]
        struct Response<Reply> {
            result: Reply,
        }
        self.last_id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})).await?;
        let line = self.output.next_line().await?.context("the server ended")?;
        Ok(serde_json::from_str::<Response<Reply>>(&line).with_context(|| format!("the server said {line}"))?.result)
    }

    async fn send(&mut self, message: Value) -> std::io::Result<()> {
        self.input.write_all(format!("{message}\n").as_bytes()).await
    }
}
