//! Alerts, confirms, prompts and "Leave site?".

use std::{fmt, sync::Arc};

use tabwright_protocol::{ErrorCode, extension::tabs::GetTab};
use url::Url;

use crate::{
    BrowserError, Fault, Gate, News, Page, Result, Tab,
    cdp::{
        Done,
        page::{HandleJavaScriptDialog, JavascriptDialogOpening},
    },
    text::quoted,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

#[derive(Debug, Clone)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    pub default_text: String,
    /// The site of the document that opened it.
    pub site: Option<Url>,
    /// Until a gate has admitted that site, the dialog is spoken of without its words.
    is_disclosed: bool,
}

impl Dialog {
    fn takes_planned(&self, gate: &dyn Gate, answer: &DialogAnswer) -> bool {
        let is_harmless = self.site.as_ref().is_some_and(|site| gate.may_accept_unasked(site, &self.message));
        self.check_answer(gate, answer).is_ok() && (*answer == DialogAnswer::Dismiss || is_harmless)
    }

    /// Dismissing only frees the page, so even a closed frame's dialog may be dismissed.
    fn check_answer(&self, gate: &dyn Gate, answer: &DialogAnswer) -> Result<()> {
        match answer {
            DialogAnswer::Accept(_) => gate.check_input(self.site.as_ref().ok_or(BrowserError::DocumentGone)?),
            DialogAnswer::Dismiss => Ok(()),
        }
    }
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            DialogKind::BeforeUnload => f.write_str("the \"Leave site?\" dialog"),
            kind if !self.is_disclosed => write!(f, "the {kind} dialog"),
            kind => write!(f, "the {kind} dialog {}", quoted(&self.message, 500)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DialogAnswer {
    /// With the text for a prompt; without one, the prompt's default stands.
    Accept(Option<String>),
    Dismiss,
}

#[derive(Debug, Clone)]
pub struct Answered {
    pub dialog: Dialog,
    pub accepted: bool,
}

impl fmt::Display for Answered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.accepted { "accepted" } else { "dismissed" }, self.dialog)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("No dialog is open in this tab. There is nothing to answer.")]
struct NoDialog;

impl Fault for NoDialog {
    fn code(&self) -> ErrorCode {
        ErrorCode::NotFound
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// We are answering it, or finding out whose it is. Commands wait for that.
    Ours,
    Agents,
    Persons,
}

#[derive(Default)]
pub(crate) struct Dialogs {
    open: Option<(Dialog, Turn)>,
    /// The running action's answer to a confirm or prompt, and the gate that says whom it may answer.
    pub planned: Option<(DialogAnswer, Arc<dyn Gate>)>,
}

impl Dialogs {
    pub fn unanswered(&self) -> Option<&Dialog> {
        self.open.as_ref().filter(|(_, turn)| *turn != Turn::Ours).map(|(dialog, _)| dialog)
    }

    pub fn closed(&mut self) {
        self.open = None;
    }
}

impl Tab {
    pub(crate) fn dialog_opened(self: &Arc<Self>, opening: JavascriptDialogOpening) {
        let dialog = Dialog {
            kind: opening.r#type.parse().unwrap_or(DialogKind::Confirm),
            message: opening.message,
            default_text: opening.default_prompt,
            site: self.live().frames.site_of(&opening.frame_id).or_else(|| Url::parse(&opening.url).ok()),
            is_disclosed: false,
        };
        let (acting, has_acted) = self.update(|live| {
            live.dialogs.open = Some((dialog, Turn::Ours));
            (live.causes.is_recent(), live.causes.has_acted())
        });
        if acting || !has_acted {
            return self.decide_dialog(acting);
        }
        // Long after an action, a dialog is still the agent's doing if the person is not in the tab to have caused it.
        let tab = self.clone();
        tokio::spawn(async move {
            let info = tab.ask_extension(&GetTab { tab_id: tab.id() }).await;
            tab.decide_dialog(info.is_ok_and(|info| info.is_some_and(|info| !info.active)));
        });
    }

    fn decide_dialog(self: &Arc<Self>, caused_by_agent: bool) {
        let answer = self.update(|live| {
            let (dialog, turn) = live.dialogs.open.as_mut()?;
            let answer = match dialog.kind {
                _ if !caused_by_agent => None,
                DialogKind::Alert => Some(DialogAnswer::Accept(None)),
                DialogKind::BeforeUnload => {
                    Some(live.dialogs.planned.clone().map_or(DialogAnswer::Dismiss, |(answer, _)| answer))
                }
                // One answer covers one question: a second "Are you really sure?" goes back to the agent.
                DialogKind::Confirm | DialogKind::Prompt => {
                    let planned = live.dialogs.planned.take_if(|(answer, gate)| dialog.takes_planned(&**gate, answer));
                    planned.map(|(answer, _)| answer)
                }
            };
            if answer.is_none() {
                *turn = if caused_by_agent { Turn::Agents } else { Turn::Persons };
            }
            answer
        });
        if let Some(Ok((answered, _))) = answer.map(|answer| self.answer_dialog(answer)) {
            self.report(News::DialogAnswered(answered));
        }
    }

    /// Sends the answer at once.
    fn answer_dialog(&self, answer: DialogAnswer) -> Result<(Answered, impl Future<Output = Result<Done>> + use<>)> {
        let dialog = self.update(|live| {
            let (dialog, turn) = live.dialogs.open.as_mut()?;
            *turn = Turn::Ours;
            Some(dialog.clone())
        });
        let dialog = dialog.ok_or(NoDialog)?;
        let (accept, prompt_text) = match answer {
            DialogAnswer::Accept(text) => (true, text.or_else(|| Some(dialog.default_text.clone()))),
            DialogAnswer::Dismiss => (false, None),
        };
        let sent = self.send_unguarded(&None, &HandleJavaScriptDialog { accept, prompt_text });
        Ok((Answered { dialog, accepted: accept }, sent))
    }

    pub(crate) async fn dismiss_abandoned_dialog(&self) {
        let abandoned = matches!(self.live().dialogs.open, Some((_, Turn::Agents)));
        if abandoned && let Ok((_, sent)) = self.answer_dialog(DialogAnswer::Dismiss) {
            drop(sent.await);
        }
    }
}

impl Page {
    /// The dialog that waits for an answer.
    pub fn dialog(&self) -> Option<Dialog> {
        let dialog = self.tab().live().dialogs.unanswered().cloned();
        dialog.map(|dialog| self.disclose(dialog))
    }

    /// The dialog with its words if the gate admits its site, and otherwise with none.
    pub fn disclose(&self, dialog: Dialog) -> Dialog {
        match self.admits_site(&dialog.site) {
            true => Dialog { is_disclosed: true, ..dialog },
            false => Dialog { message: String::new(), default_text: String::new(), is_disclosed: false, ..dialog },
        }
    }

    pub async fn answer_dialog(&self, answer: DialogAnswer) -> Result<Answered> {
        self.check(&self.top()?)?;
        self.dialog().ok_or(NoDialog)?.check_answer(self.gate(), &answer)?;
        let (answered, sent) = self.tab().answer_dialog(answer)?;
        sent.await.map(|_| Answered { dialog: self.disclose(answered.dialog), ..answered })
    }
}
