//! Presses keys, and types and selects text, in whichever document has the focus.

use futures_util::future::{try_join_all, try_join3};
use tabwright_protocol::ErrorCode;
use tabwright_protocol::page::input::{
    Actionability, AwaitFrames, Blur, Caret, Commit, Field, FieldKind, FieldValue, Focus, FocusElement, Focused,
    Obstruction, ReadField, ReadFocus, SelectText,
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
    error::{BrowserError, Fault, PartialFailure, Result},
    page::Page,
    tab::{self, Document, KeyboardState, TabEvent},
};

/// Each key takes a few milliseconds, so longer text is inserted all at once after its first key.
const MAX_KEYSTROKES: usize = 400;

#[derive(Debug, thiserror::Error)]
#[error("The page moved the focus to {0}, which a key could press, so typing stopped.")]
struct FocusOnControl(String);

impl Fault for FocusOnControl {
    fn code(&self) -> ErrorCode {
        ErrorCode::Covered
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyAction {
    Press,
    Down,
    Up,
}

#[derive(Debug)]
pub struct KeyPressResult {
    pub in_secret_field: bool,
    /// The key opened a dialog or started a navigation.
    pub interrupted: bool,
}

#[derive(Debug)]
pub struct TypeResult {
    pub field: Element,
    /// The field's value afterwards. `None` unless all of the text went to this field and it is still on the page.
    pub value: Option<FieldValue>,
}

pub(super) fn held_modifiers(page: &Page) -> Modifiers {
    Modifiers::from_bits(page.tab().slot::<KeyboardState>().lock().modifiers)
}

pub async fn focus(input: &Input<'_>, target: &mut ActionTarget) -> Result<()> {
    move_focus(input, target).await?;
    input.policy.before_action(&target.element, None).await;
    Ok(())
}

/// Focuses the target and waits until out-of-process frames know of it. Until they do, keys go to the previous frame.
pub(super) async fn move_focus(input: &Input<'_>, target: &mut ActionTarget) -> Result<()> {
    input.page.gate().check_input(&target.element.document.site)?;
    let request = |element: &Element| FocusElement { node: element.node, caret: Caret::Kept, exclusive: false };
    actionability::call_when_actionable(input, target, request).await?;
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    while input.page.has_out_of_process_frames()
        && !read_focus(input).await.is_ok_and(|(now, _)| now.id == target.element.document.id)
    {
        if Instant::now() >= deadline {
            return Err(InputError::Unfocusable(target.element.to_string()).into());
        }
        input.page.call(&input.page.top()?, &AwaitFrames { count: 1 }).await?;
    }
    Ok(())
}

/// Finds the focused element, descending into frames, and installs the interceptor in its document. Fails if the gate
/// does not allow that frame.
pub(super) async fn read_focus(input: &Input<'_>) -> Result<(Document, Focused)> {
    input.reattach().await;
    tab::check_rendered(input.page.tab()).await?;
    let mut document = input.page.top()?;
    input.mark_interceptor_armed();
    loop {
        crate::pdf::refuse_input(&document)?;
        let read = ReadFocus { reveal: input.page.reveals_secrets(&document) };
        match input.call_script(&document, &read).await? {
            Focus::Here(focused) => return Ok((document, *focused)),
            Focus::Frame(frame) => {
                document = input.page.child_document(&document, frame).await?.ok_or(InputError::OpaqueFrame)?;
            }
        }
    }
}

pub async fn press(input: &Input<'_>, chord: &Chord, action: KeyAction) -> Result<KeyPressResult> {
    // Enter and Space can activate a control, so the policy is asked as for a click. If it had to wait, the focus may
    // have moved and is read again.
    let mut approved = None;
    let (document, focused) = loop {
        let (document, focused) = read_focus(input).await?;
        let control = match chord {
            _ if chord.is("Enter") => &focused.on_enter,
            _ if chord.is(" ") => &focused.on_space,
            _ => &None,
        };
        let Some(control) = control else { break (document, focused) };
        let current = Some((document.id, control.element.clone()));
        if current == approved || !input.check_press(&document, control).await? {
            break (document, focused);
        }
        approved = current;
    };
    let events = key_events(input.page, chord, action);
    let expected = !events.is_empty();
    send_keys(input, &document, events).await?;

    let result = input.read_interceptor(&document).await?;
    if expected && result.as_ref().is_some_and(|result| result.presses == 0 && result.intercepted.is_none()) {
        return Err(InputError::NotObserved("the key".into()).into());
    }
    input.page.sent_input.lock().keys += 1;
    let interrupted = result.is_none();
    let result = result.unwrap_or_default();
    if let Some(control) = result.intercepted {
        input.page.sent_input.lock().keys -= 1;
        return Err(FocusOnControl(dom::register(input.page, &document, control).to_string()).into());
    }
    if result.paste_refused {
        if focused.field.as_ref().is_some_and(|field| !matches!(field.kind, FieldKind::Pressable | FieldKind::Other)) {
            return Err(InputError::PasteRefused.into());
        }
        // Outside a field, the page may use the shortcut for a clipboard of its own.
        input.page.tab().report(TabEvent::Line("no text was pasted, since this agent has copied none".into()));
    }
    let in_secret_field = focused.field.is_some_and(|field| field.secret.is_some());
    Ok(KeyPressResult { in_secret_field, interrupted })
}

/// Builds the events for a chord, and records which modifiers they leave held.
fn key_events(page: &Page, chord: &Chord, action: KeyAction) -> Vec<DispatchKeyEvent> {
    let keyboard = page.tab().slot::<KeyboardState>();
    let mut keyboard = keyboard.lock();
    let mut held = Modifiers::from_bits(keyboard.modifiers);
    let to_change = if action == KeyAction::Up { chord.modifiers } else { chord.modifiers.without(held) };
    let key = chord.with(held).key;
    let mut events = Vec::new();
    if action != KeyAction::Up {
        for (modifier, key) in to_change.keys() {
            held = held | modifier;
            events.push(key.down(held));
        }
        events.extend(key.as_ref().map(|key| key.down(held)));
    }
    if action != KeyAction::Down {
        events.extend(key.as_ref().map(|key| key.up(held)));
        for (modifier, key) in to_change.keys().rev() {
            held = held.without(modifier);
            events.push(key.up(held));
        }
    }
    keyboard.modifiers = held.bits();
    events
}

/// Returns false if the page interrupted the input, for example with a dialog or a navigation.
async fn send_keys(input: &Input<'_>, document: &Document, events: Vec<DispatchKeyEvent>) -> Result<bool> {
    input.before_send(document)?;
    // Keys are sent to the top document, and Chrome routes them to the focused frame.
    let top = input.page.top()?;
    let sent: Vec<_> = events.iter().map(|event| input.page.send(&top, event)).collect();
    Ok(input.unless_interrupted(document, try_join_all(sent)).await?.is_some())
}

/// Presses and releases a chord without the checks that `press` makes. Returns false if the page interrupted it.
pub(super) async fn send_chord(input: &Input<'_>, document: &Document, chord: &Chord) -> Result<bool> {
    send_keys(input, document, key_events(input.page, chord, KeyAction::Press)).await
}

/// Types at the caret. Line breaks and tabs are sent as the Enter and Tab keys.
pub async fn type_text(input: &Input<'_>, text: &str) -> Result<TypeResult> {
    let text = text.replace("\r\n", "\n");
    let (mut first, mut value) = (None, None);
    for segment in text.split_inclusive(['\n', '\r', '\t']) {
        match type_segment(input, segment, segment.len() == text.len()).await {
            Ok(typed) => (first, value) = (first.or(Some(typed.field)), typed.value),
            Err(cause) => return Err(PartialFailure::after(first.map(|it| format!("began typing into {it}")), cause)),
        }
    }
    Ok(TypeResult { field: first.ok_or(InputError::NothingFocused)?, value })
}

/// Types the text for one field, then presses the Enter or Tab that ends the segment, if there is one.
async fn type_segment(input: &Input<'_>, segment: &str, reads_back: bool) -> Result<TypeResult> {
    let text = segment.trim_end_matches(['\n', '\r', '\t']);
    let (document, focused) = read_focus(input).await?;
    let field = focused.field.ok_or(InputError::NothingFocused)?;
    let element = dom::register(input.page, &document, field.element.clone());
    let mut value = None;
    if !text.is_empty() {
        check_typable(&field, &element)?;
        input.disarm_interceptor();
        let secret = input.policy.before_typing(&document, &field, text).await?;
        let (focused_document, now) = read_focus(input).await?;
        if focused_document.id != document.id || now.field.is_none_or(|now| now.element.node != element.node) {
            return Err(InputError::Unfocusable(element.to_string()).into());
        }
        // A secret is inserted all at once, so that no part of it can land in another field if the focus moves.
        let insert_at_once = secret.is_some() && !matches!(field.kind, FieldKind::Boxes { .. });
        let reveal = secret.is_none() && input.page.reveals_secrets(&document);
        let text = secret.as_deref().unwrap_or(text);
        if insert_at_once {
            insert_text(input, &document, text).await?
        } else {
            type_keys(input, &document, text).await?
        };
        let result = input.read_interceptor(&document).await?;
        if let Some((keys, Some(control))) = result.as_ref().map(|it| (it.presses as usize, it.intercepted.clone())) {
            let swallowed: usize = text.graphemes(true).skip(keys).map(|it| it.chars().count()).sum();
            let sent = &mut input.page.sent_input.lock().characters;
            *sent = sent.saturating_sub(swallowed);
            let total = text.chars().count();
            let done = format!("typed {} of {total} characters into {element}", total - swallowed);
            let cause = FocusOnControl(dom::register(input.page, &document, control).to_string());
            return Err(PartialFailure::after(Some(done), cause.into()));
        }
        // If the focus moved into a frame that is not granted, this document may not have seen the keys.
        if result.is_some_and(|result| result.presses == 0) && !input.page.has_frames_denying_input() {
            return Err(InputError::NotObserved("the keys".into()).into());
        }
        if segment.ends_with(['\n', '\r'])
            && let (document, Focused { field: Some(now), .. }) = read_focus(input).await?
            && now.kind == FieldKind::Pressable
        {
            let cause = FocusOnControl(dom::register(input.page, &document, now.element).to_string());
            let done = format!("typed a line into {element}, without its Enter");
            return Err(PartialFailure::after(Some(done), cause.into()));
        }
        let holds_text = matches!(field.kind, FieldKind::Line | FieldKind::Lines | FieldKind::Number);
        if reads_back && holds_text && segment == text {
            let read =
                ReadField { node: element.node, wanted: Some(text.into()), commit: Commit::No, blur: Blur::No, reveal };
            value = input.call_after_input(&document, &read).await?;
        }
    }
    if text.len() < segment.len() {
        press(input, &Chord::from_name(if segment.ends_with('\t') { "Tab" } else { "Enter" }), KeyAction::Press)
            .await?;
    }
    Ok(TypeResult { field: element, value })
}

/// Types key by key. Returns false if the page interrupted the last key, and fails if it interrupted an earlier one.
pub(super) async fn type_keys(input: &Input<'_>, document: &Document, text: &str) -> Result<bool> {
    let mut graphemes: Vec<_> = text.graphemes(true).collect();
    if graphemes.len() > MAX_KEYSTROKES {
        // A spreadsheet starts to edit a cell only on a real key.
        let (first, rest) = text.split_at(graphemes[0].len());
        graphemes = vec![first, rest];
    }
    for (index, grapheme) in graphemes.iter().enumerate() {
        if index > 0 && input.page.has_frames_denying_input() {
            read_focus(input).await?;
        }
        let can_continue = match grapheme.chars().collect::<Vec<_>>()[..] {
            [character] if character.len_utf16() == 1 && !character.is_control() => {
                let can_continue = send_chord(input, document, &Chord::for_typing(character)).await?;
                input.page.sent_input.lock().characters += 1;
                can_continue
            }
            _ => insert_text(input, document, grapheme).await?,
        };
        if !can_continue && index + 1 < graphemes.len() {
            let cause = input.before_send(document).err().unwrap_or(BrowserError::DocumentGone.into());
            return Err(PartialFailure::after(Some("typed only the start of the text".into()), cause));
        } else if !can_continue {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Inserts text all at once. It is wrapped in a key down and a key up, for pages that listen only to key events.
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

/// Selects the first occurrence of `text`, and returns the number of occurrences.
pub async fn select_text(input: &Input<'_>, within: Option<&mut ActionTarget>, text: Option<&str>) -> Result<usize> {
    let select = |node| SelectText { node, text: text.map(str::to_owned) };
    let in_document = async |document: &Document| -> Result<usize> {
        Ok(match input.page.call(document, &select(None)).await? {
            Actionability::Ready(found) => found,
            Actionability::Blocked(Obstruction::OwnSelection) => return Err(InputError::OwnSelection.into()),
            Actionability::Blocked(_) => 0,
        })
    };
    let found = match within {
        Some(ActionTarget { element, .. }) if element.role == "iframe" => {
            let inner = input.page.child_document(&element.document, element.node).await?;
            let inner = inner.ok_or(InputError::OpaqueFrame)?;
            input.page.check(&inner)?;
            input.page.gate().check_input(&inner.site)?;
            input.policy.before_action(element, None).await;
            in_document(&inner).await?
        }
        Some(target) => {
            dom::find_editor_models(input.page, &target.element.document, target.element.node).await?;
            let found =
                actionability::call_when_actionable(input, target, |element| select(Some(element.node))).await?;
            input.policy.before_action(&target.element, None).await;
            found
        }
        None => in_document(&input.page.top()?).await?,
    };
    if found == 0 { Err(InputError::NoSuchText(text.unwrap_or_default().into()).into()) } else { Ok(found) }
}

fn check_typable(field: &Field, element: &Element) -> Result<()> {
    match field.kind {
        _ if field.read_only => Err(InputError::ReadOnly(element.to_string()).into()),
        FieldKind::Pressable | FieldKind::Toggle { .. } | FieldKind::File => {
            Err(InputError::TakesNoText(element.to_string()).into())
        }
        _ => Ok(()),
    }
}
