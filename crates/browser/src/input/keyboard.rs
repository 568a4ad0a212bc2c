//! Pressing keys in whichever document has the focus.

use futures_util::future::try_join_all;
use tabwright_protocol::page::input::{AwaitFrames, Caret, Focus, FocusElement, Focused, ReadFocus};
use tokio::time::Instant;

use super::{Chord, Hands, InputError, Modifiers, READY_WITHIN, Subject};
use crate::{Document, Result, cdp::input::DispatchKeyEvent};

#[derive(Default)]
pub(super) struct Keyboard {
    held: Modifiers,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Press,
    Down,
    Up,
}

#[derive(Debug)]
pub struct Struck {
    pub in_secret_field: bool,
    /// The page answered with a dialog, or by leaving.
    pub interrupted: bool,
}

impl Hands<'_> {
    pub(super) fn held_modifiers(&self) -> Modifiers {
        self.page.tab().state::<Keyboard>().lock().held
    }

    pub async fn focus(&self, subject: &mut Subject) -> Result<()> {
        self.move_focus(subject).await?;
        self.overseer.aimed(&subject.element, None).await;
        Ok(())
    }

    /// Other processes hear of the move a moment later, and until then keys would go where the focus was.
    pub(crate) async fn move_focus(&self, subject: &mut Subject) -> Result<()> {
        self.page.gate().check_input(&subject.element.document.site)?;
        self.when_ready(subject, |it| FocusElement { node: it.node, caret: Caret::Kept, exclusive: false }).await?;
        let deadline = Instant::now() + READY_WITHIN;
        while self.spans_processes()
            && !self.focused().await.is_ok_and(|(now, _)| now.id == subject.element.document.id)
        {
            if Instant::now() >= deadline {
                return Err(InputError::Unfocusable(subject.element.to_string()).into());
            }
            self.page.call(&self.page.top()?, &AwaitFrames { count: 1 }).await?;
        }
        Ok(())
    }

    /// Fails if the focus is in a frame that the gate keeps closed. Arms that document's guard.
    pub(crate) async fn focused(&self) -> Result<(Document, Focused)> {
        self.regain().await;
        self.page.check_drawn().await?;
        let mut document = self.page.top()?;
        self.note_armed();
        loop {
            let read = ReadFocus { reveal: self.page.reveals_secrets(&document) };
            match self.ask(&document, &read).await? {
                Focus::Here(focused) => return Ok((document, *focused)),
                Focus::Frame(frame) => {
                    document = self.page.child_document(&document, frame).await?.ok_or(InputError::OpaqueFrame)?;
                }
            }
        }
    }

    pub async fn strike(&self, chord: &Chord, stroke: Stroke) -> Result<Struck> {
        let mut allowed = None;
        let (document, focused) = loop {
            let (document, focused) = self.focused().await?;
            let control = match chord {
                _ if chord.is("Enter") => &focused.on_enter,
                _ if chord.is(" ") => &focused.on_space,
                _ => &None,
            };
            let Some(control) = control else { break (document, focused) };
            let asked = Some((document.id, control.element.clone()));
            if asked == allowed || !self.oversee_press(&document, control).await? {
                break (document, focused);
            }
            allowed = asked;
        };
        let events = self.key_events(chord, stroke);
        let expected = !events.is_empty();
        self.send_keys(&document, events).await?;

        let seen = self.witnessed(&document).await?;
        if expected && seen.as_ref().is_some_and(|seen| seen.presses == 0) {
            return Err(InputError::Unseen("the key".into()).into());
        }
        self.page.delivered.lock().keys += 1;
        let interrupted = seen.is_none();
        let seen = seen.unwrap_or_default();
        if seen.paste_refused {
            return Err(InputError::PasteRefused.into());
        }
        let in_secret_field = focused.field.is_some_and(|field| field.secret.is_some());
        Ok(Struck { in_secret_field, interrupted })
    }

    /// Also notes which modifiers the events leave held.
    pub(crate) fn key_events(&self, chord: &Chord, stroke: Stroke) -> Vec<DispatchKeyEvent> {
        let keyboard = self.page.tab().state::<Keyboard>();
        let held = &mut keyboard.lock().held;
        let own = if stroke == Stroke::Up { chord.modifiers } else { chord.modifiers.without(*held) };
        let key = chord.with(*held).key;
        let mut events = Vec::new();
        if stroke != Stroke::Up {
            for (modifier, key) in own.keys() {
                *held = *held | modifier;
                events.push(key.down(*held));
            }
            events.extend(key.as_ref().map(|key| key.down(*held)));
        }
        if stroke != Stroke::Down {
            events.extend(key.as_ref().map(|key| key.up(*held)));
            for (modifier, key) in own.keys().rev() {
                *held = held.without(modifier);
                events.push(key.up(*held));
            }
        }
        events
    }

    /// Returns whether the page is still there to take more.
    pub(crate) async fn send_keys(&self, document: &Document, events: Vec<DispatchKeyEvent>) -> Result<bool> {
        self.about_to_send(document)?;
        // Chrome passes the top document's keys to the focused frame.
        let top = self.page.top()?;
        let sent: Vec<_> = events.iter().map(|event| self.page.send(&top, event)).collect();
        Ok(self.unless_interrupted(document, try_join_all(sent)).await?.is_some())
    }
}
