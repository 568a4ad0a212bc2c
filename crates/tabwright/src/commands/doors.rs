use std::process::ExitCode;

use anyhow::ensure;
use clap::Subcommand;
use tabwright_hub::secrets::HubSecret;
use tabwright_store::{ConfigFile, ExtensionId};
use url::Url;

use crate::{context::Context, hub};

/// Opens and closes the other ways for agents to connect
///
/// With no subcommand, shows which are open.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Opens a door, and starts the hub
    #[command(subcommand)]
    Open(DoorToOpen),
    /// Closes a door at once
    #[command(subcommand)]
    Close(DoorToClose),
}

#[derive(Subcommand)]
enum DoorToOpen {
    /// MCP over Streamable HTTP on loopback. Prints its URL and token
    Http,
    /// Has the hub dial an MCP Center, which starts with no site granted
    McpCenter {
        /// Such as ws://localhost:3000/ws/tabwright
        url: Url,
        /// Also store each screenshot on the Center's machine
        #[arg(long)]
        upload_screenshots: bool,
    },
    /// Lets another extension call, which starts with no site granted
    Extension {
        /// As chrome://extensions shows it
        id: ExtensionId,
    },
}

#[derive(Subcommand)]
enum DoorToClose {
    /// MCP over Streamable HTTP
    Http,
    /// MCP Center, whose site grants are forgotten
    McpCenter,
    /// Another extension, whose site grants are forgotten
    Extension { id: ExtensionId },
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let config = ConfigFile::new(&context.home);
    match args.action {
        None => list(&config)?,
        Some(Action::Open(door)) => open(door, &config, &context).await?,
        Some(Action::Close(door)) => {
            let was_open = match door {
                DoorToClose::Http => config.unset(&[], "http")?,
                DoorToClose::McpCenter => config.unset(&[], "mcp_center")?,
                DoorToClose::Extension { id } => config.unset(&["extensions"], id.as_str())?,
            };
            println!("{}", if was_open { "Closed." } else { "That door was not open." });
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn open(door: DoorToOpen, config: &ConfigFile, context: &Context) -> anyhow::Result<()> {
    let hub = hub::finder(context).find_or_start().await?;
    match door {
        DoorToOpen::Http => {
            config.set(&["http"], "enabled", true)?;
            println!("URL:    http://127.0.0.1:{}/mcp", hub.port);
            println!("Header: Authorization: Bearer {}", HubSecret::Http.read(&context.home)?.to_hex());
        }
        DoorToOpen::McpCenter { url, upload_screenshots } => {
            ensure!(url.scheme() == "ws", "the Center's address must start with ws://");
            // The site grants and the upload token of one Center must not carry over to another.
            if config.current()?.mcp_center.url.as_ref().is_some_and(|before| before.origin() != url.origin()) {
                config.unset(&[], "mcp_center")?;
            }
            config.set(&["mcp_center"], "upload_screenshots", upload_screenshots)?;
            config.set(&["mcp_center"], "url", url.as_str())?;
            println!("The hub will dial {url}. Anyone who can reach that Center can use the sites that you grant it.");
        }
        DoorToOpen::Extension { id } => {
            config.allow_extension(&id)?;
            println!("Extension {id} may now call. You will be asked about each site that it wants.");
        }
    }
    Ok(())
}

fn list(config: &ConfigFile) -> anyhow::Result<()> {
    let config = config.current()?;
    let extensions: Vec<_> = config.extensions.keys().map(ExtensionId::as_str).collect();
    println!("http        {}", if config.http.enabled { "open" } else { "closed" });
    println!("mcp-center  {}", config.mcp_center.url.as_ref().map_or("closed", Url::as_str));
    println!("extension   {}", if extensions.is_empty() { "closed".into() } else { extensions.join(", ") });
    Ok(())
}
