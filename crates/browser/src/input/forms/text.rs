//! Fields that are typed into. Controlled inputs and editors believe only real input.

use futures_util::future::join;
use tabwright_protocol::page::{
    NodeId,
    input::{Actionability, Caret, Commit, FieldKind, FieldValue, FocusElement, ReadField, ValueMatch},
};

use super::{Entry, Filled, Open};
use crate::{
    Result,
    input::{Chord, Hands, InputError, Stroke},
};

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Whole,
    KeyByKey,
}

impl Hands<'_> {
    pub(super) async fn fill_text(&self, mut open: Open, entry: &Entry) -> Result<Filled> {
        let given = open.only(&entry.values)?;
        let secret = self.overseer.before_typing(&open.element.document, &open.field, given).await?;
        open.reveal &= secret.is_none();
        let text = secret.as_deref().unwrap_or(given);
        if self.spans_processes() {
            self.move_focus(&mut open.element.clone().into()).await?;
        }
        let (open, node) = (&open, open.element.node);
        match &open.field.kind {
            FieldKind::Boxes { boxes } => return self.fill_boxes(open, boxes, text).await,
            FieldKind::Number if !text.is_empty() && !text.trim().parse::<f64>().is_ok_and(f64::is_finite) => {
                return Err(open.takes("a number such as 12.5"));
            }
            FieldKind::Line if text.contains(['\n', '\r']) => {
                return Err(open.takes("one line (submit presses Enter)"));
            }
            _ => {}
        }

        let caret = if entry.append { Caret::End } else { Caret::Around };
        let manner = if entry.pick.is_some() { Manner::KeyByKey } else { Manner::Whole };
        // A mask may take only one character for each event.
        let may_be_masked = open.field.kind == FieldKind::Line && !entry.append && text.chars().nth(1).is_some();
        let reading = |commit| ReadField { commit, ..open.reading(Some(text)) };
        let first_reading = reading(if may_be_masked { Commit::UnlessDifferent } else { Commit::Yes });
        let attempt = async || -> Result<(bool, Option<FieldValue>)> {
            let there = self.send_text(open, node, caret, text, manner).await?;
            let read = async {
                if there && entry.pick.is_none() { self.read(&open.element, &first_reading).await } else { Ok(None) }
            };
            let checks = join(self.check_focus_stayed(open), read);
            let (stayed, value) =
                self.checking(&open.element.document, entry.is_last && entry.pick.is_none(), checks).await;
            stayed.and(value).map(|value| (there, value))
        };

        let regains = *self.regains.lock();
        let mut outcome = attempt().await;
        self.regain().await;
        let is_same = |value: &FieldValue| value.value_match == ValueMatch::Same;
        let has_arrived = outcome.as_ref().is_ok_and(|(_, value)| value.as_ref().is_some_and(is_same));
        if *self.regains.lock() > regains && !entry.append && !has_arrived {
            // The text may have been lost with the debugger. Only the field can tell.
            outcome = match self.read(&open.element, &open.reading(Some(text))).await? {
                Some(value) if !is_same(&value) => attempt().await,
                Some(_) if entry.pick.is_none() => Ok((true, self.read(&open.element, &first_reading).await?)),
                value => Ok((value.is_some(), None)),
            };
        }
        let (true, value) = outcome? else { return Ok(Filled::of(&open.element)) };
        if let Some(pick) = &entry.pick {
            return self.pick(open, pick).await;
        }
        if !may_be_masked || value.as_ref().is_none_or(|value| value.value_match != ValueMatch::Different) {
            let is_last_read = entry.is_last && *self.regains.lock() == regains;
            return Ok(Filled { is_last_read, ..Filled::checked(&open.element, value, first_reading)? });
        }
        self.enter(open, node, Caret::Around, "", Manner::Whole).await?;
        self.enter(open, node, Caret::Kept, text, Manner::KeyByKey).await?;
        self.read_back(&open.element, reading(Commit::Yes)).await
    }

    async fn fill_boxes(&self, open: &Open, boxes: &[NodeId], text: &str) -> Result<Filled> {
        let code: String = text.chars().filter(|c| !c.is_whitespace() && *c != '-').collect();
        if code.chars().count() != boxes.len() {
            return Err(open.takes(&format!("{} characters, one for each box", boxes.len())));
        }
        for (&node, character) in boxes.iter().zip(code.chars()) {
            self.enter(open, node, Caret::Around, &character.to_string(), Manner::KeyByKey).await?;
        }
        self.read_back(&open.element, open.reading(Some(&code))).await
    }

    async fn enter(&self, open: &Open, node: NodeId, caret: Caret, text: &str, manner: Manner) -> Result<()> {
        self.send_text(open, node, caret, text, manner).await?;
        self.check_focus_stayed(open).await
    }

    /// Returns whether the page is still there to take more.
    async fn send_text(&self, open: &Open, node: NodeId, caret: Caret, text: &str, manner: Manner) -> Result<bool> {
        let document = &open.element.document;
        self.note_armed();
        if let Actionability::Blocked(why) = self.ask(document, &FocusElement { node, caret, exclusive: true }).await? {
            return Err(self.blocked(&open.element, document, why));
        }
        let press = async |keys| self.send_keys(document, self.key_events(&Chord::known(keys), Stroke::Press)).await;
        // An editor may draw only part of its text, and keeps a selection of its own.
        if open.field.kind == FieldKind::Editor {
            let to_end = if cfg!(target_os = "macos") { "cmd+ArrowDown" } else { "ctrl+End" };
            press(if caret == Caret::Around { "cmd+a" } else { to_end }).await?;
        }
        Ok(match manner {
            _ if text.is_empty() => caret != Caret::Around || press("Backspace").await?,
            Manner::Whole => self.insert(document, text).await?,
            Manner::KeyByKey => self.key_in(document, text).await?,
        })
    }

    async fn check_focus_stayed(&self, open: &Open) -> Result<()> {
        let document = &open.element.document;
        match self.witnessed(document).await?.and_then(|seen| seen.intercepted) {
            Some(by) => {
                // The guard kept the text from the element that took the focus.
                self.page.delivered.lock().characters = 0;
                let by = self.page.element(document, by).to_string();
                Err(InputError::FocusTaken { target: open.element.to_string(), by }.into())
            }
            None => Ok(()),
        }
    }
}
