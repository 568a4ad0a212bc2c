use std::net::{Ipv4Addr, TcpListener};

use tabwright_hub::running_hub;

use super::Finding;
use crate::Context;

pub fn check(context: &Context) -> Finding {
    // A mistake in the settings has a check of its own.
    let chosen = context.chosen_ports().unwrap_or_default();
    let wanted = chosen.unwrap_or_default();
    if let Ok(Some(hub)) = running_hub(&context.home) {
        return match chosen {
            Some(wanted) if !wanted.range().contains(&hub.port) => Finding::failure(
                format!("The hub is on port {}, but {wanted} is set.", hub.port),
                "Use one port in every client, then run `tabwright stop`.",
            ),
            _ => Finding::Fine(format!("The hub has {}.", hub.port)),
        };
    }
    match wanted.range().find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()) {
        Some(port) => Finding::Fine(format!("{port} is free for the hub.")),
        None => Finding::failure(
            format!("Another program holds port {wanted}."),
            "Set another `port` in config.toml or TABWRIGHT_PORT, then run `tabwright extension`.",
        ),
    }
}
