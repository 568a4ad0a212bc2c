//! What an action has set going that has not ended.

use std::time::Duration;

use super::causes::holds_up_a_new_page;
use crate::{
    network::Request,
    tab::{Alarm, Live, Loaded},
    text::origin_of,
};

/// A parsed page is not held up for longer by images and advertisements.
const LOAD_PATIENCE: Duration = Duration::from_secs(3);
/// A new page's request that takes longer may well be a long poll.
const PAGE_DATA_PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Debug, Clone)]
pub enum Pending {
    /// The server at this origin has not answered yet.
    Navigation(String),
    Loading,
    Request(Box<Request>),
    Timer,
    Window,
    Download,
    /// Transitions, or scripts that keep the page busy.
    Rendering,
}

impl Live {
    /// Each outstanding thing, with whether it is still worth waiting for.
    pub(super) fn pending(&self, alarm: &mut Alarm) -> Vec<(Pending, bool)> {
        let Some(op) = &self.causes.op else { return Vec::new() };
        let mut pending = Vec::new();

        for (frame_id, committed) in &op.navigations {
            let Some(frame) = self.frames.get(frame_id) else { continue };
            if let Some(url) = &frame.navigating_to {
                pending.push((Pending::Navigation(origin_of(url)), true));
            } else if let Some(committed) = committed {
                if frame.loaded < Loaded::Fully {
                    let awaited = frame.loaded < Loaded::Parsed || alarm.before(*committed + LOAD_PATIENCE);
                    pending.push((Pending::Loading, awaited));
                }
                for request in self.network.iter().filter(|request| request.loader_id == frame.loader_id) {
                    if request.is_under_way(alarm) && !request.background && holds_up_a_new_page(request) {
                        let awaited = alarm.before(request.seen_at + PAGE_DATA_PATIENCE);
                        pending.push((Pending::Request(Box::new(request.clone())), awaited));
                    }
                }
            }
        }

        let is_ours =
            |request: &&Request| request.cause.as_ref().is_some_and(|cause| Some(&cause.op) == op.id.as_ref());
        let changes_the_page = |request: &&Request| holds_up_a_new_page(request) || request.kind == "Stylesheet";
        let requests =
            self.network.iter().filter(|request| request.is_under_way(alarm)).filter(is_ours).filter(changes_the_page);
        pending.extend(requests.map(|request| (Pending::Request(Box::new(request.clone())), true)));

        if op.timers.values().max().is_some_and(|&due| alarm.before(due)) {
            pending.push((Pending::Timer, true));
        }
        if op.expected_navigations.values().max().is_some_and(|&latest| alarm.before(latest)) {
            pending.push((Pending::Loading, true));
        }
        if op.expected_window.is_some_and(|latest| alarm.before(latest)) {
            pending.push((Pending::Window, true));
        }
        if self.downloads.is_starting(alarm) {
            pending.push((Pending::Download, true));
        }
        pending
    }
}
