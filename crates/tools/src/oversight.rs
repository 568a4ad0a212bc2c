//! The one place that all input passes just before it is sent.

use tabwright_browser::{
    Document, Element, Result, Target,
    input::{Hands, Overseer},
    text::quoted,
};
use tabwright_policy::Consequence;
use tabwright_protocol::page::{
    Point, Rect,
    acting::{Control, Field, SecretKind},
};

use crate::{call::Call, credentials::Source};

/// Pressing one of these chooses or focuses, whatever it is called: "Pay with card" is often a radio button.
const HARMLESS_ROLES: &str =
    "checkbox combobox heading listbox option radio searchbox slider spinbutton switch tab textbox";
/// How the buttons begin that send a card's details from outside its form, or with no form at all.
const SENDING_WORDS: [&str; 10] =
    ["add card", "check", "complete", "confirm", "continue", "finish", "next", "save", "submit", "subscribe"];

impl Call {
    pub fn hands(&self) -> Result<Hands<'_>> {
        Ok(Hands::new(self.page()?, self))
    }

    /// What pressing the control seems to bring about, and the deed in the person's words.
    fn consequence_of(&self, Control { element, submits, form_holds_card }: &Control) -> Option<(Consequence, String)> {
        let is_harmless = HARMLESS_ROLES.split(' ').any(|role| role == element.role);
        let name = quoted(&element.name, 80);
        if let Some(consequence) = Consequence::of_control(&element.name).filter(|_| !is_harmless) {
            return Some((consequence, format!("press {name}")));
        }
        let lowercase = element.name.to_lowercase();
        let is_worded_to_send = !is_harmless && SENDING_WORDS.iter().any(|word| lowercase.starts_with(word));
        let sends_card = (*submits && *form_holds_card) || (is_worded_to_send && self.gate.trail().has_card);
        sends_card.then(|| (Consequence::Payment, format!("submit card details, with {name}")))
    }
}

#[async_trait::async_trait]
impl Overseer for Call {
    async fn before_press(&self, document: &Document, control: &Control) -> Result<()> {
        self.gate.check_acting(document.site.as_str())?;
        match self.consequence_of(control) {
            Some((consequence, deed)) => self.confirm(document, consequence, deed).await,
            None => Ok(()),
        }
    }

    async fn before_typing(&self, document: &Document, field: &Field, text: &str) -> Result<Option<String>> {
        self.gate.check_acting(document.site.as_str())?;
        if let Some(kind) = &field.secret {
            self.take.typed_secret(text, *kind == SecretKind::Card);
        }
        let secret = self.stored_secret(document, field, text).await?;
        let credential = match &secret {
            Some(secret) => Some((Source::Store, secret.as_str())),
            None => {
                (field.secret.is_some() && !self.page()?.reveals_secrets(document)).then_some((Source::Agent, text))
            }
        };
        if let Some((source, value)) = credential {
            self.dispatcher.credentials.learn(&self.agent, self.tab()?.id, document.site.as_str(), source, value);
        }
        Ok(secret)
    }

    async fn found(&self, target: &Target, element: &Element) {
        self.note_found(target, element).await;
    }

    async fn aimed(&self, element: &Element, at: Option<(Point, Rect)>) {
        self.gate.note_control(format!("{} {}", element.role, quoted(&element.name, 60)));
        self.note_aim(element, at).await;
    }
}
