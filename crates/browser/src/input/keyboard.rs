//! Presses keys, and types and selects text, in whichever document has the focus.

use futures_util::future::{try_join_all, try_join3};
use tabwright_protocol::page::input::{
    Actionability, AwaitFrames, Caret, Commit, Field, FieldKind, FieldValue, Focus, FocusElement, Focused, ReadField,
    ReadFocus, SelectText,
};
use tokio::time::Instant;
use unicode_segmentation::UnicodeSegmentation;

use super::{
    ACTIONABILITY_TIMEOUT, Input, actionability,
    error::InputError,
    keys::{Chord, Key, Modifiers},
    target::ActionTarget,
};
use crate::{
    cdp::input::{DispatchKeyEvent, InsertText},
    dom::{self, Element},
    error::{BrowserError, PartialFailure, Result},
    page::Page,
    tab::{self, Document, KeyboardState},
};

/// A key takes a few milliseconds, so a longer run of text is inserted whole.
const MAX_KEYSTROKES: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyAction {
    Press,
    Down,
    Up,
}

#[derive(Debug)]
pub struct KeyPressResult {
    pub in_secret_field: bool,
    /// The page answered with a dialog, or by leaving.
    pub interrupted: bool,
}

#[derive(Debug)]
pub struct TypeResult {
    pub field: Element,
    /// What the field holds now, if all of the text was for it and it is still there.
    pub value: Option<FieldValue>,
}

pub(super) fn held_modifiers(page: &Page) -> Modifiers {
    Modifiers::from_bits(page.tab().slot::<KeyboardState>().lock().modifiers)
}

pub async fn focus(input: &Input<'_>, subject: &mut ActionTarget) -> Result<()> {
    move_focus(input, subject).await?;
    input.policy.before_action(&subject.element, None).await;
    Ok(())
}

/// Other processes hear of the move a moment later, and until then keys would go where the focus was.
pub(super) async fn move_focus(input: &Input<'_>, subject: &mut ActionTarget) -> Result<()> {
    input.page.gate().check_input(&subject.element.document.site)?;
    actionability::call_when_actionable(input, subject, |it| FocusElement {
        node: it.node,
        caret: Caret::Kept,
        exclusive: false,
    })
    .await?;
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    while input.page.has_out_of_process_frames()
        && !read_focus(input).await.is_ok_and(|(now, _)| now.id == subject.element.document.id)
    {
        if Instant::now() >= deadline {
            return Err(InputError::Unfocusable(subject.element.to_string()).into());
        }
        input.page.call(&input.page.top()?, &AwaitFrames { count: 1 }).await?;
    }
    Ok(())
}

/// Fails if the focus is in a frame that the gate keeps closed. Arms that document's guard.
pub(super) async fn read_focus(input: &Input<'_>) -> Result<(Document, Focused)> {
    input.reattach().await;
    tab::check_rendered(input.page.tab()).await?;
    let mut document = input.page.top()?;
    input.mark_interceptor_armed();
    loop {
        let read = ReadFocus { reveal: input.page.reveals_secrets(&document) };
        match input.call_script(&document, &read).await? {
            Focus::Here(focused) => return Ok((document, *focused)),
            Focus::Frame(frame) => {
                document = input.page.child_document(&document, frame).await?.ok_or(InputError::OpaqueFrame)?;
            }
        }
    }
}

pub async fn press(input: &Input<'_>, chord: &Chord, stroke: KeyAction) -> Result<KeyPressResult> {
    let mut allowed = None;
    let (document, focused) = loop {
        let (document, focused) = read_focus(input).await?;
        let control = match chord {
            _ if chord.is("Enter") => &focused.on_enter,
            _ if chord.is(" ") => &focused.on_space,
            _ => &None,
        };
        let Some(control) = control else { break (document, focused) };
        let asked = Some((document.id, control.element.clone()));
        if asked == allowed || !input.check_press(&document, control).await? {
            break (document, focused);
        }
        allowed = asked;
    };
    let events = key_events(input.page, chord, stroke);
    let expected = !events.is_empty();
    send_keys(input, &document, events).await?;

    let seen = input.read_interceptor(&document).await?;
    if expected && seen.as_ref().is_some_and(|seen| seen.presses == 0) {
        return Err(InputError::NotObserved("the key".into()).into());
    }
    input.page.sent_input.lock().keys += 1;
    let interrupted = seen.is_none();
    let seen = seen.unwrap_or_default();
    if seen.paste_refused {
        return Err(InputError::PasteRefused.into());
    }
    let in_secret_field = focused.field.is_some_and(|field| field.secret.is_some());
    Ok(KeyPressResult { in_secret_field, interrupted })
}

/// Also notes which modifiers the events leave held.
pub(super) fn key_events(page: &Page, chord: &Chord, stroke: KeyAction) -> Vec<DispatchKeyEvent> {
    let keyboard = page.tab().slot::<KeyboardState>();
    let mut keyboard = keyboard.lock();
    let mut held = Modifiers::from_bits(keyboard.modifiers);
    let own = if stroke == KeyAction::Up { chord.modifiers } else { chord.modifiers.without(held) };
    let key = chord.with(held).key;
    let mut events = Vec::new();
    if stroke != KeyAction::Up {
        for (modifier, key) in own.keys() {
            held = held | modifier;
            events.push(key.down(held));
        }
        events.extend(key.as_ref().map(|key| key.down(held)));
    }
    if stroke != KeyAction::Down {
        events.extend(key.as_ref().map(|key| key.up(held)));
        for (modifier, key) in own.keys().rev() {
            held = held.without(modifier);
            events.push(key.up(held));
        }
    }
    keyboard.modifiers = held.bits();
    events
}

/// Returns whether the page is still there to take more.
pub(super) async fn send_keys(input: &Input<'_>, document: &Document, events: Vec<DispatchKeyEvent>) -> Result<bool> {
    input.before_send(document)?;
    // Chrome passes the top document's keys to the focused frame.
    let top = input.page.top()?;
    let sent: Vec<_> = events.iter().map(|event| input.page.send(&top, event)).collect();
    Ok(input.unless_interrupted(document, try_join_all(sent)).await?.is_some())
}

/// Types at the caret. Line breaks and tabs are the Enter and Tab keys.
pub async fn type_text(input: &Input<'_>, text: &str) -> Result<TypeResult> {
    let text = text.replace("\r\n", "\n");
    let (mut first, mut value) = (None, None);
    for run in text.split_inclusive(['\n', '\r', '\t']) {
        match type_run(input, run, run.len() == text.len()).await {
            Ok(typed) => (first, value) = (first.or(Some(typed.field)), typed.value),
            Err(cause) => return Err(PartialFailure::after(first.map(|it| format!("began typing into {it}")), cause)),
        }
    }
    Ok(TypeResult { field: first.ok_or(InputError::NothingFocused)?, value })
}

/// Text for one field, and the key that ends it, if any.
async fn type_run(input: &Input<'_>, run: &str, reads_back: bool) -> Result<TypeResult> {
    let text = run.trim_end_matches(['\n', '\r', '\t']);
    let (document, focused) = read_focus(input).await?;
    let field = focused.field.ok_or(InputError::NothingFocused)?;
    let element = dom::register(input.page, &document, field.element.clone());
    let mut value = None;
    if !text.is_empty() {
        refuse_unless_typable(&field, &element)?;
        input.disarm_interceptor();
        let secret = input.policy.before_typing(&document, &field, text).await?;
        let (now_in, now) = read_focus(input).await?;
        if now_in.id != document.id || now.field.is_none_or(|now| now.element.node != element.node) {
            return Err(InputError::Unfocusable(element.to_string()).into());
        }
        // Inserted whole, a secret cannot follow the focus into another field.
        let whole = secret.is_some() && !matches!(field.kind, FieldKind::Boxes { .. });
        let reveal = secret.is_none() && input.page.reveals_secrets(&document);
        let text = secret.as_deref().unwrap_or(text);
        if whole {
            insert_text(input, &document, text).await?
        } else {
            type_keys(input, &document, text).await?
        };
        // Keys that follow the focus into another frame are heard only there.
        if input.read_interceptor(&document).await?.is_some_and(|seen| seen.presses == 0)
            && !input.page.has_frames_denying_input()
        {
            return Err(InputError::NotObserved("the keys".into()).into());
        }
        let holds_text = matches!(field.kind, FieldKind::Line | FieldKind::Lines | FieldKind::Number);
        if reads_back && holds_text && run == text {
            let read = ReadField { node: element.node, wanted: Some(text.into()), commit: Commit::No, reveal };
            value = input.call_after_input(&document, &read).await?;
        }
    }
    if text.len() < run.len() {
        press(input, &Chord::from_name(if run.ends_with('\t') { "Tab" } else { "Enter" }), KeyAction::Press).await?;
    }
    Ok(TypeResult { field: element, value })
}

/// Types key by key. Returns whether the page is still there to take more.
pub(super) async fn type_keys(input: &Input<'_>, document: &Document, text: &str) -> Result<bool> {
    let graphemes: Vec<_> = text.graphemes(true).collect();
    if graphemes.len() > MAX_KEYSTROKES {
        return insert_text(input, document, text).await;
    }
    for (done, grapheme) in graphemes.iter().enumerate() {
        if done > 0 && input.page.has_frames_denying_input() {
            read_focus(input).await?;
        }
        let there = match grapheme.chars().collect::<Vec<_>>()[..] {
            [character] if character.len_utf16() == 1 && !character.is_control() => {
                let there =
                    send_keys(input, document, key_events(input.page, &Chord::for_typing(character), KeyAction::Press))
                        .await?;
                input.page.sent_input.lock().characters += 1;
                there
            }
            _ => insert_text(input, document, grapheme).await?,
        };
        if !there && done + 1 < graphemes.len() {
            let cause = input.before_send(document).err().unwrap_or(BrowserError::DocumentGone.into());
            return Err(PartialFailure::after(Some("typed only the start of the text".into()), cause));
        } else if !there {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Enters text in one go, between key events for pages that listen only to those.
pub(super) async fn insert_text(input: &Input<'_>, document: &Document, text: &str) -> Result<bool> {
    input.before_send(document)?;
    input.page.sent_input.lock().characters += text.chars().count();
    let (top, key) = (input.page.top()?, Key::unidentified());
    let sent = try_join3(
        input.page.send(&top, &key.down(Modifiers::NONE)),
        input.page.send(&top, &InsertText { text: text.to_owned() }),
        input.page.send(&top, &key.up(Modifiers::NONE)),
    );
    Ok(input.unless_interrupted(document, sent).await?.is_some())
}

/// Returns how often the text occurs; the first is selected.
pub async fn select_text(input: &Input<'_>, within: Option<&mut ActionTarget>, text: Option<&str>) -> Result<usize> {
    let select = |node| SelectText { node, text: text.map(str::to_owned) };
    let found = match within {
        Some(subject) => {
            let found =
                actionability::call_when_actionable(input, subject, |element| select(Some(element.node))).await?;
            input.policy.before_action(&subject.element, None).await;
            found
        }
        None => match input.page.call(&input.page.top()?, &select(None)).await? {
            Actionability::Ready(found) => found,
            Actionability::Blocked(_) => 0,
        },
    };
    if found == 0 { Err(InputError::NoSuchText(text.unwrap_or_default().into()).into()) } else { Ok(found) }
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
