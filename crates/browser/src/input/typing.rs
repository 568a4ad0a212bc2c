//! Entering and selecting text.

use futures_util::future::try_join3;
use tabwright_protocol::page::input::{Actionability, Commit, Field, FieldKind, FieldValue, ReadField, SelectText};
use unicode_segmentation::UnicodeSegmentation;

use super::{Chord, Hands, InputError, Modifiers, Partway, Stroke, Subject, keys::Key};
use crate::{Document, Element, Result, cdp::input::InsertText};

/// A key takes a few milliseconds, so a longer run of text is inserted whole.
const MOST_KEYSTROKES: usize = 400;

#[derive(Debug)]
pub struct Typed {
    pub field: Element,
    /// What the field holds now, if all of the text was for it and it is still there.
    pub value: Option<FieldValue>,
}

impl Hands<'_> {
    /// Types at the caret. Line breaks and tabs are the Enter and Tab keys.
    pub async fn type_text(&self, text: &str) -> Result<Typed> {
        let text = text.replace("\r\n", "\n");
        let (mut first, mut value) = (None, None);
        for run in text.split_inclusive(['\n', '\r', '\t']) {
            match self.type_run(run, run.len() == text.len()).await {
                Ok(typed) => (first, value) = (first.or(Some(typed.field)), typed.value),
                Err(cause) => return Err(Partway::after(first.map(|it| format!("began typing into {it}")), cause)),
            }
        }
        Ok(Typed { field: first.ok_or(InputError::NothingFocused)?, value })
    }

    /// Text for one field, and the key that ends it, if any.
    async fn type_run(&self, run: &str, reads_back: bool) -> Result<Typed> {
        let text = run.trim_end_matches(['\n', '\r', '\t']);
        let (document, focused) = self.focused().await?;
        let field = focused.field.ok_or(InputError::NothingFocused)?;
        let element = self.page.element(&document, field.element.clone());
        let mut value = None;
        if !text.is_empty() {
            refuse_unless_typable(&field, &element)?;
            self.disarm();
            let secret = self.overseer.before_typing(&document, &field, text).await?;
            let (now_in, now) = self.focused().await?;
            if now_in.id != document.id || now.field.is_none_or(|now| now.element.node != element.node) {
                return Err(InputError::Unfocusable(element.to_string()).into());
            }
            // Inserted whole, a secret cannot follow the focus into another field.
            let whole = secret.is_some() && !matches!(field.kind, FieldKind::Boxes { .. });
            let reveal = secret.is_none() && self.page.reveals_secrets(&document);
            let text = secret.as_deref().unwrap_or(text);
            if whole {
                self.insert(&document, text).await?
            } else {
                self.key_in(&document, text).await?
            };
            // Keys that follow the focus into another frame are heard only there.
            if self.witnessed(&document).await?.is_some_and(|seen| seen.presses == 0) && !self.has_closed_frames() {
                return Err(InputError::Unseen("the keys".into()).into());
            }
            let holds_text = matches!(field.kind, FieldKind::Line | FieldKind::Lines | FieldKind::Number);
            if reads_back && holds_text && run == text {
                let read = ReadField { node: element.node, wanted: Some(text.into()), commit: Commit::No, reveal };
                value = self.ask_after_input(&document, &read).await?;
            }
        }
        if text.len() < run.len() {
            self.strike(&Chord::known(if run.ends_with('\t') { "Tab" } else { "Enter" }), Stroke::Press).await?;
        }
        Ok(Typed { field: element, value })
    }

    /// Types key by key. Returns whether the page is still there to take more.
    pub(crate) async fn key_in(&self, document: &Document, text: &str) -> Result<bool> {
        let graphemes: Vec<_> = text.graphemes(true).collect();
        if graphemes.len() > MOST_KEYSTROKES {
            return self.insert(document, text).await;
        }
        for (done, grapheme) in graphemes.iter().enumerate() {
            if done > 0 && self.has_closed_frames() {
                self.focused().await?;
            }
            let there = match grapheme.chars().collect::<Vec<_>>()[..] {
                [character] if character.len_utf16() == 1 && !character.is_control() => {
                    let there =
                        self.send_keys(document, self.key_events(&Chord::typing(character), Stroke::Press)).await?;
                    self.page.delivered.lock().characters += 1;
                    there
                }
                _ => self.insert(document, grapheme).await?,
            };
            if !there && done + 1 < graphemes.len() {
                let cause = self.about_to_send(document).err().unwrap_or(crate::BrowserError::DocumentGone.into());
                return Err(Partway::after(Some("typed only the start of the text".into()), cause));
            } else if !there {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Enters text in one go, between key events for pages that listen only to those.
    pub(crate) async fn insert(&self, document: &Document, text: &str) -> Result<bool> {
        self.about_to_send(document)?;
        self.page.delivered.lock().characters += text.chars().count();
        let (top, key) = (self.page.top()?, Key::unidentified());
        let sent = try_join3(
            self.page.send(&top, &key.down(Modifiers::NONE)),
            self.page.send(&top, &InsertText { text: text.to_owned() }),
            self.page.send(&top, &key.up(Modifiers::NONE)),
        );
        Ok(self.unless_interrupted(document, sent).await?.is_some())
    }

    /// Returns how often the text occurs; the first is selected.
    pub async fn select_text(&self, within: Option<&mut Subject>, text: Option<&str>) -> Result<usize> {
        let select = |node| SelectText { node, text: text.map(str::to_owned) };
        let found = match within {
            Some(subject) => {
                let found = self.when_ready(subject, |element| select(Some(element.node))).await?;
                self.overseer.aimed(&subject.element, None).await;
                found
            }
            None => match self.page.call(&self.page.top()?, &select(None)).await? {
                Actionability::Ready(found) => found,
                Actionability::Blocked(_) => 0,
            },
        };
        if found == 0 { Err(InputError::NoSuchText(text.unwrap_or_default().into()).into()) } else { Ok(found) }
    }
}

fn refuse_unless_typable(field: &Field, element: &Element) -> Result<()> {
    match field.kind {
        _ if field.read_only => Err(InputError::ReadOnly(element.to_string()).into()),
        FieldKind::Pressable | FieldKind::Toggle { .. } | FieldKind::File => {
            Err(InputError::TakesNoText(element.to_string()).into())
        }
        _ => Ok(()),
    }
}
