use tabwright_hub::link::hub_status;

use super::Finding;
use crate::Context;

/// `None` while agents may work.
pub async fn check(context: &Context) -> Option<Finding> {
    let status = hub_status(&context.home).await.ok()??;
    status.work.paused.then(|| {
        Finding::failure(
            "Agents are paused, by the switch or by Cancel on Chrome's debugging bar.",
            "Press Resume in the extension's popup.",
        )
    })
}
