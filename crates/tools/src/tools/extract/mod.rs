//! Collects records from one page or many. `paginator` moves from page to page, `reader` adds each page's rows to the
//! `results`, and `report` turns those into the reply. Whatever ends an extraction, the rows read so far are kept.

mod extent;
mod paginator;
mod paging;
mod plan;
mod reader;
pub mod recipe;
mod report;
mod results;
mod rows;
mod shortfall;
pub mod spec;
mod stop_reason;

use std::time::Duration;

use paginator::Paginator;
use paging::Paging;
use plan::{Plan, Source};
use reader::Reader;
use recipe::Recipe;
use report::Report;
use results::Results;
use rows::Rows;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use stop_reason::StopReason;
use tabwright_browser::{Result, dom::Ref};
use tabwright_protocol::page::extract::{RecordSelection, RecordSpec};
use tabwright_state::Effect;

use crate::{
    arguments::{Format, Shared, bad_combination, check_bytes, check_range, invalid, milliseconds},
    dispatch::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext},
    response::Reply,
};

const RUN_TIMEOUT: Duration = Duration::from_hours(2);
const DEFAULT_PAGES: u32 = 200;
const DEFAULT_SCROLLS: u32 = 5000;
const MAX_PAGES: u32 = 100_000;
const MAX_START_PAGE: u32 = 1_000_000_000;
const MAX_SELECTOR_BYTES: usize = 2000;

#[derive(Deserialize, JsonSchema)]
pub struct Extract {
    /// A CSS or XPath selector that matches each record. Without it, the page's main table or list is used.
    record: Option<String>,
    /// Column names, each with a selector or `{"sel", "get", "many", "strip"}`. Without it they are inferred.
    fields: Option<Map<String, Value>>,
    /// The field that every real record has. Records without it are dropped and counted.
    anchor: Option<String>,
    /// The field that identifies duplicates. Without it, each whole row is compared with the rows of earlier pages.
    key: Option<String>,
    /// The maximum number of rows to return.
    limit: Option<usize>,
    /// A URL with `{page}` in it.
    url_template: Option<String>,
    /// The control that leads to the next page, or loads more: a ref, a selector or its text.
    next: Option<String>,
    /// Scroll through a list that loads or renders its rows during scrolling.
    #[serde(default)]
    scroll: bool,
    /// The first value of `{page}`, 1 by default. With `next` or `scroll`, a number above 1 continues from where the
    /// tab is.
    #[schemars(extend("emptyCountsWith" = ["url_template"]))]
    start_page: Option<u32>,
    /// The maximum number of pages or scrolls: 200 pages or 5,000 scrolls by default.
    max_pages: Option<u32>,
    /// How many milliseconds to wait before each page after the first.
    #[serde(rename = "delayMs")]
    delay_ms: Option<u64>,
    /// The name of one of the site's recipes, to use instead of `record` and `fields`.
    recipe: Option<String>,
    /// Save the spec as a recipe of the site, under this name.
    remember: Option<String>,
}

impl Extract {
    fn plan(&self) -> Result<Plan> {
        let paging = self.paging()?;
        let default_pages = if self.scroll { DEFAULT_SCROLLS } else { DEFAULT_PAGES };
        let (start_page, max_pages) = (self.start_page.unwrap_or(1), self.max_pages.unwrap_or(default_pages));
        check_range("max_pages", Some(max_pages), 1..=MAX_PAGES)?;
        if start_page > MAX_START_PAGE {
            return Err(invalid("start_page", format!("it can be {MAX_START_PAGE} at most")));
        }
        if self.limit == Some(0) {
            return Err(invalid("limit", "it must be 1 or more"));
        }
        if paging.is_none() && (start_page > 1 || self.max_pages.is_some_and(|pages| pages > 1)) {
            return Err(bad_combination(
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
            _ => Err(bad_combination(
                "A list is paged in one way. Give only one of `url_template`, `next` and `scroll`.",
            )),
        }
    }

    fn source(&self) -> Result<Source> {
        check_bytes("record", self.record.as_ref().map_or(0, String::len), MAX_SELECTOR_BYTES)?;
        if self.record.as_ref().is_some_and(|record| record.trim().parse::<Ref>().is_ok()) {
            return Err(invalid("record", "it takes CSS or XPath for each record, not a ref; find gives a selector"));
        }
        match (self.recipe.clone(), self.record.clone(), &self.fields) {
            (Some(name), None, None) => Ok(Source::Recipe(name)),
            (Some(_), ..) => {
                Err(bad_combination("A recipe has its own `record` and `fields`. Leave out those, or `recipe`."))
            }
            (None, None, Some(_)) => {
                Err(bad_combination("`fields` are found inside each `record`. Add it, or leave out both."))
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
    const SCRIPT_RESULT: Option<&str> = Some("Reply & { rows: Record<string, string>[] }");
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
        let (plan, page) = (&self.plan()?, context.page()?);
        let recipe = Recipe::named_in(context, plan)?;
        let rows = Rows::new(context.new_row_store(), plan.paging.is_none());
        let mut reader =
            Reader { page, plan, results: Results { rows, page_number: plan.start_page, ..Results::default() } };
        match (&plan.source, &recipe) {
            (Source::Given(spec), _) => reader.set_spec(spec.clone(), None)?,
            (_, Some(recipe)) => reader.set_spec(recipe.spec.clone(), recipe.key.as_deref())?,
            _ => {}
        }
        let stop = tokio::select! {
            biased;
            () = context.caller.cancel.cancelled() => StopReason::Cancelled,
            () = tabwright_browser::time::sleep(RUN_TIMEOUT) => StopReason::TimeLimit,
            stop = read_pages(context, &mut reader) => stop,
        };
        let stale_note = recipe.and_then(|recipe| recipe.stale_note(plan, &reader.results.rows));
        Report { context, page, plan, results: reader.results, stale_note }.into_reply(stop).await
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

async fn read_pages(context: &ToolContext, reader: &mut Reader<'_>) -> StopReason {
    if let Some(paging) = &reader.plan.paging {
        let Err(stop) = Paginator::new(context, paging, reader).read_all().await;
        return stop;
    }
    let read = reader.read(RecordSelection::All).await;
    reader.probe().await;
    read.err().unwrap_or(StopReason::Done)
}
