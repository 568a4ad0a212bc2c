//! Lists, dropdowns and suggestions that pages draw themselves. Their options are clicked.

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
    entry: &FillOptions,
) -> Result<FillResult> {
    if !multiple {
        ready.single_value(&entry.values)?;
    }
    let mut options = find_options(input.page, ready, &entry.values).await?;
    let chosen = chosen_among(ready, &entry.values, &mut options)?;
    let extra_selected = options.extra_selected.iter().filter(|_| multiple && !entry.append);
    for choice in chosen.iter().filter(|choice| !choice.selected).chain(extra_selected) {
        click_choice(input, ready, choice).await?;
    }
    let value = super::read_field(input, &ready.element, &ready.read_request(None)).await?;
    let refused = value.as_ref().filter(|value| !value.changed && chosen.iter().any(|choice| !choice.selected));
    match refused {
        Some(value) => Err(FormError::refused(&ready.element, value).into()),
        None => Ok(FillResult { value, chosen: labels(chosen), ..FillResult::of(&ready.element) }),
    }
}

pub(super) async fn choose_in_dropdown(
    input: &Input<'_>,
    ready: &ReadyField,
    entry: &FillOptions,
) -> Result<FillResult> {
    let mut chosen = Vec::new();
    for wanted in entry.pick.as_ref().map_or(&entry.values[..], std::slice::from_ref) {
        let opened = find_options(input.page, ready, &[]).await?.labels.is_empty();
        if opened {
            super::click_element(input, &ready.element).await?;
        }
        match wait_for_option(input, ready, wanted).await {
            // In a list that takes several, a click would take it out again.
            Ok(choice) if choice.selected => {
                close_list(input).await?;
                chosen.push(choice);
            }
            Ok(choice) => {
                click_choice(input, ready, &choice).await?;
                chosen.push(choice);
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
    let choice = click_suggestion(input, ready, wanted)
        .await
        .map_err(|failure| PartialFailure::after(Some(format!("typed the value into {}", ready.element)), failure))?;
    read_choice(input, ready, vec![choice]).await
}

/// Suggestions are often drawn anew while they slide in, so one that has gone is looked for again.
async fn click_suggestion(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<ListOption> {
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    loop {
        let choice = wait_for_option(input, ready, wanted).await?;
        match click_choice(input, ready, &choice).await {
            Err(failure) if failure.code() == ErrorCode::StaleRef && Instant::now() < deadline => {}
            clicked => return clicked.map(|()| choice),
        }
    }
}

/// A widget may show its choice anywhere, so the field's text proves nothing either way.
async fn read_choice(input: &Input<'_>, ready: &ReadyField, chosen: Vec<ListOption>) -> Result<FillResult> {
    let chosen = labels(chosen);
    let value = super::read_field(input, &ready.element, &ready.read_request(Some(&chosen.join(", ")))).await?;
    Ok(FillResult { value, chosen, ..FillResult::of(&ready.element) })
}

/// Suggestions arrive in waves, so a partial match counts only once the list has stopped changing.
async fn wait_for_option(input: &Input<'_>, ready: &ReadyField, wanted: &str) -> Result<ListOption> {
    const STEADY_LOOKS: u32 = 4;
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let wanted = [wanted.to_owned()];
    let (mut earlier, mut steady) = (Vec::new(), 0);
    loop {
        let mut options = find_options(input.page, ready, &wanted).await?;
        steady = if options.labels == earlier { steady + 1 } else { 0 };
        earlier.clone_from(&options.labels);
        let best = options.matches.first().and_then(|matches| matches.first());
        if best.is_some_and(|best| best.exact || steady >= STEADY_LOOKS) || Instant::now() >= deadline {
            return Ok(chosen_among(ready, &wanted, &mut options)?.remove(0));
        }
        input.page.wait_for_mutation().await?;
    }
}

async fn find_options(page: &Page, ready: &ReadyField, wanted: &[String]) -> Result<Options> {
    page.call(&ready.element.document, &FindOptions { node: ready.element.node, wanted: wanted.to_vec() }).await
}

async fn click_choice(input: &Input<'_>, ready: &ReadyField, choice: &ListOption) -> Result<()> {
    super::click_element(input, &dom::register(input.page, &ready.element.document, choice.element.clone())).await
}

/// One option for each wanted text.
fn chosen_among(ready: &ReadyField, wanted: &[String], options: &mut Options) -> Result<Vec<ListOption>> {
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

fn labels(choices: Vec<ListOption>) -> Vec<String> {
    choices.into_iter().map(|choice| choice.element.name).collect()
}
