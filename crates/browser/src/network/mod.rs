//! A tab's requests. They are only listened to, never altered.

mod bodies;
mod log;
mod request;

pub use bodies::Body;
pub(crate) use log::NetworkLog;
pub use request::{Attribution, Exchange, Message, Outcome, Request};

use crate::{Page, Recorded, cdp::network::Headers, text::origin_of};

impl Page {
    /// The logged requests that `wanted` picks, oldest first.
    pub fn requests(&self, wanted: impl Fn(&Request) -> bool) -> Recorded<Request> {
        let (mut entries, since, resumed, dropped) = {
            let log = &self.tab().live().network;
            let entries: Vec<_> = log.iter().filter(|request| wanted(request)).cloned().collect();
            (entries, log.since.unwrap_or_default(), log.resumed, log.dropped)
        };
        let logged = entries.len();
        entries.retain_mut(|request| self.admit_request(request));
        Recorded { withheld: logged - entries.len(), entries, since, resumed, dropped }
    }

    /// Whether the agent may see the request, which is left with no more than it may see.
    ///
    /// A page's own calls to other sites are open, as they are to the page. But DevTools sees more of an answer than
    /// the page does, so a granted page must not be a window on a denied site.
    pub(crate) fn admit_request(&self, request: &mut Request) -> bool {
        self.hide_closed_hops(request);
        !request.is_unrecorded && self.admits_site(&request.site) && !self.gate().denies(&request.exchange.url)
    }

    /// Leaves only the origin and status of each redirect that came from a site closed to the agent.
    fn hide_closed_hops(&self, request: &mut Request) {
        let is_document = request.is_document();
        for (index, hop) in request.redirects.iter_mut().enumerate() {
            let is_closed =
                if is_document { !self.admits_site(&hop.url.parse().ok()) } else { self.gate().denies(&hop.url) };
            if !is_closed {
                continue;
            }
            hop.url = origin_of(&hop.url);
            let wire = [request.wire_sent.get_mut(index), request.wire_received.get_mut(index)];
            let own = [Some(&mut hop.headers), hop.response.as_mut().map(|response| &mut response.headers)];
            wire.into_iter().chain(own).flatten().for_each(Headers::clear);
            if index == 0 {
                (request.has_sent_body, request.sent_body) = (false, None);
            }
        }
    }

    pub fn clear_requests(&self) {
        self.tab().live().network.clear();
    }
}
