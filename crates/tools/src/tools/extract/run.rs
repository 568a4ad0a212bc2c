//! One extraction, from its first page to its halt. Whatever ends it, the rows so far are kept.

use std::{convert::Infallible, time::Duration};

use tabwright_browser::{Document, Page, Result};
use tabwright_protocol::{
    agent::Progress,
    page::extract::{RecordProbe, RecordSelection, RecordSpec, ScrollTarget},
};
use tokio::time::{Instant, sleep};

use super::{
    halt::Halt,
    harvest::{Fill, Harvest},
    paging::{NextControl, Paging},
    plan::{Plan, Source},
    reading::GRACE,
    recipe::Recipe,
    spec::column_of,
};
use crate::{dispatch::ToolContext, response::Reply};

const LONGEST_RUN: Duration = Duration::from_secs(2 * 3600);
/// A step of scrolling may bring only a few rows, which say little about fill rates.
const FEWEST_SCROLLED_ROWS_JUDGED: usize = 10;

pub(super) type Step<T> = std::result::Result<T, Halt>;

/// What the page being read has given.
#[derive(Default)]
pub(super) struct Tally {
    pub visible: usize,
    pub added: usize,
    pub dropped: usize,
    pub fill: Fill,
}

/// What was met besides rows.
#[derive(Default)]
pub(super) struct Asides {
    pub dropped: usize,
    pub hidden: usize,
    pub cut: usize,
    pub backoffs: u32,
    pub closed_frames: Vec<String>,
    pub silent_frames: usize,
    pub probe: RecordProbe,
}

pub(super) struct Run<'a> {
    pub context: &'a ToolContext,
    pub page: &'a Page,
    pub plan: &'a Plan,
    /// Absent until it has been inferred.
    pub spec: Option<RecordSpec>,
    pub recipe: Option<Recipe>,
    pub harvest: Harvest,
    pub asides: Asides,
    /// The page being read, or turned to.
    pub number: u32,
    pub tally: Tally,
    /// How many pages have given rows.
    pub pages: u32,
    pub baseline: Option<Vec<f64>>,
    /// The document with the most records.
    pub list: Option<Document>,
    pub documents: Vec<Document>,
    pub next: Option<NextControl>,
}

pub async fn extract(context: &ToolContext, plan: &Plan) -> Result<Reply> {
    let mut run = Run {
        context,
        page: context.page()?,
        plan,
        spec: None,
        recipe: Recipe::named_in(context, plan)?,
        harvest: Harvest::default(),
        asides: Asides::default(),
        number: plan.start_page,
        tally: Tally::default(),
        pages: 0,
        baseline: None,
        list: None,
        documents: Vec::new(),
        next: None,
    };
    match (&plan.source, &run.recipe) {
        (Source::Given(spec), _) => run.adopt(spec.clone())?,
        (_, Some(recipe)) => run.adopt(recipe.spec.clone())?,
        _ => {}
    }
    let halt = tokio::select! {
        biased;
        () = context.caller.cancel.cancelled() => Halt::Cancelled,
        () = tabwright_browser::time::sleep(LONGEST_RUN) => Halt::TimeLimit,
        Err(halt) = run.gather() => halt,
    };
    run.report(halt).await
}

impl Run<'_> {
    pub fn adopt(&mut self, mut spec: RecordSpec) -> Result<()> {
        spec.anchor = self.plan.anchor.clone().or(spec.anchor);
        column_of(&spec, "anchor", spec.anchor.as_deref())?;
        let key = self.plan.key.as_deref().or(self.recipe.as_ref().and_then(|recipe| recipe.key.as_deref()));
        self.harvest.key = column_of(&spec, "key", key)?;
        self.harvest.table.columns = spec.fields.keys().cloned().collect();
        self.spec = Some(spec);
        Ok(())
    }

    async fn gather(&mut self) -> Step<Infallible> {
        let Some(paging) = &self.plan.paging else {
            let read = self.read(RecordSelection::All).await;
            self.probe().await;
            return Err(read.err().unwrap_or(Halt::Done));
        };
        let first = self.first_page(paging).await;
        self.probe().await;
        first?;
        // A resumed run begins on a page that it has read already.
        let mut turns_left = self.plan.max_pages - u32::from(self.tally.added > 0);
        loop {
            self.judge_page(paging)?;
            turns_left = turns_left.checked_sub(1).ok_or(Halt::MaxPages)?;
            self.pause(self.plan.delay).await;
            self.number += 1;
            self.tally = Tally::default();
            let has_moved = self.turn_and_read(paging).await?;
            match paging {
                _ if self.tally.added > 0 => {}
                Paging::Scroll if has_moved => {}
                Paging::Scroll => return Err(Halt::EndOfList),
                _ if self.tally.visible == 0 || self.has_only_padding() => return Err(Halt::EmptyPage),
                _ => return Err(Halt::DuplicatePage),
            }
        }
    }

    fn has_only_padding(&self) -> bool {
        self.tally.fill.rows == 0 && self.tally.dropped > 0
    }

    async fn first_page(&mut self, paging: &Paging) -> Step<()> {
        let is_resumed = self.plan.start_page > 1;
        match paging {
            Paging::Template(_) => drop(self.turn_and_read(paging).await?),
            _ if is_resumed => self.read(RecordSelection::Unseen).await?,
            Paging::Next(_) => self.read(RecordSelection::AllRemembered).await?,
            Paging::Scroll => {
                self.find_list().await?;
                let since = Instant::now();
                if self.scroll(ScrollTarget::Top).await? {
                    // A virtual list draws its first rows in its own time.
                    self.await_change(since + GRACE).await;
                }
                self.read(RecordSelection::AllRemembered).await?;
            }
        }
        let is_empty = if matches!(paging, Paging::Template(_)) { self.tally.added } else { self.tally.visible } == 0;
        if is_empty { Err(Halt::EmptyPage) } else { Ok(()) }
    }

    /// Takes stock once a page has been read.
    fn judge_page(&mut self, paging: &Paging) -> Step<()> {
        let (rows, fill) = (self.harvest.count(), &self.tally.fill);
        (self.context.caller.progress)(Progress {
            done: self.number.into(),
            total: None,
            message: format!("page {}, {rows} rows", self.number),
        });
        let is_telling = !matches!(paging, Paging::Scroll) || fill.rows >= FEWEST_SCROLLED_ROWS_JUDGED;
        let collapsed = match &self.baseline {
            _ if !is_telling || fill.rows == 0 => Vec::new(),
            Some(baseline) => fill.collapsed_against(baseline),
            None => {
                self.baseline = Some(fill.rates());
                Vec::new()
            }
        };
        if !collapsed.is_empty() {
            let names = collapsed.iter().map(|&column| self.harvest.table.columns[column].clone());
            return Err(Halt::FillRateDeviation(names.collect()));
        }
        self.check_room()
    }

    /// Waits without holding up other tabs.
    pub async fn pause(&self, duration: Duration) {
        if !duration.is_zero() {
            self.context.gate.release_slot();
            sleep(duration).await;
        }
    }
}
