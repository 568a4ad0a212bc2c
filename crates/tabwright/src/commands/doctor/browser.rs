//! Checks the extension on disk, the browsers that are connected, and that a call reaches each of them.

use std::{fs, time::Instant};

use serde_json::json;
use tabwright_hub::{HubRecord, client::hub_status, secrets::HubSecret};
use tabwright_protocol::{ErrorCode, handshake::Pairing};

use super::Finding;
use crate::{browser::unpacked, context::Context, hub::Agent, platform};

const REWRITE_FIX: &str = "Run `tabwright extension`, then reload the extension in chrome://extensions.";

/// Checks the unpacked extension on disk. `check_profiles` checks the one that is running in each browser.
pub fn check_extension(context: &Context, hub: Option<&HubRecord>) -> Finding {
    let folder = unpacked::folder(&context.home);
    if !folder.exists() {
        return Finding::note(
            "The unpacked extension is not written.",
            "Run `tabwright setup`, unless yours is from a store.",
        );
    }
    let pairing = fs::read(folder.join(unpacked::PAIRING_FILE))
        .ok()
        .and_then(|json| serde_json::from_slice::<Pairing>(&json).ok());
    let secret = match HubSecret::Browser.read(&context.home) {
        Ok(secret) => secret,
        Err(error) => return Finding::failure(error, "Run `tabwright pair --reset`."),
    };
    match (pairing.filter(|pairing| pairing.secret.to_hex() == secret.to_hex()), hub) {
        _ if !unpacked::is_current(&context.home) => {
            Finding::failure(format!("The files in {} are not this version's.", folder.display()), REWRITE_FIX)
        }
        (None, _) => Finding::failure("It does not hold this home's secret.", REWRITE_FIX),
        (Some(pairing), Some(hub)) if !pairing.ports.contains(&hub.port) => {
            Finding::failure(format!("It looks for the hub on {:?}, not on {}.", pairing.ports, hub.port), REWRITE_FIX)
        }
        _ => Finding::Pass(folder.display().to_string()),
    }
}

/// Also returns the names of the connected profiles.
pub async fn check_profiles(context: &Context) -> (Vec<Finding>, Vec<String>) {
    let reply = Agent::new(context, "doctor", None).wait_for_browser().await;
    let status = match hub_status(&context.home).await {
        Ok(Some(status)) => status,
        Ok(None) => return (vec![Finding::failure("The hub has ended.", "Run `tabwright hub` to see why.")], vec![]),
        Err(error) => return (vec![Finding::failure(error, "Run `tabwright stop`, then try again.")], vec![]),
    };
    let mut findings = Vec::new();
    for profile in &status.work.profiles {
        let title = format!("{} ({})", profile.name, profile.browser);
        findings.push(match status.extension_versions.get(&profile.name) {
            Some(version) if *version == tabwright_hub::version() => {
                Finding::Pass(format!("{title}, extension {version}."))
            }
            Some(version) => Finding::failure(
                format!("{title} has extension {version}, but this program is {}.", tabwright_hub::version()),
                "Update whichever is older. For the unpacked extension, run `tabwright extension` and reload it.",
            ),
            None => Finding::note(format!("{title} has just disconnected."), "Open it again if agents should use it."),
        });
    }
    if status.extension_versions.is_empty() {
        findings.push(match reply.error {
            None | Some(ErrorCode::Paused | ErrorCode::NoBrowser | ErrorCode::BrowserReconnecting) => Finding::failure(
                "No browser is connected.",
                "Open the browser that has the extension; its popup says what is wrong. `tabwright setup` helps load it.",
            ),
            Some(_) => Finding::failure(reply.text, "Mend that, then try again."),
        });
    }
    if let Some(id) = platform::flatpak_browser().filter(|_| status.extension_versions.is_empty()) {
        let folder = unpacked::folder(&context.home);
        findings.push(Finding::note(
            format!("{id} is a Flatpak, which may be unable to read the extension's folder."),
            format!("Run `flatpak override --user --filesystem={}:ro {id}`, and restart it.", folder.display()),
        ));
    }
    (findings, status.extension_versions.into_keys().collect())
}

/// Opens a blank background tab, which needs no grant, reads it, and closes it.
pub async fn check_round_trip(context: &Context, profile: &str) -> Finding {
    let agent = Agent::new(context, "doctor", Some(profile));
    let started = Instant::now();
    let mut replies = vec![agent.call("tabs_create", json!({"url": "about:blank"})).await];
    if replies[0].error.is_none() {
        replies.push(agent.call("read_page", json!({})).await);
        replies.push(agent.call("tabs_close", json!({})).await);
    }
    match replies.into_iter().find(|reply| reply.error.is_some()) {
        None => {
            Finding::Pass(format!("{profile}: opened, read and closed a tab in {} ms.", started.elapsed().as_millis()))
        }
        Some(reply) => Finding::failure(
            format!("{profile}: {}", reply.text),
            "Open Tabwright's popup in that browser. If it shows nothing wrong, reload the extension.",
        ),
    }
}
