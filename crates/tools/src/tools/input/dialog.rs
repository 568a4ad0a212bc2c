use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Fault, Result,
    dialog::{DialogAnswer, DialogKind},
    text::quoted,
};
use tabwright_protocol::{ErrorCode, agent::ToolSet};
use tabwright_state::Effect;

use crate::{
    action::IfUnchanged,
    arguments::{Shared, bad_combination},
    dispatch::{Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext, argument_words},
    response::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct Dialog {
    action: Action,
    /// The answer to a prompt. Without it, the prompt's default is accepted.
    #[schemars(extend("emptyCountsWith" = ["action=accept"]))]
    text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Get,
    Accept,
    Dismiss,
}

#[derive(Debug, thiserror::Error)]
#[error("Another dialog has taken that one's place, and was not answered. Read it with the action `get`.")]
struct DialogReplaced;

impl Fault for DialogReplaced {
    fn code(&self) -> ErrorCode {
        ErrorCode::DialogOpen
    }
}

impl Tool for Dialog {
    const NAME: &str = "dialog";
    const DESCRIPTION: &str = "Read or answer an open confirm or prompt; text is a prompt's answer.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];
    const SCRIPT_RESULT: Option<&str> = Some("Receipt");
    const PANEL_WORDING: PanelWording = &[
        ("accept", "Accept the page's dialog"),
        ("dismiss", "Dismiss the page's dialog"),
        ("", "Read the page's dialog"),
    ];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        if self.text.is_some() && self.action != Action::Accept {
            return Err(bad_combination("`text` goes only with the action `accept`."));
        }
        Ok(Scope::Tab(if self.action == Action::Get { Effect::Reads } else { Effect::Acts }))
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let answer = match (self.action, page.dialog()) {
            (Action::Get, None) => return Ok(Reply::saying("no dialog is open")),
            (Action::Get, Some(dialog)) if dialog.kind == DialogKind::Prompt => {
                let default = quoted(&dialog.default_text, 200);
                return Ok(Reply::saying(format!("{dialog} is open, with the default {default}")));
            }
            (Action::Get, Some(dialog)) => return Ok(Reply::saying(format!("{dialog} is open"))),
            (Action::Accept, dialog) => {
                if let Some(dialog) = dialog {
                    context.actions()?.confirm_dialog(&dialog).await?;
                    // While the person was asked to confirm, they may have answered the dialog themselves, and the page
                    // may have opened another.
                    if page.dialog().is_some_and(|now| now.message != dialog.message) {
                        return Err(DialogReplaced.into());
                    }
                }
                DialogAnswer::Accept(self.text)
            }
            (Action::Dismiss, _) => DialogAnswer::Dismiss,
        };
        let answering = async { Ok(Reply::saying(page.answer_dialog(answer).await?.to_string())) };
        context.actions()?.run_simple(IfUnchanged::Watch, answering).await
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["action"])
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(self.action == Action::Get)
    }
}
