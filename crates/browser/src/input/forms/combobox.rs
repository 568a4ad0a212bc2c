//! Enters a value in a text field that has a list of options.
//!
//! Nothing in such a field says whether it keeps text that is none of its options. Leaving the field tells.

use tabwright_protocol::{
    ErrorCode,
    page::input::{AwaitFrames, Caveat, Expected, ValueMatch, Widget},
};

use super::{
    FillOptions, FillResult, ReadyField,
    error::FormError,
    select::{self, OptionWait},
    widget::{self, Leave},
};
use crate::{error::Result, input::Input};

pub(super) enum Entered {
    /// The label of the option that was chosen.
    Option(String),
    Text(Box<FillResult>),
}

pub(super) async fn enter(
    input: &Input<'_>,
    ready: &ReadyField,
    wanted: &str,
    options: &FillOptions,
) -> Result<Entered> {
    let mut typed = match widget::type_text(input, ready, wanted).await {
        Err(failure) if matches!(failure.downcast_ref(), Some(FormError::Refused { .. })) => {
            return select::choose_from_closed(input, ready, wanted, OptionWait::Long).await.map(Entered::Option);
        }
        typed => typed?,
    };
    let Some(value) = &typed.value else { return Ok(Entered::Text(typed.into())) };
    if value.value_match == ValueMatch::Chips {
        if value.length > 0 {
            finish_chips(input, ready, wanted).await?;
        }
        return Ok(Entered::Option(wanted.to_owned()));
    }
    let is_search_box = ready.field.widget == Some(Widget::SearchBox);
    if !is_search_box && let Some(label) = select::click_exact_match(input, ready, wanted).await? {
        return Ok(Entered::Option(label));
    }

    let takes_tags =
        input.unless_interrupted(&ready.element.document, takes_tags(input, ready, wanted)).await? == Some(true);
    let is_one_of_several = options.values.len() > 1;
    if is_search_box && !is_one_of_several {
        widget::leave(input, ready, Leave::AndReturn).await?;
    } else {
        // A field may drop its text on a timer, which coming back too soon would cancel.
        widget::leave(input, ready, Leave::ForGood).await?;
        super::settle(input).await;
    }
    let is_kept = super::verify(input, &mut typed).await.is_ok()
        && typed.value.as_ref().is_none_or(|value| {
            matches!(value.value_match, ValueMatch::Same | ValueMatch::Reformatted | ValueMatch::Cut)
        });
    let expected = Expected::Dropdown { wanted: vec![wanted.to_owned()], labels: Vec::new(), exclusive: false };
    let now = widget::read(input, ready, &expected).await?;
    let has_chips = now.as_ref().is_some_and(|now| now.chips > 0);
    if is_kept && (is_one_of_several || has_chips || takes_tags || (options.is_list && !is_search_box)) {
        // A field for tags makes one of its text on Enter.
        widget::type_text(input, ready, wanted).await?;
        widget::leave(input, ready, Leave::AfterEnter).await?;
        return match widget::read(input, ready, &expected).await? {
            Some(now) if now.held != [true] => {
                Err(FormError::NotTaken { field: ready.element.to_string(), shows: now.value.shown }.into())
            }
            _ => Ok(Entered::Option(wanted.to_owned())),
        };
    }
    if is_kept && !is_search_box && now.is_none() {
        // A cell's editor closes when it is left, and may have taken its first option as it did.
        return Ok(Entered::Text(FillResult::new(&ready.element).into()));
    }
    if is_kept {
        if !is_search_box {
            typed.caveat = Some(Caveat::NoOption);
            widget::return_to(input, ready).await?;
        }
        return Ok(Entered::Text(typed.into()));
    }
    if now.is_some_and(|now| now.held == [true]) {
        return Ok(Entered::Option(wanted.to_owned()));
    }
    wait_and_choose(input, ready, wanted).await.map(Entered::Option)
}

/// For a field that has made chips of the text up to its last comma. Fails if it makes none of the rest.
async fn finish_chips(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<()> {
    widget::leave(input, ready, Leave::AfterEnter).await?;
    match ready.read(input, &ready.read_request(Some(wanted))).await? {
        Some(now) if now.length > 0 => {
            Err(FormError::NotTaken { field: ready.element.to_string(), shows: now.shown }.into())
        }
        _ => Ok(()),
    }
}

/// Only its list says that a field takes several values. If the text has filtered out every option, the field is emptied
/// for a moment to bring the list back.
async fn takes_tags(input: &Input<'_>, ready: &ReadyField, text: &str) -> Result<bool> {
    let list = select::find_options(input, ready, &[]).await?;
    // In an empty field, Backspace might remove a choice.
    let has_text = ready.read(input, &ready.read_request(None)).await?.is_some_and(|value| value.length > 0);
    let was_empty = ready.field.value.length == 0;
    if ready.field.widget == Some(Widget::SearchBox) || !has_text || !was_empty || list.has_state {
        return Ok(list.multiple);
    }
    match widget::type_text(input, ready, "").await {
        // The page keeps the focus in its popup, and the text is still there.
        Err(failure) if failure.code() == ErrorCode::Covered => return Ok(list.multiple),
        emptied => emptied?,
    };
    input.page.call(&ready.element.document, &AwaitFrames { count: 2 }).await?;
    let multiple = select::find_options(input, ready, &[]).await?.multiple;
    widget::type_text(input, ready, text).await.map(|_| multiple)
}

/// For a field that has dropped the text, and so needs an option: waits for late ones, and accepts a partial match.
async fn wait_and_choose(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<String> {
    if let Err(failure) = widget::type_text(input, ready, wanted).await {
        // A field may bring its text back when it is entered, and hand the focus to its list before any key arrives.
        let now = ready.read(input, &ready.read_request(Some(wanted))).await?;
        if failure.code() != ErrorCode::Covered || now.is_none_or(|now| now.value_match != ValueMatch::Same) {
            return Err(failure);
        }
    }
    let chosen = select::click_match(input, ready, wanted, OptionWait::Long).await;
    if chosen.is_err() {
        widget::leave(input, ready, Leave::ForGood).await?;
    }
    match chosen {
        // The whole list may have the option under its value, and otherwise the error can say what there is.
        Err(failure) if select::is_no_such_option(&failure) => {
            select::choose_from_closed(input, ready, wanted, OptionWait::Short).await
        }
        chosen => chosen,
    }
}
