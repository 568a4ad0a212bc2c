//! Lists, dropdowns and suggestions that pages draw themselves. Their options are clicked.

use tabwright_protocol::{
    ErrorCode,
    page::input::{FindOptions, ListOption, Options},
};
use tokio::time::Instant;

use super::{Entry, Filled, FormError, Open};
use crate::{
    Result,
    input::{Chord, Hands, Partway, READY_WITHIN, Stroke},
};

impl Hands<'_> {
    pub(super) async fn choose_in_list(&self, multiple: bool, open: &Open, entry: &Entry) -> Result<Filled> {
        if !multiple {
            open.only(&entry.values)?;
        }
        let mut options = self.options(open, &entry.values).await?;
        let chosen = chosen_among(open, &entry.values, &mut options)?;
        let extra_selected = options.extra_selected.iter().filter(|_| multiple && !entry.append);
        for choice in chosen.iter().filter(|choice| !choice.selected).chain(extra_selected) {
            self.click_choice(open, choice).await?;
        }
        let value = self.read(&open.element, &open.reading(None)).await?;
        let refused = value.as_ref().filter(|value| !value.changed && chosen.iter().any(|choice| !choice.selected));
        match refused {
            Some(value) => Err(FormError::refused(&open.element, value).into()),
            None => Ok(Filled { value, chosen: labels(chosen), ..Filled::of(&open.element) }),
        }
    }

    pub(super) async fn choose_in_dropdown(&self, open: &Open, entry: &Entry) -> Result<Filled> {
        let mut chosen = Vec::new();
        for wanted in entry.pick.as_ref().map_or(&entry.values[..], std::slice::from_ref) {
            let opened = self.options(open, &[]).await?.labels.is_empty();
            if opened {
                self.click_on(&open.element).await?;
            }
            match self.await_option(open, wanted).await {
                // In a list that takes several, a click would take it out again.
                Ok(choice) if choice.selected => {
                    self.close_list().await?;
                    chosen.push(choice);
                }
                Ok(choice) => {
                    self.click_choice(open, &choice).await?;
                    chosen.push(choice);
                }
                Err(failure) => {
                    if opened && self.options(open, &[]).await.is_ok_and(|options| !options.labels.is_empty()) {
                        drop(self.close_list().await);
                    }
                    return Err(failure);
                }
            }
        }
        self.after_choosing(open, chosen).await
    }

    async fn close_list(&self) -> Result<()> {
        self.strike(&Chord::known("Escape"), Stroke::Press).await.map(drop)
    }

    pub(super) async fn pick(&self, open: &Open, wanted: &str) -> Result<Filled> {
        let choice = self
            .click_option(open, wanted)
            .await
            .map_err(|failure| Partway::after(Some(format!("typed the value into {}", open.element)), failure))?;
        self.after_choosing(open, vec![choice]).await
    }

    /// Suggestions are often drawn anew while they slide in, so one that has gone is looked for again.
    async fn click_option(&self, open: &Open, wanted: &str) -> Result<ListOption> {
        let deadline = Instant::now() + READY_WITHIN;
        loop {
            let choice = self.await_option(open, wanted).await?;
            match self.click_choice(open, &choice).await {
                Err(failure) if failure.code() == ErrorCode::StaleRef && Instant::now() < deadline => {}
                clicked => return clicked.map(|()| choice),
            }
        }
    }

    /// A widget may show its choice anywhere, so the field's text proves nothing either way.
    async fn after_choosing(&self, open: &Open, chosen: Vec<ListOption>) -> Result<Filled> {
        let chosen = labels(chosen);
        let value = self.read(&open.element, &open.reading(Some(&chosen.join(", ")))).await?;
        Ok(Filled { value, chosen, ..Filled::of(&open.element) })
    }

    /// Suggestions arrive in waves, so a partial match counts only once the list has stopped changing.
    async fn await_option(&self, open: &Open, wanted: &str) -> Result<ListOption> {
        const STEADY_LOOKS: u32 = 4;
        let deadline = Instant::now() + READY_WITHIN;
        let wanted = [wanted.to_owned()];
        let (mut earlier, mut steady) = (Vec::new(), 0);
        loop {
            let mut options = self.options(open, &wanted).await?;
            steady = if options.labels == earlier { steady + 1 } else { 0 };
            earlier.clone_from(&options.labels);
            let best = options.matches.first().and_then(|matches| matches.first());
            if best.is_some_and(|best| best.exact || steady >= STEADY_LOOKS) || Instant::now() >= deadline {
                return Ok(chosen_among(open, &wanted, &mut options)?.remove(0));
            }
            self.next_change().await?;
        }
    }

    async fn options(&self, open: &Open, wanted: &[String]) -> Result<Options> {
        self.page.call(&open.element.document, &FindOptions { node: open.element.node, wanted: wanted.to_vec() }).await
    }

    async fn click_choice(&self, open: &Open, choice: &ListOption) -> Result<()> {
        self.click_on(&self.page.element(&open.element.document, choice.element.clone())).await
    }
}

/// One option for each wanted text.
fn chosen_among(open: &Open, wanted: &[String], options: &mut Options) -> Result<Vec<ListOption>> {
    let mut matches = std::mem::take(&mut options.matches).into_iter();
    let choose = |wanted: &String| {
        let (field, wanted, mut found) = (open.element.to_string(), wanted.clone(), matches.next().unwrap_or_default());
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
