use tabwright_hub::link::hub_status;
use tabwright_protocol::ErrorCode;

use super::Finding;
use crate::{Context, hub::agent::Probe};

/// Also gives the names of the connected profiles.
pub async fn check(context: &Context) -> (Vec<Finding>, Vec<String>) {
    let reply = Probe::new(context, "doctor", None).wait_for_browser().await;
    let status = match hub_status(&context.home).await {
        Ok(Some(status)) => status,
        Ok(None) => return (vec![Finding::failure("The hub has ended.", "Run `tabwright hub` to see why.")], vec![]),
        Err(fault) => return (vec![Finding::failure(fault, "Run `tabwright stop`, then try again.")], vec![]),
    };
    let mut findings = Vec::new();
    for profile in &status.work.profiles {
        let title = format!("{} ({})", profile.name, profile.browser);
        findings.push(match status.extension_versions.get(&profile.name) {
            Some(version) if *version == tabwright_hub::version() => {
                Finding::Fine(format!("{title}, extension {version}."))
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
    (findings, status.extension_versions.into_keys().collect())
}
