//! The MCP server on standard input and output.

use std::process::ExitCode;

use clap::error::ErrorKind;
use tabwright_hub::{
    client::{HubBackend, HubClient},
    mcp::Adapter,
};
use tabwright_policy::SitePattern;
use tabwright_protocol::agent::{AgentIdentity, AgentLifetime, CommandLineGrants, SEPARATE_PROFILE, ToolSet};

use crate::{
    browser::on_demand::{Launching, Window},
    context::Context,
    hub,
};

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
    /// Work in a separate browser profile, which opens when it is needed [default: headed, if there is a display]
    #[arg(long, value_name = "WINDOW", num_args = 0..=1, default_missing_value = "headed", conflicts_with = "profile")]
    launch: Option<Window>,
    /// Let the agent use these sites in that profile without asking. '*' is any site that is not sensitive
    #[arg(long, value_name = "SITE", value_delimiter = ',', requires = "launch")]
    allow: Vec<SitePattern>,
    /// On those sites, do not ask before paying, deleting for good or giving access
    #[arg(long, requires = "allow")]
    unattended: bool,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let Args { tools, profile, agent, launch, allow, unattended } = args;
    // MCP clients' deny rules match the word after the program's name.
    let is_launch_first =
        std::env::args_os().nth(1).is_some_and(|word| word.as_encoded_bytes().starts_with(b"--launch"));
    if !allow.is_empty() && !is_launch_first {
        clap::Error::raw(ErrorKind::ArgumentConflict, "with --allow, --launch must be the first option\n").exit();
    }
    let profile = launch.map(|_| SEPARATE_PROFILE.to_owned()).or(profile);
    let grants = CommandLineGrants { sites: allow.iter().map(ToString::to_string).collect(), unattended };
    let for_clients = context.clone();
    let backend = HubBackend::new(move |client: &str| {
        let identity = hub::identity(agent.as_deref().unwrap_or(client), profile.as_deref());
        let identity = AgentIdentity { tools, grants: grants.clone(), ..identity };
        HubClient::new(hub::finder(&for_clients), identity, AgentLifetime::WhileConnected)
    });
    let adapter = match launch {
        Some(window) => Adapter::new(tools, Launching::new(backend, context, window)),
        None => Adapter::new(tools, backend),
    };
    adapter.serve_lines(tokio::io::stdin(), tokio::io::stdout()).await?;
    Ok(ExitCode::SUCCESS)
}
