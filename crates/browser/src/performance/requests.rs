//! The time and size of the requests of a load or an action.

use tabwright_protocol::page::performance::{EntryKind, Timeline};
use tokio::time::Instant;

use crate::{network::Request, page::Page};

pub struct Transfer {
    pub url: String,
    pub milliseconds: f64,
    /// The size of the body after decompression, even if it came from the cache.
    pub bytes: f64,
    pub transferred: f64,
    pub blocks_rendering: bool,
    pub is_pending: bool,
}

#[derive(Default)]
pub struct Transfers {
    pub list: Vec<Transfer>,
    /// Some requests are missing, because a log was full.
    pub is_partial: bool,
}

fn from_log(page: &Page, filter: impl Fn(&Request) -> bool) -> Vec<Transfer> {
    let transfer = |request: Request| Transfer {
        milliseconds: match request.exchange.milliseconds {
            _ if request.is_pending() => {
                request.body_ignored_at.unwrap_or(Instant::now()).duration_since(request.seen_at).as_secs_f64() * 1000.0
            }
            last => request.redirects.iter().filter_map(|it| it.milliseconds).chain(last).sum(),
        },
        bytes: request.body_bytes as f64,
        transferred: request.transferred_bytes as f64,
        blocks_rendering: false,
        is_pending: request.is_pending() && request.body_ignored_at.is_none(),
        url: request.exchange.url,
    };
    let is_transfer = |request: &Request| !request.is_stream() && request.exchange.url.starts_with("http");
    page.requests(|request| is_transfer(request) && filter(request)).entries.into_iter().map(transfer).collect()
}

pub(super) fn of_action(page: &Page, opid: &str, began: Instant) -> Transfers {
    let is_caused = |request: &Request| request.cause.as_ref().is_some_and(|cause| *cause.op == *opid);
    Transfers { list: from_log(page, |request| is_caused(request) && request.seen_at >= began), is_partial: false }
}

/// The tab's log knows the size of other origins' responses, so the page's own entries serve only if that missed the
/// start of the load.
pub(super) fn of_load(page: &Page, timeline: &Timeline) -> Transfers {
    let first = {
        let state = page.tab().state();
        let is_top = |request: &&Request| state.frames.top().is_some_and(|top| top.loader_id == request.loader_id);
        state.network.iter().filter(|request| request.is_document()).find(is_top).map(|request| request.number)
    };
    if let Some(first) = first {
        let mut list = from_log(page, |request| request.number >= first);
        for transfer in &mut list {
            transfer.blocks_rendering =
                timeline.resources.iter().any(|it| it.blocks_rendering && it.url == transfer.url);
        }
        return Transfers { list, is_partial: false };
    }
    let allowed = timeline.resources.iter().filter(|resource| !page.gate().denies(&resource.url));
    let list = allowed.map(|resource| Transfer {
        url: resource.url.clone(),
        milliseconds: resource.span.duration(),
        bytes: resource.bytes,
        transferred: resource.transferred,
        blocks_rendering: resource.blocks_rendering,
        is_pending: false,
    });
    Transfers { list: list.collect(), is_partial: timeline.full.contains(&EntryKind::Resource) }
}
