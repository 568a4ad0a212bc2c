//! Getting to a page although the server may refuse it.

use std::time::Duration;

use jiff::{Timestamp, fmt::rfc2822};
use tabwright_browser::{
    navigation::{self, Destination},
    network::Request,
};
use tabwright_protocol::page::extract::{RecordSelection, ScrollTarget};
use tokio::time::Instant;
use url::{Position, Url};

use super::{
    halt::Halt,
    paging::{self, NextControl, Paging},
    run::{Run, Step},
};

const MOST_RETRIES: u32 = 5;
const LONGEST_BACKOFF: Duration = Duration::from_secs(120);

impl Run<'_> {
    /// Goes to page `number` and reads it, backing off while the server asks for that. Says whether anything moved.
    pub async fn turn_and_read(&mut self, paging: &Paging) -> Step<bool> {
        let began = Instant::now();
        let mut refused: Option<Request> = None;
        for retries in 0..=MOST_RETRIES {
            let since = Instant::now();
            let turned = self.go_to_page(paging, refused.as_ref()).await;
            let failed_page =
                navigation::page_load_since(self.page, since).filter(|load| matches!(load.status(), Some(400..)));
            if failed_page.is_none() {
                let has_moved = turned?;
                self.harvest.expect_repeats(paging.url_of(self.number)?.is_some_and(|url| self.was_led_off(&url)));
                self.await_rows(since).await?;
                if self.tally.added > 0 || self.refused_call_since(since).is_none() {
                    return self.check_nothing_skipped(paging, refused, began).map(|()| has_moved);
                }
            }
            let Some(request) = failed_page.or_else(|| self.refused_call_since(since)) else { break };
            match request.status().unwrap_or_default() {
                404 | 410 if self.pages > 0 => return Err(Halt::EmptyPage),
                429 | 503 if retries < MOST_RETRIES => self.back_off(&request, retries).await?,
                429 => break,
                status => return Err(Halt::HttpError(status)),
            }
            // The page may have tried again by itself, and turning once more would then skip these rows.
            if request.is_api_call() {
                self.read(RecordSelection::Unseen).await?;
                if self.tally.added > 0 {
                    return Ok(true);
                }
            }
            refused = Some(request);
        }
        Err(Halt::RateLimited)
    }

    async fn go_to_page(&mut self, paging: &Paging, refused: Option<&Request>) -> Step<bool> {
        self.context.gate.mark_acted();
        match (paging, paging.url_of(self.number)?, refused) {
            // Going to the fragment that the tab is at would load nothing.
            (_, Some(url), Some(_)) if url.fragment().is_some() => paging::load(self.page, Destination::Reload).await?,
            (_, Some(url), _) => paging::load(self.page, Destination::Url(url)).await?,
            (_, None, Some(request)) if request.is_document() => {
                // A form is never sent twice.
                let url = request.exchange.url.parse().ok().filter(|_| request.exchange.method == "GET");
                paging::load(self.page, Destination::Url(url.ok_or(Halt::RateLimited)?)).await?;
            }
            (Paging::Next(selector), ..) => {
                let control = self.next.get_or_insert_with(|| NextControl::new(selector));
                if !control.press(self.context).await? {
                    return Err(if refused.is_some() { Halt::RateLimited } else { Halt::LastPage });
                }
            }
            (_, _, Some(_)) => return self.scroll(ScrollTarget::EndAgain).await,
            (_, _, None) => return self.scroll(ScrollTarget::Forward).await,
        }
        Ok(true)
    }

    /// Asked for a page past its last, a site may redirect to an earlier one.
    fn was_led_off(&self, asked: &Url) -> bool {
        let Some(url) = self.page.top().ok().and_then(|top| top.url.parse::<Url>().ok()) else { return false };
        let mut numbers = url[Position::BeforePath..].split(|c: char| !c.is_ascii_digit());
        url != *asked && !numbers.any(|number| number.parse() == Ok(self.number))
    }

    pub async fn scroll(&self, to: ScrollTarget) -> Step<bool> {
        let (Some(list), Some(spec)) = (&self.list, &self.spec) else { return Ok(false) };
        Ok(paging::scroll(self.page, list, &spec.record, to).await?)
    }

    /// The last API call that the server could not serve.
    fn refused_call_since(&self, since: Instant) -> Option<Request> {
        let is_refused =
            |request: &Request| request.is_api_call() && matches!(request.status(), Some(401 | 403 | 429 | 500..));
        navigation::loads_since(self.page, since).into_iter().rfind(is_refused)
    }

    async fn back_off(&mut self, refused: &Request, retries: u32) -> Step<()> {
        let wait = retry_after(refused).unwrap_or(Duration::from_secs(1 << retries));
        if wait > LONGEST_BACKOFF {
            return Err(Halt::RateLimited);
        }
        self.asides.backoffs += 1;
        self.pause(wait).await;
        Ok(())
    }

    /// A page that counts its own pages may answer a second press with the page after the one that was refused.
    fn check_nothing_skipped(&self, paging: &Paging, refused: Option<Request>, since: Instant) -> Step<()> {
        let Some(refused) = refused.filter(|_| !matches!(paging, Paging::Template(_))) else { return Ok(()) };
        let is_repeat =
            |load: &Request| load.exchange.url == refused.exchange.url && matches!(load.status(), Some(200..400));
        match navigation::loads_since(self.page, since).iter().any(is_repeat) {
            true => Ok(()),
            false if self.tally.added > 0 => Err(Halt::PageSkipped),
            false => Err(Halt::RateLimited),
        }
    }
}

/// The header is a number of seconds or a date.
fn retry_after(refused: &Request) -> Option<Duration> {
    let headers = &refused.exchange.response.as_ref()?.headers;
    let (_, value) = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("retry-after"))?;
    let until_date = || rfc2822::parse(value).ok()?.timestamp().duration_since(Timestamp::now()).try_into().ok();
    value.trim().parse().ok().map(Duration::from_secs).or_else(until_date)
}
