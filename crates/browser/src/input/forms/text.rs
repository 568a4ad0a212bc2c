//! Fields that are typed into. Controlled inputs and editors believe only real input.

use futures_util::future::join;
use tabwright_protocol::page::{
    NodeId,
    input::{Actionability, Caret, Commit, FieldKind, FieldValue, FocusElement, ReadField, ValueMatch},
};

use super::{FillOptions, FillResult, ReadyField, select};
use crate::{
    dom,
    error::Result,
    input::{
        Input, actionability,
        error::InputError,
        keyboard::{self, KeyAction},
        keys::Chord,
    },
};

#[derive(Clone, Copy, PartialEq)]
enum TypingMode {
    Insert,
    KeyByKey,
}

pub(super) async fn fill(input: &Input<'_>, mut ready: ReadyField, entry: &FillOptions) -> Result<FillResult> {
    let given = ready.single_value(&entry.values)?;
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
        _ => {}
    }

    let caret = if entry.append { Caret::End } else { Caret::SelectAll };
    let mode = if entry.pick.is_some() { TypingMode::KeyByKey } else { TypingMode::Insert };
    // A mask may take only one character for each event.
    let may_be_masked = ready.field.kind == FieldKind::Line && !entry.append && text.chars().nth(1).is_some();
    let read_request = |commit| ReadField { commit, ..ready.read_request(Some(text)) };
    let first_reading = read_request(if may_be_masked { Commit::UnlessDifferent } else { Commit::Yes });
    let attempt = async || -> Result<(bool, Option<FieldValue>)> {
        let there = send_text(input, ready, node, caret, text, mode).await?;
        let read = async {
            if there && entry.pick.is_none() {
                super::read_field(input, &ready.element, &first_reading).await
            } else {
                Ok(None)
            }
        };
        let checks = join(check_focus_stayed(input, ready), read);
        let (stayed, value) =
            input.with_idle_check(&ready.element.document, entry.is_last && entry.pick.is_none(), checks).await;
        stayed.and(value).map(|value| (there, value))
    };

    let reattach_count = *input.reattach_count.lock();
    let mut outcome = attempt().await;
    input.reattach().await;
    let is_same = |value: &FieldValue| value.value_match == ValueMatch::Same;
    let has_arrived = outcome.as_ref().is_ok_and(|(_, value)| value.as_ref().is_some_and(is_same));
    if *input.reattach_count.lock() > reattach_count && !entry.append && !has_arrived {
        // The text may have been lost with the debugger. Only the field can tell.
        outcome = match super::read_field(input, &ready.element, &ready.read_request(Some(text))).await? {
            Some(value) if !is_same(&value) => attempt().await,
            Some(_) if entry.pick.is_none() => {
                Ok((true, super::read_field(input, &ready.element, &first_reading).await?))
            }
            value => Ok((value.is_some(), None)),
        };
    }
    let (true, value) = outcome? else { return Ok(FillResult::of(&ready.element)) };
    if let Some(pick) = &entry.pick {
        return select::pick_suggestion(input, ready, pick).await;
    }
    if !may_be_masked || value.as_ref().is_none_or(|value| value.value_match != ValueMatch::Different) {
        let is_final = entry.is_last && *input.reattach_count.lock() == reattach_count;
        return Ok(FillResult { is_final, ..FillResult::checked(&ready.element, value, first_reading)? });
    }
    send_text_checked(input, ready, node, Caret::SelectAll, "", TypingMode::Insert).await?;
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
    check_focus_stayed(input, ready).await
}

/// Returns whether the page is still there to take more.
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
    if let Actionability::Blocked(why) =
        input.call_script(document, &FocusElement { node, caret, exclusive: true }).await?
    {
        return Err(actionability::obstruction_error(input.page, &ready.element, document, why));
    }
    let press = async |keys| {
        keyboard::send_keys(
            input,
            document,
            keyboard::key_events(input.page, &Chord::from_name(keys), KeyAction::Press),
        )
        .await
    };
    // An editor may draw only part of its text, and keeps a selection of its own.
    if ready.field.kind == FieldKind::Editor {
        let to_end = if cfg!(target_os = "macos") { "cmd+ArrowDown" } else { "ctrl+End" };
        press(if caret == Caret::SelectAll { "cmd+a" } else { to_end }).await?;
    }
    Ok(match mode {
        _ if text.is_empty() => caret != Caret::SelectAll || press("Backspace").await?,
        TypingMode::Insert => keyboard::insert_text(input, document, text).await?,
        TypingMode::KeyByKey => keyboard::type_keys(input, document, text).await?,
    })
}

async fn check_focus_stayed(input: &Input<'_>, ready: &ReadyField) -> Result<()> {
    let document = &ready.element.document;
    match input.read_interceptor(document).await?.and_then(|seen| seen.intercepted) {
        Some(by) => {
            // The guard kept the text from the element that took the focus.
            input.page.sent_input.lock().characters = 0;
            let by = dom::register(input.page, document, by).to_string();
            Err(InputError::FocusTaken { target: ready.element.to_string(), by }.into())
        }
        None => Ok(()),
    }
}
