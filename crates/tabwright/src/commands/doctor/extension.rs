use std::fs;

use tabwright_hub::{HubRecord, keys::Key};
use tabwright_protocol::handshake::Pairing;

use super::Finding;
use crate::{Context, browser::unpacked};

const REWRITE: &str = "Run `tabwright extension`, then reload the extension in chrome://extensions.";

/// The unpacked folder on disk. What is running in each browser is `profiles`' to check.
pub fn check(context: &Context, hub: Option<&HubRecord>) -> Finding {
    let folder = unpacked::folder(&context.home);
    if !folder.exists() {
        return Finding::note(
            "The unpacked extension is not written.",
            "Run `tabwright setup`, unless yours is from a store.",
        );
    }
    let pairing =
        fs::read(folder.join("pairing.json")).ok().and_then(|json| serde_json::from_slice::<Pairing>(&json).ok());
    let secret = match Key::Browser.read(&context.home) {
        Ok(secret) => secret,
        Err(error) => return Finding::failure(error, "Run `tabwright pair --reset`."),
    };
    match (pairing.filter(|pairing| pairing.secret.to_hex() == secret.to_hex()), hub) {
        _ if !unpacked::is_current(&context.home) => {
            Finding::failure(format!("The files in {} are not this version's.", folder.display()), REWRITE)
        }
        (None, _) => Finding::failure("It does not hold this home's secret.", REWRITE),
        (Some(pairing), Some(hub)) if !pairing.ports.contains(&hub.port) => {
            Finding::failure(format!("It looks for the hub on {:?}, not on {}.", pairing.ports, hub.port), REWRITE)
        }
        _ => Finding::Fine(folder.display().to_string()),
    }
}
