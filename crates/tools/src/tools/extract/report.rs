//! What an extraction tells: its rows, why it ended, how to go on, and whatever makes the rows doubtful.

use tabwright_browser::{
    Fault, Result, navigation,
    text::{origin_of, quoted},
};
use tabwright_protocol::{ErrorCode, page::extract::FieldFinding};

use super::{
    halt::Halt,
    harvest::{MAX_MEGABYTES, MAX_ROWS},
    paging::Paging,
    plan::Source,
    run::Run,
    spec::as_arguments,
};
use crate::response::{
    Data, Reply,
    output::{Masking, Table},
};

const MOST_WARNINGS: usize = 10;
/// Room for the notes that follow the rows.
const CLOSING_CHARS: usize = 450;
const RESCUE_FILE: &str = "extracted.jsonl";

#[derive(Debug, thiserror::Error)]
enum Nothing {
    #[error(
        "No table or repeated structure is visible on the page. Look at it with read_page, and give record and fields."
    )]
    Inferred,
    #[error(
        "No visible element matches `record`. Leave it out to have it inferred, or look at the page with read_page."
    )]
    Matched,
    #[error(
        "The server answered the first page with status {0}. Check url_template, and that the person is signed in."
    )]
    Served(u16),
}

impl Fault for Nothing {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Inferred | Self::Matched => ErrorCode::NotFound,
            Self::Served(_) => ErrorCode::NavigationFailed,
        }
    }
}

impl Run<'_> {
    pub async fn report(mut self, halt: Halt) -> Result<Reply> {
        let is_doubtful = halt.is_trouble() || self.staleness().is_some();
        self.context.observer.result_judged(self.page, is_doubtful, matches!(halt, Halt::HttpError(401)));
        let halt = match (halt, &self.plan.source) {
            (Halt::Error(failure), _) if self.harvest.count() == 0 => return Err(failure),
            (Halt::HttpError(status), _) if self.harvest.count() == 0 => return Err(Nothing::Served(status).into()),
            (Halt::Done | Halt::EmptyPage, Source::Inferred { record }) if self.spec.is_none() => {
                return Err(if record.is_some() { Nothing::Matched } else { Nothing::Inferred }.into());
            }
            (halt, _) => halt,
        };
        let origin = self.list.as_ref().map(|list| origin_of(list.site.as_str())).unwrap_or_default();
        let mut reply = Reply::saying(self.headline());
        let remarks = self.halt_line(&halt).into_iter().chain(self.warnings()).chain(self.staleness());
        reply = remarks.chain(self.memorise(&halt)).fold(reply, Reply::note);
        if let (Source::Inferred { .. }, Some(spec)) = (&self.plan.source, &self.spec) {
            reply = reply.fenced(&origin, format!("inferred spec: {}", as_arguments(spec, None)));
        }
        let table = std::mem::take(&mut self.harvest.table);
        match &self.context.shared.output_file {
            Some(_) => Ok(reply.report().data(Data::Table(table))),
            None => Ok(self.with_rows(reply, table, &origin, &halt).await),
        }
    }

    fn headline(&self) -> String {
        let pages = self.plan.paging.as_ref().map(|paging| match paging {
            Paging::Scroll => ("scrolls", (self.number - self.plan.start_page) as usize),
            _ => ("pages", self.pages as usize),
        });
        let always = [("count", self.harvest.count()), ("dropped", self.asides.dropped)].into_iter().chain(pages);
        let if_any = [("duplicates", self.harvest.duplicates), ("backoffs", self.asides.backoffs as usize)];
        let figures = always.chain(if_any.into_iter().filter(|(_, count)| *count > 0));
        figures.map(|(name, count)| format!("{name}: {count}")).collect::<Vec<_>>().join(", ")
    }

    fn halt_line(&self, halt: &Halt) -> Option<String> {
        let page = self.number;
        let detail = match halt {
            Halt::Done => return None,
            Halt::LimitReached | Halt::MaxPages | Halt::EndOfList | Halt::Cancelled | Halt::TimeLimit => String::new(),
            Halt::EmptyPage => format!("page {page} has no records"),
            Halt::DuplicatePage => format!("page {page} repeats earlier rows"),
            Halt::LastPage if page - 1 == self.plan.start_page => {
                "`next` is absent or disabled on the first page".into()
            }
            Halt::LastPage => "`next` is gone or disabled".into(),
            Halt::FillRateDeviation(fields) => {
                let (fields, rows) = (names(fields), self.tally.added);
                format!("{fields} collapsed on page {page}; check the last {rows} rows, which are from it")
            }
            Halt::RateLimited => format!("the server keeps refusing page {page}; wait, and raise delayMs"),
            Halt::PageSkipped => {
                format!(
                    "the site refused a page and did not ask again, so rows are missing before the last {}",
                    self.tally.added
                )
            }
            Halt::HttpError(status) => format!("status {status} on page {page}"),
            Halt::SizeLimit => format!("one call keeps {MAX_ROWS} rows or {MAX_MEGABYTES} MB"),
            Halt::Error(failure) => format!("on page {page}: [{}] {failure}", failure.code()),
        };
        let detail = if detail.is_empty() { detail } else { format!(" ({detail})") };
        let resume = self.resume_at(halt).map(|page| format!(". To go on, repeat with start_page: {page}"));
        Some(format!("halted: {}{detail}{}", <&str>::from(halt), resume.unwrap_or_default()))
    }

    fn resume_at(&self, halt: &Halt) -> Option<String> {
        let is_whole = matches!(halt, Halt::MaxPages | Halt::FillRateDeviation(_))
            || (self.tally.added > 0 && self.tally.fill.rows + self.tally.dropped >= self.tally.visible);
        match self.plan.paging.as_ref().filter(|_| halt.leaves_more())? {
            Paging::Template(_) if is_whole => Some((self.number + 1).to_string()),
            Paging::Template(_) if self.tally.added > 0 => {
                Some(format!("{}, which gives the last {} rows again", self.number, self.tally.added))
            }
            Paging::Template(_) => Some(self.number.to_string()),
            // Above 1 it means: from where the tab is, without the rows already given.
            Paging::Next(_)
                if navigation::current(self.page).is_some_and(|arrival| matches!(arrival.status, Some(400..))) =>
            {
                Some(format!("{}, once a reload shows the page", self.number.max(2)))
            }
            Paging::Next(_) | Paging::Scroll => Some(format!("{}, leaving the tab as it is", self.number.max(2))),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let (asides, count) = (&self.asides, self.harvest.count());
        let is_empty = |name: &String| {
            let column = self.harvest.table.columns.iter().position(|column| column == name);
            column.and_then(|column| self.harvest.fill.filled.get(column)).is_none_or(|&filled| filled == 0)
        };
        let findings = asides.probe.findings.iter().filter(|(name, _)| is_empty(name)).take(MOST_WARNINGS);
        let records = if count == 0 { asides.dropped } else { count };
        let mut warnings: Vec<_> = findings
            .map(|(name, finding)| format!("{}: 0/{records}{}", quoted(name, 40), explained(*finding)))
            .collect();
        let mut warn = |applies: bool, warning: String| warnings.extend(applies.then_some(warning));
        let found_none = count == 0 && asides.dropped == 0 && self.tally.visible == 0;
        warn(found_none && asides.hidden == 0, "nothing matches `record`; without a spec one is inferred".into());
        warn(asides.hidden > 0, format!("records left out because they are not visible: {}", asides.hidden));
        warn(asides.cut > 0, format!("values cut at 100,000 characters or 1,000 items: {}", asides.cut));
        warn(
            asides.probe.seems_virtual && !matches!(self.plan.paging, Some(Paging::Scroll)),
            "the list seems to draw only the rows in view; scroll: true reads them all".into(),
        );
        warn(
            found_none && !asides.closed_frames.is_empty(),
            format!(
                "frames not searched: {}. read_page with a frame's ref asks for access",
                asides.closed_frames.join(", ")
            ),
        );
        warn(found_none && asides.silent_frames > 0, format!("frames that did not answer: {}", asides.silent_frames));
        warnings.into_iter().map(|warning| format!("warning: {warning}")).collect()
    }

    /// As many rows as fit. Those of several pages cannot simply be read again, so they also go to a file if some do
    /// not fit, or if nobody may be left to hear the reply.
    async fn with_rows(&self, reply: Reply, table: Table, origin: &str, halt: &Halt) -> Reply {
        if table.rows.is_empty() {
            return reply;
        }
        let masker = self.context.secrets.masker();
        let mut text = table.fill_rates();
        let mut room = self.context.budget().saturating_sub(reply.chars() + text.len() + CLOSING_CHARS);
        let mut shown = 0;
        for row in &table.rows {
            let mut one = Table { columns: table.columns.clone(), rows: vec![row.clone()] };
            Masking::new(masker.as_ref()).table(&mut one);
            let line = one.objects().map(|row| serde_json::json!(row).to_string()).collect::<String>();
            let Some(left) = room.checked_sub(line.chars().count() + 1) else { break };
            (room, shown) = (left, shown + 1);
            text.extend(["\n", &line]);
        }
        let left_out = table.rows.len() - shown;
        let mut reply = reply.fenced(origin, text);
        if self.pages > 1 && left_out > 0 || matches!(halt, Halt::Cancelled) {
            let name = RESCUE_FILE.to_owned().try_into().expect("it is a bare name");
            let saved =
                self.context.save_output(Reply::default().data(Data::Table(table)), &name, masker.as_ref()).await;
            let outcome = saved.map_or_else(|failure| failure.to_string(), |saved| saved.parts[0].text().to_owned());
            reply = reply.note(format!("{left_out} more rows; {outcome}"));
        } else if left_out > 0 {
            reply = reply.note(format!("{left_out} more rows; output_file takes them all"));
        }
        reply
    }
}

pub(super) fn names(fields: &[String]) -> String {
    fields.iter().take(MOST_WARNINGS).map(|name| quoted(name, 40)).collect::<Vec<_>>().join(", ")
}

fn explained(finding: FieldFinding) -> String {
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
