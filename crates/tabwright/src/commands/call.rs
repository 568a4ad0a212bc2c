use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
    sync::Arc,
};

use anyhow::Context as _;
use base64::prelude::*;
use tabwright_hub::client::HubClient;
use tabwright_protocol::agent::{AgentIdentity, AgentLifetime, Image, Progress, ToolCall};
use tabwright_store::Home;
use tabwright_tools::Caller;

use crate::{context::Context, hub, terminal::print_lines};

/// Makes one tool call from a shell
///
/// Prints the reply, and exits with 1 if it is a failure. Images are saved in the home's outputs folder.
#[derive(clap::Args)]
pub struct Args {
    /// The tool's name, such as navigate
    tool: String,
    /// Its arguments as a JSON object, or - to read them from standard input
    #[arg(default_value = "{}", value_name = "JSON")]
    arguments: String,
    /// Calls under one name are one agent, which lives until `done` or ten idle minutes
    #[arg(long, default_value = "shell", value_name = "NAME")]
    agent: String,
    /// The only browser profile that the agent may use
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let json = if args.arguments == "-" { io::read_to_string(io::stdin())? } else { args.arguments };
    let arguments = serde_json::from_str(&json)
        .context(r#"the arguments must be one JSON object, such as '{"url": "https://example.com"}'"#)?;
    let lifetime = AgentLifetime::after(&args.tool);
    // Calls with the same id share one agent. The id includes the profile, so that a call limited to one profile
    // cannot join an agent that has no such limit.
    let id = format!("shell {:?} {}", args.profile.as_deref().unwrap_or_default(), args.agent);
    let identity = AgentIdentity { id, ..hub::identity(&args.agent, args.profile.as_deref()) };

    let client = HubClient::new(hub::finder(&context), identity, lifetime);
    let caller = Caller { progress: Arc::new(show_progress), ..Caller::default() };
    let result = client.call(ToolCall { tool: args.tool, arguments }, caller).await;

    let mut text = result.text;
    for image in &result.images {
        text += &format!("\nimage: {}", save_image(&context.home, image)?.display());
    }
    print_lines([text])?;
    Ok(super::exit_code(result.error.is_none()))
}

fn show_progress(progress: Progress) {
    if io::stderr().is_terminal() {
        eprintln!("{}", progress.message);
    }
}

fn save_image(home: &Home, image: &Image) -> anyhow::Result<std::path::PathBuf> {
    let extension = image.mime_type.replace("image/", ".");
    let mut file = tempfile::Builder::new().prefix("image-").suffix(&extension).tempfile_in(home.outputs()?)?;
    file.write_all(&BASE64_STANDARD.decode(&image.base64)?)?;
    Ok(file.keep()?.1)
}
