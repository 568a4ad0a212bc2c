//! Decides who answers a dialog that has opened: the hub, the agent or the person.

use std::sync::Arc;

use tabwright_protocol::{ErrorCode, extension::tabs::GetTab};
use tokio::time::Instant;
use url::Url;

use super::{Tab, event_queue::TabEvent};
use crate::{
    cdp::{
        Done,
        page::{HandleJavaScriptDialog, JavascriptDialogOpening},
    },
    dialog::{AnsweredDialog, Dialog, DialogAnswer, DialogKind},
    error::{BrowserError, Fault, Result},
    gate::Gate,
};

/// Whether an answer that was given before the dialog opened may be used for it.
fn may_use_planned(dialog: &Dialog, gate: &dyn Gate, answer: &DialogAnswer) -> bool {
    let is_harmless = dialog.site.as_ref().is_some_and(|site| gate.may_auto_accept(site, &dialog.message));
    check_answer(dialog, gate, answer).is_ok() && (*answer == DialogAnswer::Dismiss || is_harmless)
}

/// Dismissing only unblocks the page, so it is allowed even for a frame that the gate refuses.
pub(crate) fn check_answer(dialog: &Dialog, gate: &dyn Gate, answer: &DialogAnswer) -> Result<()> {
    match answer {
        DialogAnswer::Accept(_) => gate.check_input(dialog.site.as_ref().ok_or(BrowserError::DocumentGone)?),
        DialogAnswer::Dismiss => Ok(()),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("No dialog is open in this tab. There is nothing to answer.")]
pub(crate) struct NoDialog;

impl Fault for NoDialog {
    fn code(&self) -> ErrorCode {
        ErrorCode::NotFound
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Responder {
    /// We are answering it, or finding out whose it is. Commands wait for that.
    Hub,
    Agent,
    Person,
}

#[derive(Default)]
pub(crate) struct Dialogs {
    open: Option<(Dialog, Responder)>,
    /// The running action's answer to a confirm or prompt, and the gate that says whom it may answer.
    pub planned: Option<(DialogAnswer, Arc<dyn Gate>)>,
}

impl Dialogs {
    pub fn unanswered(&self) -> Option<&Dialog> {
        self.open.as_ref().filter(|(_, responder)| *responder != Responder::Hub).map(|(dialog, _)| dialog)
    }

    pub fn closed(&mut self) {
        self.open = None;
    }
}

pub(super) fn on_opened(tab: &Arc<Tab>, opening: JavascriptDialogOpening) {
    let dialog = Dialog {
        kind: opening.r#type.parse().unwrap_or(DialogKind::Confirm),
        message: opening.message,
        default_text: opening.default_prompt,
        site: tab.state().frames.site_of(&opening.frame_id).or_else(|| Url::parse(&opening.url).ok()),
        is_disclosed: false,
    };
    let (acting, has_acted) = tab.update(|state| {
        state.dialogs.open = Some((dialog, Responder::Hub));
        (state.causes.is_recent(Instant::now()), state.causes.has_acted())
    });
    if acting || !has_acted {
        return decide(tab, acting);
    }
    // Long after an action, a dialog is still the agent's doing if the person is not in the tab to have caused it.
    let tab = tab.clone();
    tokio::spawn(async move {
        let info = tab.call_extension(&GetTab { tab_id: tab.id() }).await;
        decide(&tab, info.is_ok_and(|info| info.is_some_and(|info| !info.active)));
    });
}

fn decide(tab: &Arc<Tab>, caused_by_agent: bool) {
    let answer = tab.update(|state| {
        let (dialog, responder) = state.dialogs.open.as_mut()?;
        let answer = match dialog.kind {
            _ if !caused_by_agent => None,
            DialogKind::Alert => Some(DialogAnswer::Accept(None)),
            DialogKind::BeforeUnload => {
                Some(state.dialogs.planned.clone().map_or(DialogAnswer::Dismiss, |(answer, _)| answer))
            }
            // One answer covers one question: a second "Are you really sure?" goes back to the agent.
            DialogKind::Confirm | DialogKind::Prompt => {
                let planned = state.dialogs.planned.take_if(|(answer, gate)| may_use_planned(dialog, &**gate, answer));
                planned.map(|(answer, _)| answer)
            }
        };
        if answer.is_none() {
            *responder = if caused_by_agent { Responder::Agent } else { Responder::Person };
        }
        answer
    });
    if let Some(Ok((answered, _))) = answer.map(|answer| send_dialog_answer(tab, answer)) {
        tab.report(TabEvent::DialogAnswered(answered));
    }
}

/// Sends the answer at once.
pub(crate) fn send_dialog_answer(
    tab: &Tab,
    answer: DialogAnswer,
) -> Result<(AnsweredDialog, impl Future<Output = Result<Done>> + use<>)> {
    let dialog = tab.update(|state| {
        let (dialog, responder) = state.dialogs.open.as_mut()?;
        *responder = Responder::Hub;
        Some(dialog.clone())
    });
    let dialog = dialog.ok_or(NoDialog)?;
    let (accept, prompt_text) = match answer {
        DialogAnswer::Accept(text) => (true, text.or_else(|| Some(dialog.default_text.clone()))),
        DialogAnswer::Dismiss => (false, None),
    };
    let sent = tab.send_unchecked(&None, &HandleJavaScriptDialog { accept, prompt_text });
    Ok((AnsweredDialog { dialog, accepted: accept }, sent))
}

pub(super) async fn dismiss_if_abandoned(tab: &Tab) {
    let abandoned = matches!(tab.state().dialogs.open, Some((_, Responder::Agent)));
    if abandoned && let Ok((_, sent)) = send_dialog_answer(tab, DialogAnswer::Dismiss) {
        drop(sent.await);
    }
}
