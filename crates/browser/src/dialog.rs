//! JavaScript dialogs (alert, confirm, prompt and beforeunload) and the answers to them.

use std::fmt;

use url::Url;

use crate::text::quoted;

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
    pub(crate) is_disclosed: bool,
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
pub struct AnsweredDialog {
    pub dialog: Dialog,
    pub accepted: bool,
}

impl fmt::Display for AnsweredDialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.accepted { "accepted" } else { "dismissed" }, self.dialog)
    }
}
