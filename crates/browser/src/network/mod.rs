//! A tab's requests. They are only listened to, never altered.

mod bodies;
mod log;
mod request;

pub use bodies::Body;
pub(crate) use log::NetworkLog;
pub use request::{Attribution, Exchange, Message, Outcome, Request};

use crate::{Page, Recorded};

impl Page {
    /// The logged requests that `wanted` picks, oldest first.
    pub fn requests(&self, wanted: impl Fn(&Request) -> bool) -> Recorded<Request> {
        let (entries, since, dropped) = {
            let log = &self.tab().live().network;
            let entries: Vec<_> = log.iter().filter(|request| wanted(request)).cloned().collect();
            (entries, log.since.unwrap_or_default(), log.dropped)
        };
        let (entries, withheld): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|request| self.admits_site(&request.site));
        Recorded { entries, since, dropped, withheld: withheld.len() }
    }

    pub fn clear_requests(&self) {
        self.tab().live().network.clear();
    }
}
