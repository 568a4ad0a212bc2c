//! Builds the reply: the rows, why the extraction ended, how to resume it, and warnings about the rows.

use std::io;

use tabwright_browser::{
    Fault, Page, Result, navigation,
    text::{origin_of, quoted},
};
use tabwright_protocol::{ErrorCode, page::extract::FieldFinding};

use super::{
    paging::Paging,
    plan::{Plan, Source},
    recipe,
    results::Results,
    rows::{MAX_MEGABYTES, MAX_ROWS},
    shortfall::Shortfall,
    spec::{as_arguments, quoted_names},
    stop_reason::StopReason,
};
use crate::dispatch::ToolContext;
use crate::response::{
    Data, Reply,
    output::{DataMasker, Row, Table, WriteError},
};

const MAX_WARNINGS: usize = 10;
/// The space reserved for the notes that follow the rows.
const NOTE_CHARS: usize = 450;
const FALLBACK_FILE: &str = "extracted.jsonl";

#[derive(Debug, thiserror::Error)]
enum NoRecords {
    #[error(
        "No table or repeated structure is visible on the page. Look at it with read_page, and give record and fields."
    )]
    NothingInferred,
    #[error(
        "No visible element matches `record`. Leave it out to have it inferred, or look at the page with read_page."
    )]
    NoMatch,
    #[error(
        "The server answered the first page with status {0}. Check url_template, and that the person is signed in."
    )]
    HttpStatus(u16),
}

impl Fault for NoRecords {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NothingInferred | Self::NoMatch => ErrorCode::NotFound,
            Self::HttpStatus(_) => ErrorCode::NavigationFailed,
        }
    }
}

pub struct Report<'a> {
    pub context: &'a ToolContext,
    pub page: &'a Page,
    pub plan: &'a Plan,
    pub results: Results,
    /// Present if the call used a recipe that no longer works.
    pub stale_note: Option<String>,
}

impl Report<'_> {
    pub async fn into_reply(mut self, stop: StopReason) -> Result<Reply> {
        let is_doubtful = stop.is_failure() || self.stale_note.is_some();
        self.context.observer.result_judged(self.page, is_doubtful, matches!(stop, StopReason::HttpError(401)));
        let stop = match (stop, &self.plan.source) {
            (StopReason::Error(failure), _) if self.results.rows.count() == 0 => return Err(failure),
            (StopReason::HttpError(status), _) if self.results.rows.count() == 0 => {
                return Err(NoRecords::HttpStatus(status).into());
            }
            (StopReason::Done | StopReason::EmptyPage, Source::Inferred { record }) if self.results.spec.is_none() => {
                return Err(if record.is_some() { NoRecords::NoMatch } else { NoRecords::NothingInferred }.into());
            }
            (StopReason::EndOfList, _) if self.shortfall().is_some() => StopReason::Incomplete,
            (stop, _) => stop,
        };
        let origin = self.results.list.as_ref().map(|list| origin_of(list.site.as_str())).unwrap_or_default();
        let mut reply = Reply::saying(self.headline());
        let notes = self.stop_line(&stop).into_iter().chain(self.warnings(&stop)).chain(self.stale_note.clone());
        let saved = recipe::save(self.context.database(), self.plan, &self.results, &stop, self.stale_note.is_some());
        reply = notes.chain(saved).fold(reply, Reply::note);
        if let (Source::Inferred { .. }, Some(spec)) = (&self.plan.source, &self.results.spec) {
            reply = reply.fenced(&origin, format!("inferred spec: {}", as_arguments(spec, None)));
        }
        if let tables @ [_, ..] = &self.results.diagnostics.probe.other_tables[..] {
            reply = reply.fenced(&origin, format!("other tables, not read: {}", tables.join("; ")));
        }
        let mut table = std::mem::take(&mut self.results.rows.table);
        if self.context.wants_fields {
            DataMasker::new(self.context.secrets.masker().as_ref()).table(&mut table).map_err(WriteError::from)?;
            reply = reply.field("rows", table.objects().collect::<io::Result<Vec<_>>>().map_err(WriteError::from)?);
        }
        match &self.context.shared.output_file {
            Some(_) => Ok(reply.report().data(Data::Table(table))),
            None => Ok(self.with_rows(reply, table, &origin, &stop).await.map_err(WriteError::from)?),
        }
    }

    fn shortfall(&self) -> Option<Shortfall> {
        Shortfall::of(self.plan, &self.results)
    }

    /// What the page has that was not read, and how to get it.
    fn unread(&self) -> Option<String> {
        let (shortfall, probe) = (self.shortfall(), &self.results.diagnostics.probe);
        let has_scrolled = match self.plan.paging {
            Some(Paging::Scroll) => true,
            Some(Paging::Next(_)) => self.results.extent.is_grid,
            _ => false,
        };
        let lacks_columns = shortfall.as_ref().is_some_and(|shortfall| shortfall.columns.is_some());
        let lacks_rows = shortfall.as_ref().is_some_and(|shortfall| shortfall.rows.is_some());
        let remedy = if !has_scrolled && (probe.seems_virtual || lacks_columns) {
            match self
                .results
                .list
                .as_ref()
                .is_some_and(|list| self.context.gate.check_may_act(list.site.as_str()).is_err())
            {
                true => "; the rest needs scroll: true, which this site's read-only grant does not allow",
                false => "; scroll: true reads them all",
            }
        } else if lacks_rows && matches!(self.plan.paging, None | Some(Paging::Scroll)) {
            "; if the list has pages, give next or url_template"
        } else {
            ""
        };
        match shortfall {
            Some(shortfall) => Some(format!("{shortfall}{remedy}")),
            None => (!remedy.is_empty()).then(|| format!("the list seems to draw only the rows in view{remedy}")),
        }
    }

    fn headline(&self) -> String {
        let Results { rows, diagnostics, page_number, pages_with_rows, .. } = &self.results;
        let pages = self.plan.paging.as_ref().map(|paging| match paging {
            Paging::Scroll => ("scrolls", (page_number - self.plan.start_page) as usize),
            _ => ("pages", *pages_with_rows as usize),
        });
        let always = [("count", rows.count()), ("dropped", diagnostics.dropped)].into_iter().chain(pages);
        let if_any = [("duplicates", rows.duplicates), ("backoffs", diagnostics.backoffs)];
        let figures = always.chain(if_any.into_iter().filter(|(_, count)| *count > 0));
        figures.map(|(name, count)| format!("{name}: {count}")).collect::<Vec<_>>().join(", ")
    }

    fn stop_line(&self, stop: &StopReason) -> Option<String> {
        use StopReason::*;
        let (page, added) = (self.results.page_number, self.results.this_page.added);
        let detail = match stop {
            Done => return None,
            LimitReached | MaxPages | EndOfList | Cancelled | TimeLimit => String::new(),
            Incomplete => self.unread().unwrap_or_default(),
            EmptyPage => format!("page {page} has no records"),
            DuplicatePage => format!("page {page} repeats earlier rows"),
            LastPage if page - 1 == self.plan.start_page => "`next` is absent or disabled on the first page".into(),
            LastPage => "`next` is gone or disabled".into(),
            FillRateDeviation(fields) => {
                let fields = quoted_names(fields);
                format!("{fields} collapsed on page {page}; check the last {added} rows, which are from it")
            }
            RateLimited => format!("the server keeps refusing page {page}; wait, and raise delayMs"),
            PageSkipped => {
                format!("the site refused a page and did not ask again, so rows are missing before the last {added}")
            }
            HttpError(status) => format!("status {status} on page {page}"),
            SizeLimit => format!("one call keeps {MAX_ROWS} rows or {MAX_MEGABYTES} MB"),
            Error(failure) => format!("on page {page}: [{}] {failure}", failure.code()),
        };
        let detail = if detail.is_empty() { detail } else { format!(" ({detail})") };
        let resume = self.resume_at(stop).map(|page| format!(". To go on, repeat with start_page: {page}"));
        Some(format!("halted: {}{detail}{}", <&str>::from(stop), resume.unwrap_or_default()))
    }

    fn resume_at(&self, stop: &StopReason) -> Option<String> {
        let Results { page_number, ref this_page, .. } = self.results;
        let is_page_complete = matches!(stop, StopReason::MaxPages | StopReason::FillRateDeviation(_))
            || (this_page.added > 0 && this_page.fill.rows + this_page.dropped >= this_page.visible);
        match self.plan.paging.as_ref().filter(|_| stop.may_have_more())? {
            Paging::Template(_) if is_page_complete => Some((page_number + 1).to_string()),
            Paging::Template(_) if this_page.added > 0 => {
                Some(format!("{page_number}, which gives the last {} rows again", this_page.added))
            }
            Paging::Template(_) => Some(page_number.to_string()),
            // With `next` or `scroll`, any `start_page` above 1 continues from where the tab is, and leaves out the
            // rows that were already returned.
            Paging::Next(_)
                if navigation::current(self.page).is_some_and(|load| matches!(load.status, Some(400..))) =>
            {
                Some(format!("{}, once a reload shows the page", page_number.max(2)))
            }
            Paging::Next(_) | Paging::Scroll => Some(format!("{}, leaving the tab as it is", page_number.max(2))),
        }
    }

    fn warnings(&self, stop: &StopReason) -> Vec<String> {
        let (diagnostics, count) = (&self.results.diagnostics, self.results.rows.count());
        let is_empty = |name: &String| {
            let column = self.results.rows.table.columns.iter().position(|column| column == name);
            column.is_none_or(|column| self.results.rows.fill.is_empty(column))
        };
        let findings = diagnostics.probe.findings.iter().filter(|(name, _)| is_empty(name)).take(MAX_WARNINGS);
        let records = if count == 0 { diagnostics.dropped } else { count };
        let mut warnings: Vec<_> = findings
            .map(|(name, finding)| format!("{}: 0/{records}{}", quoted(name, 40), explanation(*finding)))
            .collect();
        let mut warn = |applies: bool, warning: String| warnings.extend(applies.then_some(warning));
        let found_none = count == 0 && diagnostics.dropped == 0 && self.results.this_page.visible == 0;
        let why_none = match self.plan.source {
            Source::Inferred { record: None } => "the table has a header and no rows",
            _ => "nothing matches `record`; without a spec one is inferred",
        };
        warn(found_none && diagnostics.hidden == 0, why_none.into());
        warn(diagnostics.hidden > 0, format!("records left out because they are not visible: {}", diagnostics.hidden));
        warn(
            diagnostics.has_spanning_rows,
            "rows that span the columns and fill no field, such as group headings or details, were left out".into(),
        );
        warn(diagnostics.cut > 0, format!("values cut at 100,000 characters or 1,000 items: {}", diagnostics.cut));
        warn(
            diagnostics.partial > 0,
            format!("later rows with text that no inferred field reads: {}. Add it to `fields`", diagnostics.partial),
        );
        // A call that stops early has said so already, but not that columns are missing too.
        let is_said = match stop {
            StopReason::Incomplete => true,
            stop => stop.may_have_more() && self.shortfall().is_some_and(|it| it.columns.is_none()),
        };
        let unread = self.unread().filter(|_| !is_said);
        warn(
            unread.is_none() && self.plan.paging.is_none() && diagnostics.probe.has_pager,
            "a control after the list seems to lead to more rows; give it as next".into(),
        );
        warn(unread.is_some(), unread.unwrap_or_default());
        let blank = self.results.extent.blank;
        warn(blank > 0, format!("rows left out because they were blank or still loading: {blank}"));
        warn(
            diagnostics.probe.lacks_columns,
            "the grid draws only the columns in view, so some are missing; widen it with viewport".into(),
        );
        warn(
            diagnostics.probe.is_on_canvas,
            "these rows are a canvas's text for screen readers; the picture may differ".into(),
        );
        warn(
            found_none && !diagnostics.denied_origins.is_empty(),
            format!(
                "frames not searched: {}. read_page with a frame's ref asks for access",
                diagnostics.denied_origins.join(", ")
            ),
        );
        warn(
            found_none && diagnostics.unavailable_frames > 0,
            format!("frames that did not answer: {}", diagnostics.unavailable_frames),
        );
        warnings.into_iter().map(|warning| format!("warning: {warning}")).collect()
    }

    /// Adds as many rows as fit in the reply. All rows are also saved to a file if they came from several pages and
    /// some do not fit, since they are hard to read again, or if the call was cancelled, since the reply may never
    /// arrive.
    async fn with_rows(&self, reply: Reply, table: Table, origin: &str, stop: &StopReason) -> io::Result<Reply> {
        if table.rows.count() == 0 {
            return Ok(reply);
        }
        let masker = self.context.secrets.masker();
        let mut text = table.fill_rates()?;
        let mut room = self.context.budget().saturating_sub(reply.chars() + text.len() + NOTE_CHARS);
        let mut shown = 0;
        let (mut data_masker, mut columns) = (DataMasker::new(masker.as_ref()), table.columns.clone());
        columns.iter_mut().for_each(|column| data_masker.text(column));
        for row in table.rows.iter() {
            let line = serde_json::json!(Row(&columns, data_masker.row(&table.columns, row?))).to_string();
            let Some(left) = room.checked_sub(line.chars().count() + 1) else { break };
            (room, shown) = (left, shown + 1);
            text.extend(["\n", &line]);
        }
        let left_out = table.rows.count() - shown;
        let mut reply = reply.fenced(origin, text);
        if self.results.pages_with_rows > 1 && left_out > 0 || matches!(stop, StopReason::Cancelled) {
            let name = FALLBACK_FILE.to_owned().try_into().expect("it is a bare name");
            let saved =
                self.context.save_output(Reply::default().data(Data::Table(table)), &name, masker.as_ref()).await;
            let outcome = saved.map_or_else(|failure| failure.to_string(), |saved| saved.parts[0].text().to_owned());
            reply = reply.note(format!("{left_out} more rows; {outcome}"));
        } else if left_out > 0 {
            reply = reply.note(format!("{left_out} more rows; output_file takes them all"));
        }
        Ok(reply)
    }
}

fn explanation(finding: FieldFinding) -> String {
    match finding {
        FieldFinding::PageWide(matches) => {
            format!(" within records, but {matches} matches page-wide; the record boundary is likely too narrow")
        }
        FieldFinding::AfterRecord => {
            " within records, but it matches right after them; start its sel with \"~ \"".into()
        }
        FieldFinding::RecordItself => " within records, but it matches the record itself; use \".\"".into(),
        FieldFinding::Hidden => {
            "; it matches, but its text is not visible. get: \"textContent\" reads it anyway".into()
        }
        FieldFinding::NoValue => "; it matches, but has no such text or attribute. Check get and strip".into(),
        FieldFinding::Nowhere => ", and nothing on the page matches its sel".into(),
    }
}
