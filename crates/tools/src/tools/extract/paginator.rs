//! Moves from page to page, retries when the server asks for that, and decides when to stop.

use std::{convert::Infallible, time::Duration};

use jiff::{Timestamp, fmt::rfc2822};
use tabwright_browser::{
    navigation::{self, Destination},
    network::Request,
};
use tabwright_protocol::{
    agent::Progress,
    page::extract::{RecordSelection, ScrollTarget},
};
use tokio::time::{Instant, sleep};
use url::{Position, Url};

use super::{
    paging::{self, NextControl, Paging},
    reader::{NEW_ROWS_TIMEOUT, Reader},
    results::{PageCounts, Results},
    stop_reason::{OrStop, StopReason},
};
use crate::dispatch::ToolContext;

/// One scroll may add only a few rows, which say little about fill rates.
const MIN_SCROLLED_ROWS_TO_CHECK: usize = 10;
const MAX_RETRIES: u32 = 5;
const MAX_BACKOFF: Duration = Duration::from_secs(120);

pub struct Paginator<'a, 'r> {
    context: &'a ToolContext,
    paging: &'a Paging,
    reader: &'a mut Reader<'r>,
    next: Option<NextControl>,
}

impl<'a, 'r> Paginator<'a, 'r> {
    pub fn new(context: &'a ToolContext, paging: &'a Paging, reader: &'a mut Reader<'r>) -> Self {
        Self { context, paging, reader, next: None }
    }

    /// Reads page after page, until there is a reason to stop.
    pub async fn read_all(&mut self) -> OrStop<Infallible> {
        let first = self.first_page().await;
        self.reader.probe().await;
        first?;
        self.scroll_through_page().await?;
        // A resumed extraction starts on a page that it has already read, which does not count towards the limit.
        let mut pages_left = self.reader.plan.max_pages - u32::from(self.reader.results.this_page.added > 0);
        loop {
            self.report_progress();
            self.check_fill_rates()?;
            self.reader.check_limits()?;
            pages_left = pages_left.checked_sub(1).ok_or(StopReason::MaxPages)?;
            self.pause(self.reader.plan.delay).await;
            self.reader.results.page_number += 1;
            self.reader.results.this_page = PageCounts::default();
            let has_moved = self.read_page_with_retries().await?;
            self.scroll_through_page().await?;
            let PageCounts { visible, added, dropped, ref fill } = self.reader.results.this_page;
            match self.paging {
                _ if added > 0 => {}
                Paging::Scroll if has_moved => {}
                Paging::Scroll => return Err(StopReason::EndOfList),
                _ if visible == 0 || (fill.rows == 0 && dropped > 0) => return Err(StopReason::EmptyPage),
                _ if self.next.as_ref().is_some_and(NextControl::has_become_text) => return Err(StopReason::LastPage),
                _ => return Err(StopReason::DuplicatePage),
            }
        }
    }

    async fn first_page(&mut self) -> OrStop<()> {
        let is_resumed = self.reader.plan.start_page > 1;
        match self.paging {
            Paging::Template(_) => drop(self.read_page_with_retries().await?),
            _ if is_resumed => self.reader.read(RecordSelection::Unseen).await?,
            Paging::Next(_) => {
                self.reader.find_list().await?;
                self.reader.probe().await;
                if self.is_virtual_grid() {
                    self.scroll(ScrollTarget::Top).await?;
                }
                self.reader.read(RecordSelection::AllRemembered).await?;
            }
            Paging::Scroll => {
                self.reader.find_list().await?;
                let since = Instant::now();
                if self.scroll(ScrollTarget::Top).await? {
                    // A virtual list renders its first rows some time after the scroll.
                    self.reader.wait_for_change(since + NEW_ROWS_TIMEOUT).await;
                }
                self.reader.read(RecordSelection::AllRemembered).await?;
            }
        }
        let PageCounts { added, visible, .. } = self.reader.results.this_page;
        let found = if matches!(self.paging, Paging::Template(_)) { added } else { visible };
        if found == 0 { Err(StopReason::EmptyPage) } else { Ok(()) }
    }

    fn is_virtual_grid(&self) -> bool {
        self.reader.results.extent.is_grid && self.reader.results.diagnostics.probe.seems_virtual
    }

    /// A grid with a pager may draw only some rows of each page. This reads the rest.
    async fn scroll_through_page(&mut self) -> OrStop<()> {
        if !matches!(self.paging, Paging::Next(_)) || !self.is_virtual_grid() {
            return Ok(());
        }
        loop {
            self.reader.check_limits()?;
            if !self.scroll(ScrollTarget::Forward).await? {
                return Ok(());
            }
            // `wait_for_rows` waits only while the page has no rows.
            let earlier = std::mem::take(&mut self.reader.results.this_page.added);
            let pages = self.reader.results.pages_with_rows;
            let read = self.reader.wait_for_rows(Instant::now()).await;
            self.reader.results.this_page.added += earlier;
            if earlier > 0 {
                self.reader.results.pages_with_rows = pages;
            }
            read?;
        }
    }

    fn report_progress(&self) {
        let (page, rows) = (self.reader.results.page_number, self.reader.results.rows.count());
        let message = format!("page {page}, {rows} rows");
        (self.context.caller.progress)(Progress { done: page.into(), total: None, message });
    }

    /// Stops if a field that earlier pages filled is nearly empty on this one, which suggests a different layout.
    fn check_fill_rates(&mut self) -> OrStop<()> {
        let Results { this_page: PageCounts { fill, .. }, baseline, rows, extent, .. } = &mut self.reader.results;
        let min_rows = if matches!(self.paging, Paging::Scroll) { MIN_SCROLLED_ROWS_TO_CHECK } else { 1 };
        // A grid's columns stay the same while it scrolls, so empty cells are just data.
        if fill.rows < min_rows || (extent.is_grid && matches!(self.paging, Paging::Scroll)) {
            return Ok(());
        }
        let collapsed = fill.collapsed_against(baseline.get_or_insert_with(|| fill.rates()));
        if collapsed.is_empty() { Ok(()) } else { Err(StopReason::FillRateDeviation(rows.column_names(&collapsed))) }
    }

    /// Gives up the call's slot before sleeping, so that calls to other tabs can run meanwhile.
    async fn pause(&self, duration: Duration) {
        if !duration.is_zero() {
            self.context.gate.release_slot();
            sleep(duration).await;
        }
    }

    /// Goes to page `page_number` and reads it, backing off and retrying after a 429 or 503 response. Returns false if
    /// the list could not be scrolled any further.
    async fn read_page_with_retries(&mut self) -> OrStop<bool> {
        let began = Instant::now();
        let mut refused: Option<Request> = None;
        for retries in 0..=MAX_RETRIES {
            let since = Instant::now();
            let moved = self.go_to_page(refused.as_ref()).await;
            let failed_page = navigation::page_load_since(self.reader.page, since)
                .filter(|load| matches!(load.status(), Some(400..)));
            if failed_page.is_none() {
                let has_moved = moved?;
                let url = self.paging.url_of(self.reader.results.page_number)?;
                let was_redirected = url.is_some_and(|url| self.was_redirected_from(&url));
                self.reader.results.rows.ignore_link_queries(was_redirected);
                self.reader.wait_for_rows(since).await?;
                if self.reader.results.this_page.added > 0 || self.refused_call_since(since).is_none() {
                    return self.check_nothing_skipped(refused, began).map(|()| has_moved);
                }
            }
            let Some(request) = failed_page.or_else(|| self.refused_call_since(since)) else { break };
            match request.status().unwrap_or_default() {
                404 | 410 if self.reader.results.pages_with_rows > 0 => return Err(StopReason::EmptyPage),
                429 | 503 if retries < MAX_RETRIES => self.back_off(&request, retries).await?,
                429 => break,
                status => return Err(StopReason::HttpError(status)),
            }
            // The page may have retried the request by itself. Moving on again would then skip the rows it got.
            if request.is_api_call() {
                self.reader.read(RecordSelection::Unseen).await?;
                if self.reader.results.this_page.added > 0 {
                    return Ok(true);
                }
            }
            refused = Some(request);
        }
        Err(StopReason::RateLimited)
    }

    /// `refused` is the request that failed in the previous attempt, if this is a retry.
    async fn go_to_page(&mut self, refused: Option<&Request>) -> OrStop<bool> {
        self.context.gate.mark_acted();
        match (self.paging, self.paging.url_of(self.reader.results.page_number)?, refused) {
            // Navigating to the current URL would load nothing, because it has a fragment.
            (_, Some(url), Some(_)) if url.fragment().is_some() => {
                paging::load(self.reader.page, Destination::Reload).await?
            }
            (_, Some(url), _) => paging::load(self.reader.page, Destination::Url(url)).await?,
            (_, None, Some(request)) if request.is_document() => {
                // Only a GET is retried, so that a form is never submitted twice.
                let url = request.exchange.url.parse().ok().filter(|_| request.exchange.method == "GET");
                paging::load(self.reader.page, Destination::Url(url.ok_or(StopReason::RateLimited)?)).await?;
            }
            (Paging::Next(selector), ..) => {
                let control = self.next.get_or_insert_with(|| NextControl::new(selector));
                if !control.click(self.context).await? {
                    if self.reader.results.diagnostics.probe.has_pager {
                        control.check_exists(self.reader.page).await?;
                    }
                    return Err(if refused.is_some() { StopReason::RateLimited } else { StopReason::LastPage });
                }
                if self.is_virtual_grid() {
                    self.scroll(ScrollTarget::Top).await?;
                }
            }
            (_, _, Some(_)) => return self.scroll(ScrollTarget::EndAgain).await,
            (_, _, None) => return self.scroll(ScrollTarget::Forward).await,
        }
        Ok(true)
    }

    /// When asked for a page after its last one, a site may redirect to an earlier page.
    fn was_redirected_from(&self, asked: &Url) -> bool {
        let Some(url) = self.reader.page.top().ok().and_then(|top| top.url.parse::<Url>().ok()) else { return false };
        let mut numbers = url[Position::BeforePath..].split(|c: char| !c.is_ascii_digit());
        url != *asked && !numbers.any(|number| number.parse() == Ok(self.reader.results.page_number))
    }

    async fn scroll(&self, to: ScrollTarget) -> OrStop<bool> {
        let (Some(list), Some(spec)) = (&self.reader.results.list, &self.reader.results.spec) else { return Ok(false) };
        Ok(paging::scroll(self.context, list, &spec.record, to).await?)
    }

    /// Returns the most recent API call that failed with an authorisation, rate limit or server error.
    fn refused_call_since(&self, since: Instant) -> Option<Request> {
        let is_refused =
            |request: &Request| request.is_api_call() && matches!(request.status(), Some(401 | 403 | 429 | 500..));
        navigation::loads_since(self.reader.page, since).into_iter().rfind(is_refused)
    }

    async fn back_off(&mut self, refused: &Request, retries: u32) -> OrStop<()> {
        let wait = retry_after(refused).unwrap_or(Duration::from_secs(1 << retries));
        if wait > MAX_BACKOFF {
            return Err(StopReason::RateLimited);
        }
        self.reader.results.diagnostics.backoffs += 1;
        self.pause(wait).await;
        Ok(())
    }

    /// Checks that a retry repeated the refused request. A page that keeps its own page counter may instead answer the
    /// second click by fetching the page after it.
    fn check_nothing_skipped(&self, refused: Option<Request>, since: Instant) -> OrStop<()> {
        let Some(refused) = refused.filter(|_| !matches!(self.paging, Paging::Template(_))) else { return Ok(()) };
        let is_repeat =
            |load: &Request| load.exchange.url == refused.exchange.url && matches!(load.status(), Some(200..400));
        match navigation::loads_since(self.reader.page, since).iter().any(is_repeat) {
            true => Ok(()),
            false if self.reader.results.this_page.added > 0 => Err(StopReason::PageSkipped),
            false => Err(StopReason::RateLimited),
        }
    }
}

/// Reads the `Retry-After` header, which is a number of seconds or a date.
fn retry_after(refused: &Request) -> Option<Duration> {
    let headers = &refused.exchange.response.as_ref()?.headers;
    let (_, value) = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("retry-after"))?;
    let until_date = || rfc2822::parse(value).ok()?.timestamp().duration_since(Timestamp::now()).try_into().ok();
    value.trim().parse().ok().map(Duration::from_secs).or_else(until_date)
}
