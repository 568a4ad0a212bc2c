//! The checks around an agent's own script. A script bypasses the checks on input, so it needs its own.

use futures_util::future::join_all;
use tabwright_browser::{Document, Result};
use tabwright_policy::Site;
use tabwright_protocol::page::secrets::{ListButtons, Reservation};

use super::input_policy::CallInputPolicy;
use crate::{
    access::{Refusal, confirmations},
    secrets::{reserve, same_site_documents},
};

pub(super) async fn check_before(policy: &CallInputPolicy, document: &Document, script: &str) -> Result<()> {
    let CallInputPolicy { page, gate, .. } = policy;
    check_reachable_frames(policy, document)?;
    if !reserve(page, document, Reservation::Scripts).await? {
        return Err(Refusal::ScriptNearSecret.into());
    }
    let scan = policy.secrets.scan(page, policy.tab.id);
    join_all(same_site_documents(page, document).iter().map(|other| scan.scan_document(other, true))).await;
    if !confirmations::script_may_press(gate, &document.site, script) {
        return Ok(());
    }
    let buttons = page.call(document, &ListButtons {}).await?;
    policy.confirm(&document.site, confirmations::for_script(gate, &buttons)).await
}

/// Fails if the script could reach a frame that the agent may not act on.
pub(super) fn check_reachable_frames(policy: &CallInputPolicy, document: &Document) -> Result<()> {
    let is_refused =
        |other: &Document| other.id != document.id && policy.gate.check_may_act(other.site.as_str()).is_err();
    let refused = same_site_documents(&policy.page, document).into_iter().find(is_refused);
    match refused.and_then(|refused| Site::of_url(refused.site.as_str())) {
        Some(site) => Err(Refusal::ScriptNearClosedFrame(site).into()),
        None => Ok(()),
    }
}
