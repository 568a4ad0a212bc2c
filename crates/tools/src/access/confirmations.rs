//! Which presses, dialogs and scripts wait for the person, and how the question is worded.

use tabwright_browser::{Dialog, DialogKind, Document, Result, text::quoted};
use tabwright_policy::{Consequence, Press};
use tabwright_protocol::page::{input::Control, secrets::ListButtons};
use tabwright_state::Wish;
use url::Url;

use crate::dispatch::context::Call;

/// How the buttons begin that send a card's details from outside its form, or with no form at all.
const SENDING_WORDS: [&str; 10] =
    ["add card", "check", "complete", "confirm", "continue", "finish", "next", "save", "submit", "subscribe"];
/// A script that holds one of these may press something.
const PRESSING_WORDS: [&str; 3] = ["click", "submit", "dispatchevent"];
const MAX_NAME_CHARS: usize = 80;
const MAX_QUOTED_CHARS: usize = 200;

impl Call {
    pub(crate) async fn confirm_press(&self, document: &Document, control: &Control) -> Result<()> {
        if self.gate.is_unattended(&document.site) {
            return Ok(());
        }
        match self.consequence_of(control) {
            Some((consequence, deed)) => {
                // Noted now, so that the record also names a control that the person declined.
                self.gate.note_control(format!("{} {}", control.element.role, quoted(&control.element.name, 60)));
                self.confirm(&document.site, consequence, deed).await
            }
            None => Ok(()),
        }
    }

    /// Before the agent accepts a `confirm()` or `prompt()`.
    pub(crate) async fn confirm_dialog(&self, dialog: &Dialog) -> Result<()> {
        let Some(site) = dialog.site.as_ref().filter(|_| dialog.kind != DialogKind::BeforeUnload) else {
            return Ok(());
        };
        let Some(consequence) = self.gate.consequence_of_dialog(site, &dialog.message) else { return Ok(()) };
        self.gate.check_acting(site.as_str())?;
        self.confirm(site, consequence, format!("answer OK to {}", self.quote(&dialog.message))).await
    }

    pub(crate) async fn confirm_script(&self, document: &Document, script: &str) -> Result<()> {
        let lowercase = script.to_lowercase();
        if self.gate.is_unattended(&document.site) || !PRESSING_WORDS.iter().any(|word| lowercase.contains(word)) {
            return Ok(());
        }
        let buttons = self.page()?.call(document, &ListButtons {}).await?;
        let pressing = buttons.iter().find_map(|name| {
            Some((self.gate.consequence_of(&Press::button(name))?, format!("press {}", quoted(name, MAX_NAME_CHARS))))
        });
        let submitting = self.gate.trail().has_card.then(|| (Consequence::Payment, "submit card details".to_owned()));
        match pressing.or(submitting) {
            Some((consequence, deed)) => {
                self.confirm(&document.site, consequence, format!("run a script that could {deed}")).await
            }
            None => Ok(()),
        }
    }

    /// What pressing the control seems to bring about, and the deed in the person's words.
    fn consequence_of(&self, control: &Control) -> Option<(Consequence, String)> {
        let Control { element, submits, form_holds_card, surroundings: around } = control;
        let alone = Press { role: &element.role, name: &element.name, ..Press::default() };
        let press = Press { heading: &around.heading, text: &around.text, in_dialog: around.in_dialog, ..alone };
        let name = quoted(&element.name, MAX_NAME_CHARS);
        if let Some(consequence) = self.gate.consequence_of(&press) {
            if self.gate.consequence_of(&alone).is_some() {
                return Some((consequence, format!("press {name}")));
            }
            // "Confirm" alone would tell the person nothing.
            let said = self.quote(format!("{} {}", around.heading, around.text).trim());
            return Some((consequence, format!("press {name}, where the page says {said}")));
        }
        let lowercase = element.name.to_lowercase();
        let is_worded_to_send = !press.only_chooses() && SENDING_WORDS.iter().any(|word| lowercase.starts_with(word));
        let sends_card = (*submits && *form_holds_card) || (is_worded_to_send && self.gate.trail().has_card);
        sends_card.then(|| (Consequence::Payment, format!("submit card details, with {name}")))
    }

    /// Masked, because the question also goes to the agent's MCP client.
    fn quote(&self, page_text: &str) -> String {
        quoted(&self.strict_masker().mask(page_text).text, MAX_QUOTED_CHARS)
    }

    /// Succeeds once the person has agreed. `deed` completes "wants to".
    async fn confirm(&self, site: &Url, consequence: Consequence, deed: String) -> Result<()> {
        let wish = Wish::Confirmation { tab: self.tab()?.id, url: site.to_string(), deed, consequence };
        self.gate.confirm(wish, consequence, !self.page()?.has_sent_input()).await
    }
}
