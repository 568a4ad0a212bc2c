//! Tests of settling's decisions. A `Scenario` plays a tab's events at explicit times, with no browser and no clock.

mod causes;
mod pending;
mod startup;

use std::time::Duration;

use serde_json::{from_value, json};
use tokio::time::Instant;

use super::{Pending, snapshot};
use crate::{
    causes::Signature,
    cdp::{network::Response, page, runtime::StackTrace},
    network::{Exchange, Outcome, Request},
    tab::{LoadState, TabState},
    time::Deadlines,
};

const TOP: &str = "top";
const CHILD: &str = "child";
const UNGRANTED: &str = "http://ungranted.test/";

/// The functions by which the tracker script marks a request's stack trace.
const TRACED: &str = "withinAction";
const BACKGROUND: &str = "withinBackground";
const UNTRACED: &str = "";

/// A loaded page with one subframe. Times are in milliseconds.
struct Scenario {
    state: TabState,
    now: Instant,
}

impl Scenario {
    fn new() -> Self {
        let mut tab = Self { state: TabState::default(), now: Instant::now() };
        tab.commit(TOP).loaded(TOP, LoadState::Load).commit(CHILD).loaded(CHILD, LoadState::Load).after(5000);
        tab
    }

    fn acting() -> Self {
        let mut tab = Self::new();
        tab.act();
        tab
    }

    fn after(&mut self, ms: u64) -> &mut Self {
        self.now += Duration::from_millis(ms);
        self
    }

    fn act(&mut self) -> &mut Self {
        self.state.causes.begin(Some("op_1".into()));
        self.state.causes.running().unwrap().is_armed = true;
        self
    }

    /// Ends the action, as sending its reply does.
    fn reply(&mut self) -> &mut Self {
        self.state.causes.end(self.now);
        self
    }

    /// Repeats `event` often enough for it to count as a poller's. The next round is then due.
    fn every<T>(&mut self, ms: u64, event: impl Fn(&mut Self) -> T) -> &mut Self {
        for _ in 0..3 {
            event(self);
            self.after(ms);
        }
        self
    }

    fn request(&mut self, kind: &str, frame: &str, path: &str, marker: &str) -> String {
        let exchange = Exchange { url: format!("http://app.test{path}"), ..Exchange::default() };
        let mut request = Request::new(String::new(), &None, kind.into(), exchange, self.now);
        let id = request.id();
        (request.devtools_id, request.frame) = (id.clone(), frame.into());
        request.loader_id = self.state.frames.get(frame).unwrap().loader_id.clone();
        let frames = json!({ "callFrames": [{ "url": "tabwright-tracker", "functionName": marker }] });
        let stack: StackTrace = from_value(frames).unwrap();
        let classification = self.state.causes.classify_request(&request, Some(&stack), None, frame != TOP, self.now);
        (request.cause, request.background) = (classification.cause, classification.background);
        self.state.network.mark_background(&classification.recurring);
        self.state.network.insert(request);
        id
    }

    fn fetch(&mut self, path: &str, marker: &str) -> String {
        self.request("Fetch", TOP, path, marker)
    }

    fn respond(&mut self, id: &str, status: u16, body_bytes: u64) -> &mut Self {
        let request = self.state.network.get_mut(id).unwrap();
        request.exchange.response = Some(Response { status, ..Response::default() });
        (request.outcome, request.ended_at, request.body_bytes) = (Outcome::Finished, Some(self.now), body_bytes);
        self
    }

    fn send(&mut self, text: &str) -> &mut Self {
        self.state.causes.message_sent(Signature::of_text(text), self.now);
        self
    }

    fn receive(&mut self, text: &str) -> &mut Self {
        self.state.causes.message_received(Signature::of_text(text), self.now);
        self
    }

    fn ask_to_navigate(&mut self, frame: &str, url: &str) -> &mut Self {
        self.state.causes.navigation_requested(frame.into(), url, frame == TOP, self.now);
        self
    }

    fn navigate(&mut self, frame: &str, url: &str) -> &mut Self {
        self.ask_to_navigate(frame, url);
        self.state.frames.get_mut(frame).unwrap().navigating_to = Some(url.into());
        self.state.causes.navigation_started(frame.into(), frame == TOP, self.now);
        self
    }

    fn commit(&mut self, frame: &str) -> &mut Self {
        let new = page::Frame {
            id: frame.into(),
            parent_id: (frame != TOP).then(|| TOP.into()),
            loader_id: format!("{frame} {:?}", self.now),
            url: "http://app.test/".into(),
            ..Default::default()
        };
        self.state.causes.committed(&new.id, frame == TOP, self.now);
        self.state.frames.navigated(&None, new);
        self
    }

    fn loaded(&mut self, frame: &str, stage: LoadState) -> &mut Self {
        self.state.frames.get_mut(frame).unwrap().loaded = stage;
        self
    }

    /// Whether settling would keep waiting now, and what a receipt would name as pending.
    fn outstanding(&self) -> (bool, String) {
        let outstanding =
            snapshot(&self.state).outstanding(&|site| site.as_str() != UNGRANTED, &mut Deadlines::at(self.now));
        let names = outstanding.pending.iter().map(|pending| match pending {
            Pending::Request(request) => request.exchange.url.replace("http://app.test", ""),
            Pending::Navigation(origin) => format!("Navigation to {origin}"),
            Pending::Frame(origin) => format!("Frame from {origin}"),
            other => format!("{other:?}"),
        });
        (outstanding.is_awaited, names.collect::<Vec<_>>().join(", "))
    }

    #[track_caller]
    fn assert_waiting(&mut self, pending: &str) -> &mut Self {
        assert_eq!(self.outstanding(), (true, pending.into()));
        self
    }

    #[track_caller]
    fn assert_settled(&mut self, pending: &str) -> &mut Self {
        assert_eq!(self.outstanding(), (false, pending.into()));
        self
    }
}
