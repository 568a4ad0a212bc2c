use std::process::ExitCode;

use tabwright_hub::server::{Options, Server};

use crate::{browser::unpacked, context::Context, hub, platform};

/// Runs the hub in the foreground
///
/// You rarely need this: the first agent starts a hub, which ends after ten minutes with no agent and no browser.
#[derive(clap::Args)]
pub struct Args {
    /// Report the start on standard output, to the agent that is waiting for it
    #[arg(long, hide = true)]
    background: bool,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_ansi(false).with_target(false).init();
    std::env::set_current_dir(context.home.path())?;
    let bound = async { anyhow::Ok(Server::bind(context.home.clone(), Options::new(context.ports()?)).await?) }.await;
    if args.background {
        hub::report_start(&bound);
    }
    let server = bound?;
    if let Err(error) = unpacked::upgrade(&context.home) {
        tracing::warn!("cannot upgrade the unpacked extension: {error}");
    }
    tracing::info!("Tabwright {} is listening on {}", tabwright_protocol::VERSION, server.address());
    server.run(platform::shutdown_signal()).await?;
    Ok(ExitCode::SUCCESS)
}
