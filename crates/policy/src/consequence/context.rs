//! The text around a control, read once for the three sets of rules.

use super::{Press, text::Text, vocabulary::Concept::*};

/// A longer heading or question is prose, in which a verb and a noun may have nothing to do with each other.
const MAX_PROMPT_WORDS: usize = 28;
/// A longer dialog is a page of its own, with buttons for many things.
const MAX_DIALOG_WORDS: usize = 60;

pub struct Context<'a> {
    pub press: &'a Press<'a>,
    pub name: Text,
    pub heading: Text,
    /// The first sentence that asks the person something. It is empty if there is none.
    pub question: Text,
    /// The heading and all of the text.
    pub around: Text,
}

impl<'a> Context<'a> {
    pub fn new(press: &'a Press<'a>, name: Text) -> Self {
        let (mut question, mut around) = (None, Text::default());
        for sentence in sentences(press.text).chain(sentences(press.heading)) {
            let text = Text::new(sentence);
            around = around.and(&text);
            // A bare "Are you sure?" gives way to a question that says what will happen.
            let is_vague = |question: &Text| question.word_count < text.word_count && question.word_count <= 4;
            if (sentence.ends_with(['?', '？']) || text.has(Question)) && question.as_ref().is_none_or(is_vague) {
                question = Some(text);
            }
        }
        Self { press, name, heading: Text::new(press.heading), question: question.unwrap_or_default(), around }
    }

    pub fn has_question(&self) -> bool {
        self.question.word_count > 0
    }

    /// Whether the control says yes to what the page proposes. Outside a dialog, "Continue" under a heading only
    /// leads to the next page.
    pub fn is_answer(&self) -> bool {
        let is_asked = self.press.in_dialog || self.has_question();
        let is_report = self.around.has(Done) && !self.has_question() && !self.around.has(Irreversible);
        let agrees = self.name.has(Confirm) || (is_asked && self.name.has(Agree));
        (agrees && !is_report) || (self.press.in_dialog && self.looks_dangerous()) || self.is_dialog_action()
    }

    /// A short dialog that asks or warns has one button to back out and one to go ahead, whatever that is called.
    fn is_dialog_action(&self) -> bool {
        let is_short_question =
            (self.has_question() || self.around.has(Irreversible)) && self.around.word_count <= MAX_DIALOG_WORDS;
        let is_button = self.press.role == "button" && self.name.word_count > 0;
        self.press.in_dialog && is_short_question && is_button && !self.name.has_any(&[Close, Info, Not, Save])
    }

    /// A short button that the vocabulary does not explain. It is judged by the text that stands right before it.
    pub fn is_unknown_button(&self) -> bool {
        self.press.role == "button" && self.name.word_count <= 2 && self.name.unknown_words > 0 && !self.name.has(Close)
    }

    /// Some sites make every main button red, so the style counts only if the name is not an everyday verb.
    pub fn looks_dangerous(&self) -> bool {
        self.press.has_danger_style && !self.name.has_any(&[Save, Send, Create])
    }

    /// The heading and the question, which say what an answer agrees to: "Make this repository public?"
    pub fn prompts(&self) -> impl Iterator<Item = &Text> {
        let is_usable = |text: &&Text| text.word_count <= MAX_PROMPT_WORDS && !text.has(NotCommand);
        [&self.heading, &self.question].into_iter().filter(is_usable)
    }
}

/// A full stop ends a sentence only before a space, so that `report.pdf` and `$9.99` stay whole.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(". ").flat_map(|part| part.split_inclusive(['?', '？', '!', '！', '。']))
}
