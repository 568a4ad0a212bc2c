//! Records from one page or many. `run` goes from page to page: `pagination` gets to each by one of the ways in `paging`,
//! and `reading` takes its rows into the `harvest`. `report` says what came of it.

mod halt;
mod harvest;
mod pagination;
mod paging;
mod plan;
mod reading;
pub mod recipe;
mod report;
mod run;
pub mod spec;

use std::time::Duration;

use paging::Paging;
use plan::{Plan, Source};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::Result;
use tabwright_protocol::page::extract::RecordSpec;
use tabwright_state::Effect;

use crate::{
    arguments::{Format, Shared, invalid, milliseconds, mismatched},
    dispatch::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext},
    response::Reply,
};

const DEFAULT_PAGES: u32 = 200;
const DEFAULT_SCROLLS: u32 = 5000;
const MOST_PAGES: u32 = 100_000;
const LAST_START_PAGE: u32 = 1_000_000_000;
const LONGEST_SELECTOR: usize = 2000;

#[derive(Deserialize, JsonSchema)]
pub struct Extract {
    /// CSS or XPath that matches each record. Without it, the page's main table or list is found.
    record: Option<String>,
    /// Column names, each with a selector or `{"sel", "get", "many", "strip"}`. Without it they are inferred.
    fields: Option<Map<String, Value>>,
    /// The field that a real record always has. Records without it are dropped and counted.
    anchor: Option<String>,
    /// The field by which repeats are known. Without it, rows are compared whole with those of earlier pages.
    key: Option<String>,
    /// The most rows to return.
    limit: Option<usize>,
    /// A URL with `{page}` in it.
    url_template: Option<String>,
    /// The control that leads to the next page, or loads more: a ref, a selector or its text.
    next: Option<String>,
    /// Scroll through a list that loads or draws its rows as it goes.
    #[serde(default)]
    scroll: bool,
    /// The first `{page}`, 1 by default. With `next` or `scroll`, a number above 1 goes on from where the tab is.
    start_page: Option<u32>,
    /// 200 pages or 5,000 scrolls by default.
    max_pages: Option<u32>,
    /// A pause before each further page.
    #[serde(rename = "delayMs")]
    delay_ms: Option<u64>,
    /// The name of one of the site's recipes, in place of `record` and `fields`.
    recipe: Option<String>,
    /// A name to save the spec under, as a recipe of the site.
    remember: Option<String>,
}

impl Extract {
    fn plan(&self) -> Result<Plan> {
        let paging = self.paging()?;
        let default_pages = if self.scroll { DEFAULT_SCROLLS } else { DEFAULT_PAGES };
        let (start_page, max_pages) = (self.start_page.unwrap_or(1), self.max_pages.unwrap_or(default_pages));
        if !(1..=MOST_PAGES).contains(&max_pages) {
            return Err(invalid("max_pages", format!("it must be from 1 to {MOST_PAGES}")));
        }
        if start_page > LAST_START_PAGE {
            return Err(invalid("start_page", format!("it can be {LAST_START_PAGE} at most")));
        }
        if self.limit == Some(0) {
            return Err(invalid("limit", "it must be 1 or more"));
        }
        if paging.is_none() && (start_page > 1 || self.max_pages.is_some_and(|pages| pages > 1)) {
            return Err(mismatched(
                "More pages than one need a way to get there. Add `url_template`, `next` or `scroll`.",
            ));
        }
        self.remember.as_deref().map(recipe::check_name).transpose()?;
        Ok(Plan {
            source: self.source()?,
            anchor: self.anchor.clone(),
            key: self.key.clone(),
            paging,
            limit: self.limit,
            start_page,
            max_pages,
            delay: milliseconds("delayMs", self.delay_ms, Duration::ZERO)?,
            remember: self.remember.clone(),
        })
    }

    fn paging(&self) -> Result<Option<Paging>> {
        match (self.url_template.clone(), self.next.clone(), self.scroll) {
            (None, None, scroll) => Ok(scroll.then_some(Paging::Scroll)),
            (Some(template), None, false) => Ok(Some(Paging::Template(template))),
            (None, Some(control), false) => Ok(Some(Paging::Next(control))),
            _ => Err(mismatched("A list is paged in one way. Give only one of `url_template`, `next` and `scroll`.")),
        }
    }

    fn source(&self) -> Result<Source> {
        if self.record.as_ref().is_some_and(|record| record.len() > LONGEST_SELECTOR) {
            return Err(invalid("record", format!("it can be {LONGEST_SELECTOR} bytes at most")));
        }
        match (self.recipe.clone(), self.record.clone(), &self.fields) {
            (Some(name), None, None) => Ok(Source::Recipe(name)),
            (Some(_), ..) => {
                Err(mismatched("A recipe has its own `record` and `fields`. Leave out those, or `recipe`."))
            }
            (None, None, Some(_)) => {
                Err(mismatched("`fields` are found inside each `record`. Add it, or leave out both."))
            }
            (None, record, None) => Ok(Source::Inferred { record }),
            (None, Some(record), Some(fields)) => {
                let given = RecordSpec { record, fields: spec::read_fields(fields)?, anchor: None };
                spec::column_of(&given, "anchor", self.anchor.as_deref())?;
                spec::column_of(&given, "key", self.key.as_deref())?;
                Ok(Source::Given(given))
            }
        }
    }
}

impl Tool for Extract {
    const NAME: &str = "extract";
    const DESCRIPTION: &str = "Rows from a list or table; with no spec, infers one. record: CSS of each item. \
        fields: {name: CSS inside it (\"+ dd\": sibling) or {sel, get: text|href|attribute, many, strip}}. \
        anchor: required field. key: field to dedupe by. Page by url_template (with {page}), next (control) or scroll. \
        remember names a recipe. For bulk use output_file (.csv .xlsx .jsonl).";
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars, Shared::OutputFile];
    const HANDLES_CANCELLATION: bool = true;
    const PANEL_WORDING: PanelWording = &[("", "Collect records from the page {}")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        let Plan { paging, start_page, .. } = self.plan()?;
        Ok(match paging {
            Some(paging @ Paging::Template(_)) => Scope::Navigation { url: paging.url_of(start_page)? },
            Some(Paging::Next(_) | Paging::Scroll) => Scope::Page(Effect::Acts),
            None => Scope::Page(Effect::Reads),
        })
    }

    fn formats(&self) -> &'static [Format] {
        Format::TABLE
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        run::extract(context, &self.plan()?).await
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(matches!(self.paging(), Ok(None)))
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        match path {
            ["fields", "get" | "strip"] => None,
            ["record"] | ["fields", ..] => Some(ArgumentRole::Css),
            ["next"] => Some(ArgumentRole::Selector),
            ["url_template"] => Some(ArgumentRole::Url),
            ["remember"] => Some(ArgumentRole::CallOnly),
            _ => None,
        }
    }
}
