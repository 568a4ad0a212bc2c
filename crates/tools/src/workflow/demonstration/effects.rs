//! What came of one action of the person's. Nothing traces it, so effects are told from the page's own activity by time.

use std::time::Duration;

use tabwright_browser::Page;
use tokio::time::Instant;

use crate::workflow::outcome::observed::{Observed, Watch};

/// A request that starts later, while the person reads or thinks, is taken to be the page's own polling or autosave.
const REQUEST_WINDOW: Duration = Duration::from_millis(1500);
/// For this long after an action the page's messages are read again and again, since the next action replaces them.
const MESSAGE_WINDOW: Duration = Duration::from_secs(10);

pub struct Effects {
    pub watch: Watch,
    pub observed: Observed,
    began: Instant,
    /// How many requests had started when their window ended.
    request_count: Option<usize>,
}

impl Effects {
    pub fn begin(page: &Page) -> Self {
        let watch = Watch::begin_untraced(page);
        Self { observed: watch.observe(page), watch, began: Instant::now(), request_count: None }
    }

    /// The person has taken the action further, as by answering its dialog.
    pub fn prolong(&mut self) {
        (self.began, self.request_count) = (Instant::now(), None);
    }

    pub fn awaits_messages(&self) -> bool {
        self.began.elapsed() < MESSAGE_WINDOW
    }

    /// Asks nothing of the page. Once the tab is lost, what was seen last stands.
    pub fn refresh(&mut self, page: &Page) {
        if page.top().is_err() {
            return;
        }
        let mut now = self.watch.observe(page);
        if self.began.elapsed() > REQUEST_WINDOW {
            let count = *self.request_count.get_or_insert(now.requests.len());
            now.requests.truncate(count);
        }
        if (&now.url, now.is_new_document) == (&self.observed.url, self.observed.is_new_document) {
            now.notices = std::mem::take(&mut self.observed.notices);
        }
        self.observed = now;
    }
}
