//! Fills custom lists, dropdowns and suggestion lists by clicking their options.

use tabwright_protocol::{
    ErrorCode,
    page::input::{
        AwaitFrames, CloseListInDialog, Expected, FieldKind, FindOptions, ListOption, Options, Verdict, Widget,
        WidgetValue,
    },
};
use tokio::time::Instant;

use super::{
    FillOptions, FillResult, ReadyField, clear,
    combobox::{self, Entered},
    error::FormError,
    lists::{split_at_commas, split_path},
    widget::{self, Leave},
};
use crate::{
    dom,
    error::{Failure, PartialFailure, Result},
    input::{
        ACTIONABILITY_TIMEOUT, Input,
        error::InputError,
        keyboard::{self, KeyAction},
        keys::Chord,
    },
    text::quoted,
};

/// A list counts as complete once it has stayed the same for this many looks.
const MIN_STABLE_POLLS: u32 = 4;
const MAX_RETRIES: usize = 2;
const MAX_DESELECTED: usize = 500;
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
    } else if let Some(parts) =
        split_at_commas(&wanted, &list.comma_labels).filter(|_| list.matches.iter().all(Vec::is_empty))
    {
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

/// Looks at the list afresh before each click, because a choice may deselect the others or redraw them.
pub(super) async fn deselect_others(input: &Input<'_>, ready: &ReadyField, wanted: &[String]) -> Result<()> {
    let mut clicked = Vec::new();
    loop {
        let look = async {
            input.page.call(&ready.element.document, &AwaitFrames { count: 1 }).await?;
            find_options(input, ready, wanted).await
        };
        let Some(list) = input.unless_interrupted(&ready.element.document, look).await? else { return Ok(()) };
        let next = list.extra_selected.into_iter().find(|option| !clicked.contains(&option.label));
        let Some(option) = next.filter(|_| clicked.len() < MAX_DESELECTED) else { return Ok(()) };
        click_option(input, ready, &option).await?;
        clicked.push(option.label);
        // An app whose server holds the choices would apply the next click to the old ones.
        super::settle(input).await;
    }
}

pub(super) fn is_no_such_option(failure: &Failure) -> bool {
    matches!(failure.downcast_ref(), Some(FormError::NoSuchOption { .. }))
}

pub(super) fn is_typed(ready: &ReadyField) -> bool {
    let is_combobox = matches!(ready.field.widget, Some(Widget::Combobox | Widget::SearchBox));
    is_combobox && ready.field.kind != FieldKind::Dropdown && !ready.field.read_only
}

/// Chooses in a dropdown or a combobox, and fails unless it then holds just that.
pub(super) async fn choose(input: &Input<'_>, ready: &ReadyField, options: &FillOptions) -> Result<FillResult> {
    let values = options.pick.clone().map_or_else(|| options.values.clone(), |pick| vec![pick]);
    let options = FillOptions { values, pick: None, ..options.clone() };
    if !options.append && options.values.iter().all(String::is_empty) {
        return Box::pin(clear::clear(input, ready, &options)).await;
    }
    let filled = Box::pin(choose_all(input, ready, &options)).await;
    let is_unknown = |failure: &Failure| {
        is_no_such_option(failure)
            || (is_typed(ready) && matches!(failure.downcast_ref(), Some(FormError::NotTaken { .. })))
    };
    if !filled.as_ref().is_err_and(is_unknown) {
        return filled;
    }
    let list = find_options(input, ready, &[]).await?;
    let path = split_path(&options.values).filter(|_| list.is_nested);
    match path.or_else(|| split_at_commas(&options.values, &list.comma_labels).filter(|_| list.multiple)) {
        Some(values) => Box::pin(choose_all(input, ready, &FillOptions { values, ..options })).await,
        None => filled,
    }
}

pub(super) async fn choose_all(input: &Input<'_>, ready: &ReadyField, options: &FillOptions) -> Result<FillResult> {
    let (wanted, exclusive) = (&options.values, !options.append);
    let expecting =
        |labels: &[String]| Expected::Dropdown { wanted: wanted.clone(), labels: labels.to_vec(), exclusive };
    let mut has_removed_chips = false;
    let mut retries = if is_typed(ready) { wanted.len().min(MAX_RETRIES) } else { 0 };
    loop {
        let held = widget::read(input, ready, &expecting(wanted)).await?.map(|now| now.held).unwrap_or_default();
        let mut chosen = Vec::new();
        for (index, value) in wanted.iter().enumerate() {
            let entered = match held.get(index) {
                // Where several can be chosen, choosing one again would remove it.
                Some(true) if is_typed(ready) => Ok(Entered::Option(value.clone())),
                _ if is_typed(ready) => Box::pin(combobox::enter(input, ready, value, options)).await,
                _ => choose_from_closed(input, ready, value, OptionWait::Long).await.map(Entered::Option),
            };
            let failure = match entered {
                Ok(Entered::Option(label)) => {
                    chosen.push(label);
                    continue;
                }
                Ok(Entered::Text(filled)) if wanted.len() == 1 => return Ok(*filled),
                Ok(Entered::Text(_)) => {
                    FormError::GoneMidway { field: ready.element.to_string(), rest: wanted[index..].join(", ") }.into()
                }
                Err(failure) => failure,
            };
            let done = (!chosen.is_empty()).then(|| format!("chose {}", quoted(&chosen.join(", "), 200)));
            return Err(PartialFailure::after(done, failure));
        }
        input.unless_interrupted(&ready.element.document, Box::pin(finish(input, ready, &chosen, exclusive))).await?;
        let expected = expecting(&chosen);
        match widget::wait_for(input, ready, &expected).await? {
            Some(now) if now.verdict == Verdict::HoldsMore && !has_removed_chips => {
                let removing = Box::pin(remove_chips(input, ready, &expected, now.chips));
                // Removing a chip may redraw the field.
                if input.unless_interrupted(&ready.element.document, removing).await?.is_none() {
                    return Ok(FillResult { chosen, ..FillResult::new(&ready.element) });
                }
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
    let is_right = !(list.has_marks && is_open(&list)) || are_marked(input, ready, chosen, exclusive).await?;
    let list = if list.has_marks { find_options(input, ready, &[]).await? } else { list };
    if list.expanded.unwrap_or(list.multiple && is_open(&list)) {
        close(input, ready).await?;
    }
    if is_right {
        return Ok(());
    }
    let nothing = Expected::Dropdown { wanted: Vec::new(), labels: Vec::new(), exclusive };
    let shows = widget::read(input, ready, &nothing).await?.map(|now| now.value.shown).unwrap_or_default();
    Err(FormError::NotTaken { field: ready.element.to_string(), shows }.into())
}

/// Whether the open list marks just what was chosen. Its face may show only a count, which proves nothing.
pub(super) async fn are_marked(
    input: &Input<'_>,
    ready: &ReadyField,
    chosen: &[String],
    exclusive: bool,
) -> Result<bool> {
    let is_right = async || -> Result<bool> {
        let list = find_options(input, ready, chosen).await?;
        let are_chosen = list.matches.iter().flatten().all(|option| option.selected || !option.exact);
        Ok(!is_open(&list) || (are_chosen && (!exclusive || list.extra_selected.is_empty())))
    };
    if is_right().await? {
        return Ok(true);
    }
    super::settle(input).await;
    is_right().await
}

/// Clicks the buttons that remove unwanted chips. Without any, Backspace in the empty field removes the last chip.
pub(super) async fn remove_chips(
    input: &Input<'_>,
    ready: &ReadyField,
    expected: &Expected,
    chips: usize,
) -> Result<()> {
    let mut has_clicked = false;
    for _ in 0..chips {
        let Some(remover) = widget::read(input, ready, expected).await?.and_then(|now| now.remover) else { break };
        super::click_element(input, &dom::register(input.page, &ready.element.document, remover)).await?;
        super::settle(input).await;
        has_clicked = true;
    }
    if has_clicked {
        // The click may also have opened the list.
        let is_open = is_open(&find_options(input, ready, &[]).await?);
        return if is_open { dismiss(input, ready).await } else { Ok(()) };
    }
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

pub(super) fn is_open(list: &Options) -> bool {
    list.expanded != Some(false) && !list.labels.is_empty()
}

/// Clicks the field unless its list is open, and returns whether it did.
pub(super) async fn open(input: &Input<'_>, ready: &ReadyField) -> Result<bool> {
    if is_open(&find_options(input, ready, &[]).await?) {
        return Ok(false);
    }
    click_opener(input, ready).await.map(|()| true)
}

pub(super) async fn click_opener(input: &Input<'_>, ready: &ReadyField) -> Result<()> {
    let opener = find_options(input, ready, &[]).await?.opener;
    match super::click_element(input, &dom::register(input.page, &ready.element.document, opener)).await {
        // A list that opens on the press may scroll its field away, and needs no click.
        Err(failure) if matches!(failure.downcast_ref(), Some(InputError::MovedDuringClick(_))) => Ok(()),
        clicked => clicked,
    }
}

pub(super) async fn close(input: &Input<'_>, ready: &ReadyField) -> Result<()> {
    if is_typed(ready) {
        // Escape may also clear such a field.
        return widget::leave(input, ready, Leave::ForGood).await;
    }
    dismiss(input, ready).await
}

/// Escape is the last resort, because many pages also close the dialog around the field on it, with all that was typed.
async fn dismiss(input: &Input<'_>, ready: &ReadyField) -> Result<()> {
    let dom::Element { document, node, .. } = &ready.element;
    input.before_send(document)?;
    match input.call_after_input(document, &CloseListInDialog { node: *node }).await? {
        Some(false) => {
            // A click on an option may have left the focus nowhere, and Escape would then not reach the list.
            if keyboard::read_focus(input).await?.1.field.is_none() {
                widget::return_to(input, ready).await?;
            }
            press_escape(input).await
        }
        _ => Ok(()),
    }
}

pub(super) async fn press_escape(input: &Input<'_>) -> Result<()> {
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
    let chosen = match Box::pin(search_and_click(input, ready, wanted)).await? {
        Some(label) => Ok(label),
        None => click_match(input, ready, wanted, option_wait).await,
    };
    if chosen.is_err() && has_opened && find_options(input, ready, &[]).await.is_ok_and(|list| is_open(&list)) {
        drop(close(input, ready).await);
    }
    chosen
}

/// A list with a search box may hold only its first options. Returns `None`, with the box empty, if there is no need to
/// search or the search finds no one option.
async fn search_and_click(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<Option<String>> {
    if is_typed(ready) {
        return Ok(None);
    }
    let list = wait_for_options(input, ready, wanted, OptionWait::Short).await?;
    let is_listed = list.matches.iter().flatten().any(|option| option.exact);
    let Some(filter) = list.filter.filter(|_| !is_listed) else { return Ok(None) };
    let filter = ready.inner_input(input, filter);
    widget::type_text(input, &filter, wanted).await?;
    super::settle(input).await;
    let label = match click_match(input, ready, wanted, OptionWait::Short).await {
        Err(failure) if is_no_such_option(&failure) => None,
        clicked => Some(clicked?),
    };
    let restore = async {
        input.page.call(&ready.element.document, &AwaitFrames { count: 1 }).await?;
        let list = find_options(input, ready, &[]).await?;
        // A list that has been filtered to nothing may not show which box filters it.
        if (list.filter.is_some() || label.is_none()) && list.expanded != Some(false) {
            // A list that stays filtered would hide the earlier choices.
            let stays_filtered = widget::type_text(input, &filter, "").await?.value.is_some_and(|it| it.length > 0);
            if stays_filtered && label.is_some() {
                return Err(FormError::Unconfirmed(ready.element.to_string()).into());
            }
            super::settle(input).await;
        }
        Ok(())
    };
    input.unless_interrupted(&ready.element.document, restore).await.map(|_| label)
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

/// Options arrive in batches, so a partial match is accepted only once the list has stopped changing and the
/// requests and timers that the input caused have ended. A virtual list is
/// searched page by page.
pub(super) async fn wait_for_options(
    input: &Input<'_>,
    ready: &ReadyField,
    wanted: &str,
    option_wait: OptionWait,
) -> Result<Options> {
    let document = &ready.element.document;
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let mut find = FindOptions { node: ready.element.node, wanted: vec![wanted.to_owned()], scroll_to_page: None };
    let (mut previous_labels, mut stable_polls, mut page) = (Vec::new(), 0, 0);
    let mut has_settled = false;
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
        let is_exact = best.is_some_and(|best| best.exact);
        if is_complete && !is_exact && !std::mem::replace(&mut has_settled, true) {
            super::settle(input).await;
            continue;
        }
        if is_exact || is_complete || Instant::now() >= deadline {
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
