//! Empties a dropdown or a combobox. An empty text proves nothing, because many bring their choice back when left.

use tabwright_protocol::page::input::{Expected, Verdict, Widget};

use super::{
    FillOptions, FillResult, ReadyField,
    error::FormError,
    select::{self, OptionWait},
    widget::{self, Leave},
};
use crate::{error::Result, input::Input};

/// Tries the field's text, then its clear button or Backspace, and then its list.
pub(super) async fn clear(input: &Input<'_>, ready: &ReadyField, options: &FillOptions) -> Result<FillResult> {
    let is_typed = select::is_typed(ready);
    let has_text = is_typed && ready.field.value.length > 0;
    if has_text && let Some(emptied) = unless_refused(empty_text(input, ready).await)? {
        return Ok(emptied);
    }
    let nothing = Expected::Dropdown { wanted: Vec::new(), labels: Vec::new(), exclusive: true };
    let mut now = widget::read(input, ready, &nothing).await?;
    // Outside a text field, Backspace may be one of the page's shortcuts.
    if let Some(held) = now.as_ref().filter(|now| is_typed || now.remover.is_some() || now.chips > 0) {
        if has_text && held.remover.is_none() {
            unless_refused(widget::type_text(input, ready, "").await)?;
        }
        select::remove_chips(input, ready, &nothing, held.chips.max(1)).await?;
        widget::leave(input, ready, Leave::ForGood).await?;
        super::settle(input).await;
        now = widget::read(input, ready, &nothing).await?;
    }

    let mut is_list_clear = true;
    // A dropdown's face may show nothing even while it has a choice.
    if now.is_some_and(|now| now.verdict != Verdict::Holds || !is_typed) {
        select::open(input, ready).await?;
        let list = select::wait_for_options(input, ready, "", OptionWait::Short).await?;
        if list.multiple {
            select::deselect_others(input, ready, &[]).await?;
            is_list_clear = select::are_marked(input, ready, &[], true).await?;
        } else if !is_typed && list.matches.iter().any(|found| !found.is_empty()) {
            // An option such as "None" has the empty value.
            let options = FillOptions { values: vec![String::new()], ..options.clone() };
            return Box::pin(select::choose_all(input, ready, &options)).await;
        }
        if is_typed || select::is_open(&select::find_options(input, ready, &[]).await?) {
            select::close(input, ready).await?;
        }
    }
    match widget::wait_for(input, ready, &nothing).await? {
        Some(now) if now.verdict != Verdict::Holds || !is_list_clear => {
            Err(FormError::NotCleared { field: ready.element.to_string(), shows: now.value.shown }.into())
        }
        now => widget::conclude(ready, &nothing, now),
    }
}

async fn empty_text(input: &Input<'_>, ready: &ReadyField) -> Result<FillResult> {
    let mut emptied = widget::type_text(input, ready, "").await?;
    if ready.field.widget == Some(Widget::SearchBox) {
        widget::leave(input, ready, Leave::AndReturn).await?;
    } else {
        widget::leave(input, ready, Leave::ForGood).await?;
        super::settle(input).await;
    }
    super::verify(input, &mut emptied).await?;
    match emptied.value.as_ref().filter(|value| value.length > 0) {
        Some(value) => Err(FormError::refused(&ready.element, value).into()),
        None => widget::return_to(input, ready).await.map(|()| emptied),
    }
}

fn unless_refused(filled: Result<FillResult>) -> Result<Option<FillResult>> {
    match filled {
        Err(failure) if matches!(failure.downcast_ref(), Some(FormError::Refused { .. })) => Ok(None),
        filled => filled.map(Some),
    }
}
