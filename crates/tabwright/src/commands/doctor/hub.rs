use std::cmp::Ordering;

use tabwright_hub::HubRecord;

use super::Finding;
use crate::Context;

/// Starts the hub if none runs, as an agent would.
pub async fn check(context: &Context) -> (Finding, Option<HubRecord>) {
    let hub = match context.hub_finder().find_or_start().await {
        Ok(hub) => hub,
        Err(fault) => {
            let log = context.home.path().join("hub.log");
            return (Finding::failure(fault, format!("Mend any failure above. {} may say more.", log.display())), None);
        }
    };
    let own = tabwright_hub::version();
    let skew = format!("The hub is version {}, but this program is {own}.", hub.version);
    let finding = match hub.version.cmp(&own) {
        Ordering::Equal => Finding::Fine(format!("Version {own}, process {}.", hub.pid)),
        Ordering::Less => Finding::failure(skew, "Run `tabwright stop`, and restart your MCP clients."),
        Ordering::Greater => Finding::failure(skew, format!("Update or remove {}.", context.program.display())),
    };
    (finding, Some(hub))
}
