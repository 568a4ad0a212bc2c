//! Fills text fields by typing, because controlled inputs and rich-text editors ignore a value that a script sets.

use futures_util::future::join;
use tabwright_protocol::page::{
    NodeId,
    editors::{AwaitPaste, PasteOutcome, PreparePaste},
    input::{
        Actionability, AwaitFrames, Blur, Caret, Commit, FieldKind, FieldValue, FocusElement, Obstruction, ReadField,
        ValueMatch,
    },
};

use super::{FillOptions, FillResult, ReadyField, error::FormError, select};
use crate::{
    dom::{self, Element},
    error::Result,
    input::{Input, actionability, keyboard, keys::Chord},
};

/// Each line takes a few round trips, so longer text is inserted all at once.
const MAX_TYPED_LINES: usize = 500;

#[derive(Clone, Copy, PartialEq)]
enum TypingMode {
    Insert,
    KeyByKey,
}

pub(super) async fn fill(input: &Input<'_>, mut ready: ReadyField, options: &FillOptions) -> Result<FillResult> {
    let given = ready.single_value(&options.values)?;
    let secret = input.policy.before_typing(&ready.element.document, &ready.field, given).await?;
    ready.reveal &= secret.is_none();
    let text = secret.as_deref().unwrap_or(given);
    if input.page.has_out_of_process_frames() {
        keyboard::move_focus(input, &mut ready.element.clone().into()).await?;
    }
    let (ready, node) = (&ready, ready.element.node);
    match &ready.field.kind {
        FieldKind::Boxes { boxes } => return fill_boxes(input, ready, boxes, text).await,
        FieldKind::Number if !text.is_empty() && !text.trim().parse::<f64>().is_ok_and(f64::is_finite) => {
            return Err(ready.format_error("a number such as 12.5"));
        }
        FieldKind::Line if text.contains(['\n', '\r']) => {
            return Err(ready.format_error("one line (submit presses Enter)"));
        }
        FieldKind::Editor => dom::find_editor_models(input.page, &ready.element.document, node).await?,
        _ => {}
    }

    let caret = if options.append { Caret::End } else { Caret::SelectAll };
    let mode = if options.pick.is_some() { TypingMode::KeyByKey } else { TypingMode::Insert };
    // An input mask may accept only one character per event. If inserting gives a different value, it is retyped below.
    let may_be_masked = ready.field.kind == FieldKind::Line && !options.append && text.chars().nth(1).is_some();
    let blur = if options.is_last { Blur::IfIdle } else { Blur::No };
    let read_request = |commit| ReadField { commit, blur, ..ready.read_request(Some(text)) };
    let first_read = read_request(if may_be_masked { Commit::UnlessDifferent } else { Commit::Yes });
    let attempt = async || -> Result<(bool, Option<FieldValue>)> {
        let can_continue = send_text(input, ready, node, caret, text, mode).await?;
        let read = async {
            if can_continue && options.pick.is_none() { ready.read(input, &first_read).await } else { Ok(None) }
        };
        let checks = join(check_focus_stayed(input, ready, text), read);
        let (focus_check, value) =
            input.with_idle_check(&ready.element.document, options.is_last && options.pick.is_none(), checks).await;
        focus_check.and(value).map(|value| (can_continue, value))
    };

    let reattach_count = *input.reattach_count.lock();
    let mut outcome = attempt().await;
    input.reattach().await;
    let is_same = |value: &FieldValue| value.value_match == ValueMatch::Same;
    let has_arrived = outcome.as_ref().is_ok_and(|(_, value)| value.as_ref().is_some_and(is_same));
    if *input.reattach_count.lock() > reattach_count && !options.append && !has_arrived {
        // The text may have been lost when the debugger detached, so read the field to find out.
        outcome = match ready.read(input, &ready.read_request(Some(text))).await? {
            Some(value) if !is_same(&value) => attempt().await,
            Some(_) if options.pick.is_none() => Ok((true, ready.read(input, &first_read).await?)),
            value => Ok((value.is_some(), None)),
        };
    }
    let (true, value) = outcome? else { return Ok(FillResult::new(&ready.element)) };
    if let Some(pick) = &options.pick {
        return select::pick_suggestion(input, ready, pick).await;
    }
    if !may_be_masked || value.as_ref().is_none_or(|value| value.value_match != ValueMatch::Different) {
        let is_final = options.is_last && *input.reattach_count.lock() == reattach_count;
        return Ok(FillResult { is_final, ..FillResult::checked(&ready.element, value, first_read)? });
    }
    let has_text = value.as_ref().is_some_and(|value| value.length > 0);
    if has_text && value.is_some_and(|value| !value.changed) {
        // A title that is edited in place may ignore all input until it has been clicked.
        super::click_element(input, &ready.element).await?;
    }
    // In an empty field, Backspace might remove a chip.
    if has_text {
        send_text_checked(input, ready, node, Caret::SelectAll, "", TypingMode::Insert).await?;
    }
    send_text_checked(input, ready, node, Caret::Kept, text, TypingMode::KeyByKey).await?;
    super::read_back(input, &ready.element, read_request(Commit::Yes)).await
}

async fn fill_boxes(input: &Input<'_>, ready: &ReadyField, boxes: &[NodeId], text: &str) -> Result<FillResult> {
    let code: String = text.chars().filter(|c| !c.is_whitespace() && *c != '-').collect();
    if code.chars().count() != boxes.len() {
        return Err(ready.format_error(&format!("{} characters, one for each box", boxes.len())));
    }
    for (&node, character) in boxes.iter().zip(code.chars()) {
        send_text_checked(input, ready, node, Caret::SelectAll, &character.to_string(), TypingMode::KeyByKey).await?;
    }
    super::read_back(input, &ready.element, ready.read_request(Some(&code))).await
}

async fn send_text_checked(
    input: &Input<'_>,
    ready: &ReadyField,
    node: NodeId,
    caret: Caret,
    text: &str,
    mode: TypingMode,
) -> Result<()> {
    send_text(input, ready, node, caret, text, mode).await?;
    check_focus_stayed(input, ready, text).await
}

/// Focuses `node` and enters the text. Returns false if the page interrupted the input.
async fn send_text(
    input: &Input<'_>,
    ready: &ReadyField,
    node: NodeId,
    caret: Caret,
    text: &str,
    mode: TypingMode,
) -> Result<bool> {
    let document = &ready.element.document;
    input.mark_interceptor_armed();
    if let Actionability::Blocked(obstruction) =
        input.call_script(document, &FocusElement { node, caret, exclusive: true }).await?
    {
        return Err(actionability::obstruction_error(input.page, &ready.element, document, obstruction));
    }
    let press = async |keys| keyboard::send_chord(input, document, &Chord::from_name(keys)).await;
    // An editor may render only part of its text and track its own selection, so set the selection with its shortcuts.
    if ready.field.kind == FieldKind::Editor {
        let to_end = if cfg!(target_os = "macos") { "cmd+ArrowDown" } else { "ctrl+End" };
        press(if caret == Caret::SelectAll { "cmd+a" } else { to_end }).await?;
        // An editor hears of its new selection in a later task. A Backspace before that would delete one character.
        if text.is_empty() {
            input.call_after_input(document, &AwaitFrames { count: 1 }).await?;
        }
    }
    Ok(match mode {
        _ if text.is_empty() => caret != Caret::SelectAll || press("Backspace").await?,
        TypingMode::Insert if ready.field.kind == FieldKind::Editor => {
            paste_or_insert(input, ready, caret, text).await?
        }
        TypingMode::Insert => keyboard::insert_text(input, document, text).await?,
        TypingMode::KeyByKey => keyboard::type_keys(input, document, text).await?,
    })
}

/// Pastes into an editor, or inserts the text if the editor does not handle a paste. Returns false if the page
/// interrupted the input.
async fn paste_or_insert(input: &Input<'_>, ready: &ReadyField, caret: Caret, text: &str) -> Result<bool> {
    let Element { document, node, .. } = &ready.element;
    let prepare = PreparePaste { node: *node, text: text.to_owned(), replaces: caret == Caret::SelectAll };
    if input.call_script(document, &prepare).await? {
        let outcome = match keyboard::send_chord(input, document, &Chord::unidentified()).await? {
            true => input.call_after_input(document, &AwaitPaste {}).await?,
            false => None,
        };
        match outcome {
            Some(PasteOutcome::NeedsEnter) if text.lines().count() <= MAX_TYPED_LINES => {
                return type_lines(input, ready, text).await;
            }
            Some(PasteOutcome::NeedsEnter | PasteOutcome::Ignored) => {}
            Some(PasteOutcome::Taken) | None => {
                input.page.sent_input.lock().characters += text.chars().count();
                return Ok(outcome.is_some());
            }
        }
    }
    keyboard::insert_text(input, document, text).await
}

/// Inserts each line, with Enter between them. Returns false if the page interrupted the input.
async fn type_lines(input: &Input<'_>, ready: &ReadyField, text: &str) -> Result<bool> {
    let document = &ready.element.document;
    let mut has_kept_text = false;
    let lines: Vec<_> = text.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    for (index, line) in lines.iter().enumerate() {
        if !line.is_empty() && !keyboard::insert_text(input, document, line).await? {
            return Ok(false);
        }
        if index + 1 < lines.len() && !keyboard::send_chord(input, document, &Chord::from_name("Enter")).await? {
            return Ok(false);
        }
        if !has_kept_text && !line.is_empty() {
            super::settle(input).await;
            let Some(value) = ready.read(input, &ready.read_request(None)).await? else { return Ok(false) };
            if value.length == 0 {
                return Err(FormError::SentOnEnter(ready.element.to_string()).into());
            }
            has_kept_text = true;
        }
    }
    Ok(true)
}

async fn check_focus_stayed(input: &Input<'_>, ready: &ReadyField, text: &str) -> Result<()> {
    let document = &ready.element.document;
    match input.read_interceptor(document).await?.and_then(|result| result.intercepted) {
        Some(by) => {
            // The interceptor swallowed the text, so the element that took the focus received none of it.
            {
                let characters = &mut input.page.sent_input.lock().characters;
                *characters = characters.saturating_sub(text.chars().count());
            }
            Err(actionability::obstruction_error(input.page, &ready.element, document, Obstruction::FocusTaken { by }))
        }
        None => Ok(()),
    }
}
