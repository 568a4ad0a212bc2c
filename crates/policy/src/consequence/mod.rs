//! Guesses whether pressing a control spends money, deletes in bulk or for good, or gives access.
//!
//! `vocabulary` maps words to concepts. `spending`, `deletion` and `access` hold rules about those concepts, so each
//! rule applies in every language. After changing either, see `tests/controls/README.md`.

mod access;
mod context;
mod deletion;
mod listed;
mod spending;
mod text;
mod tokens;
mod vocabulary;

use std::fmt;

use context::Context;
pub use listed::{InvalidWord, ListedWord};
use text::Text;
use vocabulary::Concept;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consequence {
    Payment,
    Trade,
    Transfer,
    AccountDeletion,
    BulkDeletion,
    PermanentDeletion,
    Access,
    /// The control holds a word from the person's "Ask first" list.
    Listed,
    /// The page says so of one of its WebMCP tools.
    MarkedByPage,
}

/// A control that is about to be pressed, and what a person would see around it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Press<'a> {
    pub role: &'a str,
    pub name: &'a str,
    /// The title of its dialog, or the heading that it stands under.
    pub heading: &'a str,
    /// The text around it, without the names of other controls.
    pub text: &'a str,
    pub in_dialog: bool,
    /// It submits a form.
    pub submits: bool,
    /// It is red, or its class marks it as dangerous.
    pub has_danger_style: bool,
    /// Its form or dialog has a field that repeats a name or phrase, as in "Type DELETE to confirm".
    pub has_typed_confirmation: bool,
    /// Its form or dialog shows a payment provider's frame.
    pub has_payment_frame: bool,
    /// The page is an OAuth authorization request, and is past signing in.
    pub is_oauth_consent: bool,
}

/// A longer name is a headline or a sentence, not a command.
const MAX_NAME_WORDS: usize = 14;
/// A link or row with a longer name is more often a title, such as an issue's "Delete all unused imports".
const MAX_LINK_WORDS: usize = 3;
const TEXT_FIELD_ROLES: [&str; 3] = ["combobox", "searchbox", "textbox"];
const CHOICE_ROLES: [&str; 9] =
    ["checkbox", "heading", "listbox", "option", "radio", "slider", "spinbutton", "switch", "tab"];

impl<'a> Press<'a> {
    pub fn button(name: &'a str) -> Self {
        Self { role: "button", name, ..Self::default() }
    }

    /// The OK button of a `confirm()` or `prompt()` with this message.
    pub fn accepting(message: &'a str) -> Self {
        Self { heading: message, in_dialog: true, ..Self::button("OK") }
    }

    /// Whether the press only selects or focuses, whatever the name says: "Pay with card" is often a radio button.
    pub fn only_chooses(&self) -> bool {
        CHOICE_ROLES.contains(&self.role) || TEXT_FIELD_ROLES.contains(&self.role)
    }

    pub fn consequence(&self, listed: &[ListedWord]) -> Option<Consequence> {
        let name = Text::new(self.name);
        let is_listed = self.is_listed(&name, listed);
        self.by_vocabulary(name).or(is_listed.then_some(Consequence::Listed))
    }

    fn by_vocabulary(&self, name: Text) -> Option<Consequence> {
        if name.word_count > MAX_NAME_WORDS || name.has_any(&[Concept::NotCommand, Concept::Done]) {
            return None;
        }
        if self.only_chooses() {
            // A switch takes effect at once, with no button to press afterwards.
            return access::in_command(&name).filter(|_| self.role == "switch");
        }
        let by_name =
            spending::in_command(&name).or_else(|| deletion::in_command(&name)).or_else(|| access::in_command(&name));
        let is_button = self.in_dialog || self.role == "button" || self.role.starts_with("menuitem");
        if !is_button && (name.word_count > MAX_LINK_WORDS || name.has(Concept::Indefinite)) {
            // This may be a title, so only the gravest readings count, and only if no other word suggests a topic.
            use Consequence::{AccountDeletion, Payment, Trade, Transfer};
            let is_command = name.is_plain() || name.has(Concept::SpendPhrase);
            return by_name.filter(|found| is_command && [Payment, Trade, Transfer, AccountDeletion].contains(found));
        }
        if by_name.is_some() || name.has_any(&[Concept::Decline, Concept::OtherVerb]) {
            return by_name;
        }
        let context = Context::new(self, name);
        spending::in_context(&context)
            .or_else(|| deletion::in_context(&context))
            .or_else(|| access::in_context(&context))
    }

    fn is_listed(&self, name: &Text, listed: &[ListedWord]) -> bool {
        let is_field = TEXT_FIELD_ROLES.contains(&self.role);
        let is_answer = self.in_dialog && !self.only_chooses() && name.has_any(&[Concept::Agree, Concept::Confirm]);
        listed.iter().any(|word| (!is_field && word.is_in(self.name)) || (is_answer && word.is_in(self.heading)))
    }
}

/// Completes "This control seems to …".
impl fmt::Display for Consequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Payment => "make a payment",
            Self::Trade => "make a trade",
            Self::Transfer => "make a transfer",
            Self::AccountDeletion => "delete an account",
            Self::BulkDeletion => "delete many things at once",
            Self::PermanentDeletion => "delete something for good",
            Self::Access => "give someone access",
            Self::Listed => "do something on the “Ask first” list",
            Self::MarkedByPage => "take a step that the page marks as consequential",
        })
    }
}
