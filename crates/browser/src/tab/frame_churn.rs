//! Recognises a page that replaces its frames without pause, as rotating advertisements can.

use std::{collections::HashMap, sync::Arc, time::Duration};

use tokio::time::Instant;

use crate::causes::Signature;

/// Loads belong to one run until there is a gap of this length.
const MAX_GAP: Duration = Duration::from_secs(1);
/// A run is churn once it has this many more loads than the page has frames, and is this fast.
const MIN_REPLACEMENTS: usize = 20;
const MIN_LOADS_PER_SECOND: f64 = 10.0;
const MIN_LOADS_OF_A_KIND: u32 = 3;
const MAX_KINDS: usize = 200;
/// A document that has lasted this long is no part of the churn.
const SHORT_LIFE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct FrameChurn(Option<Run>);

struct Run {
    began: Instant,
    last_load: Instant,
    loads: usize,
    loads_by_kind: HashMap<Signature, u32>,
    /// The latest action when the run began.
    action: Option<Arc<str>>,
    is_churn: bool,
}

impl FrameChurn {
    /// Notes that a subframe has a new document. `frames` is the number of frames that the page has now.
    pub fn frame_loaded(&mut self, url: &str, frames: usize, action: Option<Arc<str>>, now: Instant) {
        // Actions in quick succession may each replace many frames, so each one starts a run of its own.
        let continued = self.0.take().filter(|run| run.is_going(now) && (run.is_churn || run.action == action));
        let new =
            || Run { began: now, last_load: now, loads: 0, loads_by_kind: HashMap::new(), action, is_churn: false };
        let run = self.0.insert(continued.unwrap_or_else(new));
        (run.last_load, run.loads) = (now, run.loads + 1);
        if run.loads_by_kind.len() == MAX_KINDS {
            run.loads_by_kind.retain(|_, loads| *loads >= MIN_LOADS_OF_A_KIND);
        }
        if run.loads_by_kind.len() < MAX_KINDS {
            let loads = run.loads_by_kind.entry(kind_of(url)).or_default();
            *loads = loads.saturating_add(1);
        }
        run.is_churn = run.loads > frames + MIN_REPLACEMENTS
            && run.loads as f64 >= MIN_LOADS_PER_SECOND * (now - run.began).as_secs_f64();
    }

    pub fn is_churning(&self, now: Instant) -> bool {
        self.0.as_ref().is_some_and(|run| run.is_churn && run.is_going(now))
    }

    /// Whether a document that was loaded at that time is like those that the page keeps replacing.
    pub fn is_short_lived(&self, url: &str, loaded: Instant, now: Instant) -> bool {
        let is_of_kind = |run: &Run| run.loads_by_kind.get(&kind_of(url)).is_some_and(|n| *n >= MIN_LOADS_OF_A_KIND);
        self.is_churning(now) && now - loaded < SHORT_LIFE && self.0.as_ref().is_some_and(is_of_kind)
    }
}

impl Run {
    fn is_going(&self, now: Instant) -> bool {
        now - self.last_load < MAX_GAP
    }
}

fn kind_of(url: &str) -> Signature {
    Signature::loose("", url, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAMES: usize = 30;

    /// Returns the churn and the time after these loads, in which a new action begins every `per_action` loads.
    fn after(loads: usize, gap_ms: u64, per_action: usize) -> (FrameChurn, Instant) {
        let (mut churn, mut now) = (FrameChurn::default(), Instant::now());
        for n in 0..loads {
            now += Duration::from_millis(gap_ms);
            let action = Some(format!("op_{}", n / per_action).into());
            churn.frame_loaded(&format!("https://ads.test/ad?{n}"), FRAMES, action, now);
        }
        (churn, now)
    }

    #[test]
    fn a_load_slow_reloads_and_quick_paging_are_no_churn() {
        for (churn, now) in [after(FRAMES, 5, 1000), after(200, 500, 1000), after(200, 5, FRAMES)] {
            assert!(!churn.is_churning(now));
        }
    }

    #[test]
    fn only_young_documents_of_the_churning_kind_are_short_lived() {
        let (churn, now) = after(200, 50, 1000);
        assert!(churn.is_short_lived("https://ads.test/ad?7", now, now));
        assert!(!churn.is_short_lived("https://ads.test/ad?7", now - SHORT_LIFE, now));
        assert!(!churn.is_short_lived("https://pay.test/card", now, now));
        assert!(!churn.is_short_lived("https://ads.test/ad?7", now, now + MAX_GAP));
    }
}
