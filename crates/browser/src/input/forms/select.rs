//! Fills custom lists, dropdowns and suggestion lists by clicking their options.

use tabwright_protocol::{
    ErrorCode,
    page::input::{AwaitFrames, Expected, FieldKind, FindOptions, ListOption, Options, Verdict, Widget, WidgetValue},
};
use tokio::time::Instant;

use super::{
    FillOptions, FillResult, ReadyField,
    combobox::{self, Entered},
    error::FormError,
    widget::{self, Leave},
};
use crate::{
    dom,
    error::{Failure, PartialFailure, Result},
    input::{
        ACTIONABILITY_TIMEOUT, Input,
        keyboard::{self, KeyAction},
        keys::Chord,
    },
};

/// A list counts as complete once it has stayed the same for this many looks.
const MIN_STABLE_POLLS: u32 = 4;
const MAX_RETRIES: usize = 2;
const MAX_LIST_PAGES: u32 = 300;

/// How long to wait for an option that is not there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OptionWait {
    /// Until the list stops changing, even if it is empty.
    Short,
    /// Until the time limit, since options may be on their way from a server.
    Long,
}

pub(super) async fn choose_in_list(
    input: &Input<'_>,
    multiple: bool,
    ready: &ReadyField,
    options: &FillOptions,
) -> Result<FillResult> {
    let mut wanted = options.values.clone();
    let mut list = find_options(input, ready, &wanted).await?;
    if !multiple {
        ready.single_value(&wanted)?;
    } else if let Some(parts) = split_at_commas(&wanted).filter(|_| list.matches.iter().all(Vec::is_empty)) {
        list = find_options(input, ready, &parts).await?;
        wanted = parts;
    }
    let chosen = take_unique_matches(ready, &wanted, &mut list)?;
    for option in chosen.iter().filter(|option| !option.selected) {
        click_option(input, ready, option).await?;
    }
    let exclusive = multiple && !options.append;
    if exclusive {
        deselect_others(input, ready, &wanted).await?;
    }
    let filled = widget::confirm(input, ready, Expected::List { wanted, exclusive }).await?;
    Ok(FillResult { chosen: labels(chosen), ..filled })
}

/// Looks at the list afresh, because choosing one option may have deselected the others.
async fn deselect_others(input: &Input<'_>, ready: &ReadyField, wanted: &[String]) -> Result<()> {
    let look = async {
        input.page.call(&ready.element.document, &AwaitFrames { count: 1 }).await?;
        find_options(input, ready, wanted).await
    };
    let Some(list) = input.unless_interrupted(&ready.element.document, look).await? else { return Ok(()) };
    for option in &list.extra_selected {
        click_option(input, ready, option).await?;
    }
    Ok(())
}

fn split_at_commas(values: &[String]) -> Option<Vec<String>> {
    let [only] = values else { return None };
    let parts: Vec<_> = only.split(',').map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect();
    (parts.len() > 1).then_some(parts)
}

pub(super) fn is_no_such_option(failure: &Failure) -> bool {
    matches!(failure.downcast_ref(), Some(FormError::NoSuchOption { .. }))
}

fn is_typed(ready: &ReadyField) -> bool {
    let is_combobox = matches!(ready.field.widget, Some(Widget::Combobox | Widget::SearchBox));
    is_combobox && ready.field.kind != FieldKind::Dropdown && !ready.field.read_only
}

/// Chooses in a dropdown or a combobox, and fails unless it then holds just that.
pub(super) async fn choose(input: &Input<'_>, ready: &ReadyField, options: &FillOptions) -> Result<FillResult> {
    let values = options.pick.clone().map_or_else(|| options.values.clone(), |pick| vec![pick]);
    let options = FillOptions { values, pick: None, ..options.clone() };
    let filled = Box::pin(choose_all(input, ready, &options)).await;
    match (filled, split_at_commas(&options.values)) {
        (Err(failure), Some(values))
            if is_no_such_option(&failure) && find_options(input, ready, &[]).await?.multiple =>
        {
            Box::pin(choose_all(input, ready, &FillOptions { values, ..options })).await
        }
        (filled, _) => filled,
    }
}

async fn choose_all(input: &Input<'_>, ready: &ReadyField, options: &FillOptions) -> Result<FillResult> {
    let (wanted, exclusive) = (&options.values, !options.append);
    let expecting =
        |labels: &[String]| Expected::Dropdown { wanted: wanted.clone(), labels: labels.to_vec(), exclusive };
    let mut has_removed_chips = false;
    let mut retries = if is_typed(ready) { wanted.len().min(MAX_RETRIES) } else { 0 };
    loop {
        let held = widget::read(input, ready, &expecting(wanted)).await?.map(|now| now.held).unwrap_or_default();
        let mut chosen = Vec::new();
        for (index, value) in wanted.iter().enumerate() {
            chosen.push(match held.get(index) {
                // Where several can be chosen, choosing one again would remove it.
                Some(true) if is_typed(ready) => value.clone(),
                _ if is_typed(ready) => match Box::pin(combobox::enter(input, ready, value, options)).await? {
                    Entered::Option(label) => label,
                    Entered::Text(filled) => return Ok(*filled),
                },
                _ => choose_from_closed(input, ready, value, OptionWait::Long).await?,
            });
        }
        input.unless_interrupted(&ready.element.document, Box::pin(finish(input, ready, &chosen, exclusive))).await?;
        let expected = expecting(&chosen);
        match widget::wait_for(input, ready, &expected).await? {
            Some(now) if now.verdict == Verdict::HoldsMore && !has_removed_chips => {
                remove_chips(input, ready, &expected, now.chips).await?;
                has_removed_chips = true;
            }
            // A list that is filtered late can redraw an option between the press and the release, which loses the click.
            Some(now) if now.verdict == Verdict::Lacks && retries > 0 => retries -= 1,
            Some(now) if now.verdict == Verdict::Unknown && !is_typed(ready) => {
                return confirm_in_list(input, ready, now, chosen).await;
            }
            now => return Ok(FillResult { chosen, ..widget::conclude(ready, &expected, now)? }),
        }
    }
}

/// Deselects what was not asked for, and closes a list that stays open.
async fn finish(input: &Input<'_>, ready: &ReadyField, chosen: &[String], exclusive: bool) -> Result<()> {
    if is_typed(ready) {
        return widget::leave(input, ready, Leave::ForGood).await;
    }
    input.page.call(&ready.element.document, &AwaitFrames { count: 1 }).await?;
    let list = find_options(input, ready, &[]).await?;
    if list.multiple && exclusive && is_open(&list) {
        deselect_others(input, ready, chosen).await?;
    }
    if list.expanded.unwrap_or(list.multiple && is_open(&list)) { close(input, ready).await } else { Ok(()) }
}

/// Removes the choices that a combobox shows beside its empty text.
pub(super) async fn clear(input: &Input<'_>, ready: &ReadyField) -> Result<FillResult> {
    let expected = Expected::Dropdown { wanted: Vec::new(), labels: Vec::new(), exclusive: true };
    let chips = widget::read(input, ready, &expected).await?.map_or(0, |now| now.chips);
    remove_chips(input, ready, &expected, chips.max(1)).await?;
    widget::leave(input, ready, Leave::ForGood).await?;
    widget::confirm(input, ready, expected).await
}

/// Backspace in the empty field removes the last chip.
async fn remove_chips(input: &Input<'_>, ready: &ReadyField, expected: &Expected, chips: usize) -> Result<()> {
    keyboard::move_focus(input, &mut ready.element.clone().into()).await?;
    // Some fields select a chip on the first press, and remove it on the second.
    for _ in 0..2 * chips {
        keyboard::send_chord(input, &ready.element.document, &Chord::from_name("Backspace")).await?;
        input.page.call(&ready.element.document, &AwaitFrames { count: 1 }).await?;
        if widget::read(input, ready, expected).await?.is_none_or(|now| now.chips == 0) {
            break;
        }
    }
    Ok(())
}

/// For a dropdown whose face never changes: opens the list again to see what is selected.
async fn confirm_in_list(
    input: &Input<'_>,
    ready: &ReadyField,
    mut now: WidgetValue,
    chosen: Vec<String>,
) -> Result<FillResult> {
    if find_options(input, ready, &[]).await?.has_state {
        open(input, ready).await?;
        wait_for_options(input, ready, &chosen[0], OptionWait::Long).await?;
        let list = find_options(input, ready, &chosen).await?;
        let are_selected = list.matches.iter().all(|found| found.iter().any(|option| option.selected));
        now.verdict = if are_selected { Verdict::Holds } else { Verdict::Lacks };
        close(input, ready).await?;
    }
    widget::judge(&ready.element, &now)?;
    Ok(FillResult { value: Some(now.value), chosen, ..FillResult::new(&ready.element) })
}

fn is_open(list: &Options) -> bool {
    list.expanded != Some(false) && !list.labels.is_empty()
}

/// Clicks the field unless its list is open, and returns whether it did.
async fn open(input: &Input<'_>, ready: &ReadyField) -> Result<bool> {
    if is_open(&find_options(input, ready, &[]).await?) {
        return Ok(false);
    }
    click_opener(input, ready).await.map(|()| true)
}

pub(super) async fn click_opener(input: &Input<'_>, ready: &ReadyField) -> Result<()> {
    let opener = find_options(input, ready, &[]).await?.opener;
    super::click_element(input, &dom::register(input.page, &ready.element.document, opener)).await
}

async fn close(input: &Input<'_>, ready: &ReadyField) -> Result<()> {
    if is_typed(ready) {
        // Escape may also clear such a field.
        return widget::leave(input, ready, Leave::ForGood).await;
    }
    keyboard::press(input, &Chord::from_name("Escape"), KeyAction::Press).await.map(drop)
}

/// Opens the list and clicks the option. Returns its label.
pub(super) async fn choose_from_closed(
    input: &Input<'_>,
    ready: &ReadyField,
    wanted: &str,
    option_wait: OptionWait,
) -> Result<String> {
    let has_opened = open(input, ready).await?;
    let chosen = click_match(input, ready, wanted, option_wait).await;
    if chosen.is_err() && has_opened && find_options(input, ready, &[]).await.is_ok_and(|list| is_open(&list)) {
        drop(close(input, ready).await);
    }
    chosen
}

pub(super) async fn pick_suggestion(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<FillResult> {
    let label = click_match(input, ready, wanted, OptionWait::Long)
        .await
        .map_err(|failure| PartialFailure::after(Some(format!("typed the value into {}", ready.element)), failure))?;
    let chosen = vec![label.clone()];
    if ready.field.widget == Some(Widget::Combobox) {
        widget::leave(input, ready, Leave::ForGood).await?;
        let expected = Expected::Dropdown { wanted: vec![wanted.to_owned()], labels: chosen.clone(), exclusive: false };
        return Ok(FillResult { chosen, ..widget::confirm(input, ready, expected).await? });
    }
    // Any other field's suggestion may start a search or insert a mention, so its value is not judged.
    let value = ready.read(input, &ready.read_request(Some(&label))).await?;
    Ok(FillResult { value, chosen, ..FillResult::new(&ready.element) })
}

/// Clicks the option that is exactly `wanted`, if one appears at once and does not lead to another page.
pub(super) async fn click_exact_match(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<Option<String>> {
    let wait = wait_for_options(input, ready, wanted, OptionWait::Short);
    let list = input.unless_interrupted(&ready.element.document, wait).await?;
    if !list.is_some_and(|list| list.matches.iter().flatten().any(|option| option.exact && !option.is_link)) {
        return Ok(None);
    }
    click_match(input, ready, wanted, OptionWait::Short).await.map(Some)
}

/// Pages often re-render options while the list opens, so an option that has been removed is looked up again.
pub(super) async fn click_match(
    input: &Input<'_>,
    ready: &ReadyField,
    wanted: &str,
    option_wait: OptionWait,
) -> Result<String> {
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    loop {
        let mut list = wait_for_options(input, ready, wanted, option_wait).await?;
        let option = take_unique_matches(ready, &[wanted.to_owned()], &mut list)?.remove(0);
        // Where several can be chosen, clicking a selected option would deselect it.
        if option.selected && list.multiple && !is_typed(ready) {
            return Ok(option.label);
        }
        match click_option(input, ready, &option).await {
            Err(failure) if failure.code() == ErrorCode::StaleRef && Instant::now() < deadline => {}
            clicked => return clicked.map(|()| option.label),
        }
    }
}

/// Options arrive in batches, so a partial match is accepted only once the list has stopped changing. A virtual list is
/// searched page by page.
async fn wait_for_options(
    input: &Input<'_>,
    ready: &ReadyField,
    wanted: &str,
    option_wait: OptionWait,
) -> Result<Options> {
    let document = &ready.element.document;
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let mut find = FindOptions { node: ready.element.node, wanted: vec![wanted.to_owned()], scroll_to_page: None };
    let (mut previous_labels, mut stable_polls, mut page) = (Vec::new(), 0, 0);
    loop {
        let may_scroll = option_wait == OptionWait::Long && (page > 0 || stable_polls >= MIN_STABLE_POLLS - 1);
        find.scroll_to_page = (may_scroll && page < MAX_LIST_PAGES).then_some(page);
        let list = input.page.call(document, &find).await?;
        if list.scrolled {
            page += 1;
            input.page.call(document, &AwaitFrames { count: 2 }).await?;
            continue;
        }
        stable_polls = if list.labels == previous_labels { stable_polls + 1 } else { 0 };
        previous_labels.clone_from(&list.labels);
        let best = list.matches.first().and_then(|matches| matches.first());
        let is_complete = stable_polls >= MIN_STABLE_POLLS && (best.is_some() || option_wait == OptionWait::Short);
        if best.is_some_and(|best| best.exact) || is_complete || Instant::now() >= deadline {
            return Ok(list);
        }
        input.page.wait_for_mutation().await?;
    }
}

pub(super) async fn find_options(input: &Input<'_>, ready: &ReadyField, wanted: &[String]) -> Result<Options> {
    let find = FindOptions { node: ready.element.node, wanted: wanted.to_vec(), scroll_to_page: None };
    input.page.call(&ready.element.document, &find).await
}

async fn click_option(input: &Input<'_>, ready: &ReadyField, option: &ListOption) -> Result<()> {
    super::click_element(input, &dom::register(input.page, &ready.element.document, option.element.clone())).await
}

/// Returns one option for each wanted text. Fails if a text matches none or several.
fn take_unique_matches(ready: &ReadyField, wanted: &[String], options: &mut Options) -> Result<Vec<ListOption>> {
    let mut matches = std::mem::take(&mut options.matches).into_iter();
    let choose = |wanted: &String| {
        let (field, wanted, mut found) =
            (ready.element.to_string(), wanted.clone(), matches.next().unwrap_or_default());
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => Err(FormError::NoSuchOption { field, wanted, options: options.labels.clone() }.into()),
            _ => Err(FormError::SeveralOptions { field, wanted, options: labels(found) }.into()),
        }
    };
    wanted.iter().map(choose).collect()
}

fn labels(options: Vec<ListOption>) -> Vec<String> {
    options.into_iter().map(|option| option.label).collect()
}
