//! Fills custom lists, dropdowns and suggestion lists by clicking their options.

use tabwright_protocol::{
    ErrorCode,
    page::input::{FindOptions, ListOption, Options},
};
use tokio::time::Instant;

use super::{FillOptions, FillResult, ReadyField, error::FormError};
use crate::{
    dom,
    error::{PartialFailure, Result},
    input::{
        ACTIONABILITY_TIMEOUT, Input,
        keyboard::{self, KeyAction},
        keys::Chord,
    },
    page::Page,
};

pub(super) async fn choose_in_list(
    input: &Input<'_>,
    multiple: bool,
    ready: &ReadyField,
    options: &FillOptions,
) -> Result<FillResult> {
    if !multiple {
        ready.single_value(&options.values)?;
    }
    let mut list = find_options(input.page, ready, &options.values).await?;
    let chosen = take_unique_matches(ready, &options.values, &mut list)?;
    let extra_selected = list.extra_selected.iter().filter(|_| multiple && !options.append);
    for option in chosen.iter().filter(|option| !option.selected).chain(extra_selected) {
        click_option(input, ready, option).await?;
    }
    let value = ready.read(input, &ready.read_request(None)).await?;
    let refused = value.as_ref().filter(|value| !value.changed && chosen.iter().any(|option| !option.selected));
    match refused {
        Some(value) => Err(FormError::refused(&ready.element, value).into()),
        None => Ok(FillResult { value, chosen: labels(chosen), ..FillResult::new(&ready.element) }),
    }
}

pub(super) async fn choose_in_dropdown(
    input: &Input<'_>,
    ready: &ReadyField,
    options: &FillOptions,
) -> Result<FillResult> {
    let mut chosen = Vec::new();
    for wanted in options.pick.as_ref().map_or(&options.values[..], std::slice::from_ref) {
        let opened = find_options(input.page, ready, &[]).await?.labels.is_empty();
        if opened {
            super::click_element(input, &ready.element).await?;
        }
        match wait_for_option(input, ready, wanted).await {
            // In a multi-select list, clicking a selected option would deselect it.
            Ok(option) if option.selected => {
                close_list(input).await?;
                chosen.push(option);
            }
            Ok(option) => {
                click_option(input, ready, &option).await?;
                chosen.push(option);
            }
            Err(failure) => {
                if opened && find_options(input.page, ready, &[]).await.is_ok_and(|options| !options.labels.is_empty())
                {
                    drop(close_list(input).await);
                }
                return Err(failure);
            }
        }
    }
    read_choice(input, ready, chosen).await
}

async fn close_list(input: &Input<'_>) -> Result<()> {
    keyboard::press(input, &Chord::from_name("Escape"), KeyAction::Press).await.map(drop)
}

pub(super) async fn pick_suggestion(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<FillResult> {
    let option = click_suggestion(input, ready, wanted)
        .await
        .map_err(|failure| PartialFailure::after(Some(format!("typed the value into {}", ready.element)), failure))?;
    read_choice(input, ready, vec![option]).await
}

/// Pages often re-render suggestions while the list opens, so an option that has been removed is looked up again.
async fn click_suggestion(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<ListOption> {
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    loop {
        let option = wait_for_option(input, ready, wanted).await?;
        match click_option(input, ready, &option).await {
            Err(failure) if failure.code() == ErrorCode::StaleRef && Instant::now() < deadline => {}
            clicked => return clicked.map(|()| option),
        }
    }
}

/// Reads the field without judging its value, because a custom widget may show the chosen option anywhere.
async fn read_choice(input: &Input<'_>, ready: &ReadyField, chosen: Vec<ListOption>) -> Result<FillResult> {
    let chosen = labels(chosen);
    let value = ready.read(input, &ready.read_request(Some(&chosen.join(", ")))).await?;
    Ok(FillResult { value, chosen, ..FillResult::new(&ready.element) })
}

/// Suggestions arrive in batches, so a partial match is accepted only once the list has stopped changing.
async fn wait_for_option(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<ListOption> {
    const MIN_STABLE_POLLS: u32 = 4;
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let wanted = [wanted.to_owned()];
    let (mut previous_labels, mut stable_polls) = (Vec::new(), 0);
    loop {
        let mut options = find_options(input.page, ready, &wanted).await?;
        stable_polls = if options.labels == previous_labels { stable_polls + 1 } else { 0 };
        previous_labels.clone_from(&options.labels);
        let best = options.matches.first().and_then(|matches| matches.first());
        if best.is_some_and(|best| best.exact || stable_polls >= MIN_STABLE_POLLS) || Instant::now() >= deadline {
            return Ok(take_unique_matches(ready, &wanted, &mut options)?.remove(0));
        }
        input.page.wait_for_mutation().await?;
    }
}

async fn find_options(page: &Page, ready: &ReadyField, wanted: &[String]) -> Result<Options> {
    page.call(&ready.element.document, &FindOptions { node: ready.element.node, wanted: wanted.to_vec() }).await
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
    options.into_iter().map(|option| option.element.name).collect()
}
