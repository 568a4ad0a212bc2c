//! The MCP server on standard input and output.

use std::process::ExitCode;

use tabwright_hub::{
    client::{HubBackend, HubClient},
    mcp::Adapter,
};
use tabwright_protocol::agent::{AgentIdentity, AgentLifetime, ToolSet};

use crate::{context::Context, hub};

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "server")]
pub struct Args {
    /// Which tools to offer: all, core (reading and driving pages) or tabs (no page content)
    #[arg(long, default_value_t, value_name = "SET")]
    tools: ToolSet,
    /// The only browser profile that the agent may use
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The name that you see on the agent's tabs [default: its MCP client's]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

pub async fn run(Args { tools, profile, agent }: Args, context: Context) -> anyhow::Result<ExitCode> {
    let backend = HubBackend::new(move |client: &str| {
        let identity = AgentIdentity { tools, ..hub::identity(agent.as_deref().unwrap_or(client), profile.as_deref()) };
        HubClient::new(hub::finder(&context), identity, AgentLifetime::WhileConnected)
    });
    Adapter::new(tools, backend).serve_lines(tokio::io::stdin(), tokio::io::stdout()).await?;
    Ok(ExitCode::SUCCESS)
}
