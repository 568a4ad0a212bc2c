//! Checks the hub: its port, its process and version, and whether agents are paused.

use std::{
    cmp::Ordering,
    net::{Ipv4Addr, TcpListener},
};

use tabwright_hub::{HubRecord, client::hub_status, running_hub};

use super::Finding;
use crate::{context::Context, hub};

pub fn check_port(context: &Context) -> Finding {
    // An invalid config.toml is reported by `check_config`.
    let chosen = context.configured_ports().unwrap_or_default();
    let wanted = chosen.unwrap_or_default();
    if let Ok(Some(hub)) = running_hub(&context.home) {
        return match chosen {
            Some(wanted) if !wanted.range().contains(&hub.port) => Finding::failure(
                format!("The hub is on port {}, but {wanted} is set.", hub.port),
                "Use one port in every client, then run `tabwright stop`.",
            ),
            _ => Finding::Pass(format!("The hub has {}.", hub.port)),
        };
    }
    match wanted.range().find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()) {
        Some(port) => Finding::Pass(format!("{port} is free for the hub.")),
        None => Finding::failure(
            format!("Another program holds port {wanted}."),
            "Set another `port` in config.toml or TABWRIGHT_PORT, then run `tabwright extension`.",
        ),
    }
}

/// Starts the hub if none is running, as an agent would.
pub async fn check_process(context: &Context) -> (Finding, Option<HubRecord>) {
    let hub = match hub::finder(context).find_or_start().await {
        Ok(hub) => hub,
        Err(error) => {
            let log = context.home.path().join("hub.log");
            return (Finding::failure(error, format!("Mend any failure above. {} may say more.", log.display())), None);
        }
    };
    let own = tabwright_hub::version();
    let mismatch = format!("The hub is version {}, but this program is {own}.", hub.version);
    let finding = match hub.version.cmp(&own) {
        Ordering::Equal => Finding::Pass(format!("Version {own}, process {}.", hub.pid)),
        Ordering::Less => Finding::failure(mismatch, "Run `tabwright stop`, and restart your MCP clients."),
        Ordering::Greater => Finding::failure(mismatch, format!("Update or remove {}.", context.program.display())),
    };
    (finding, Some(hub))
}

/// Returns a finding only if agents are paused.
pub async fn check_pause(context: &Context) -> Option<Finding> {
    let status = hub_status(&context.home).await.ok()??;
    status.work.paused.then(|| {
        Finding::failure(
            "Agents are paused, by the switch or by Cancel on Chrome's debugging bar.",
            "Press Resume in the extension's popup.",
        )
    })
}
