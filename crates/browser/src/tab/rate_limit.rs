//! All tabs' events share one relay. A tab that floods it between calls is not listened to until its next call.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tokio::time::Instant;

use super::{News, PATIENCE, Tab};
use crate::cdp::{Session, network, runtime};

const WINDOW: Duration = Duration::from_secs(2);
/// Over twice what a heavy page makes while it loads.
const MAX_EVENTS_PER_WINDOW: u32 = 4000;

#[derive(Default)]
pub(crate) struct Flood {
    window: Option<(Instant, u32)>,
    muted: Vec<Session>,
}

impl Tab {
    pub(super) fn count_event(self: &Arc<Self>) {
        let mut live = self.live();
        if live.attachment.is_in_use() || !live.flood.muted.is_empty() {
            live.flood.window = None;
            return;
        }
        let window = live.flood.window.take().filter(|(began, _)| began.elapsed() < WINDOW);
        let (_, events) = live.flood.window.insert(window.unwrap_or((Instant::now(), 0)));
        *events += 1;
        if *events < MAX_EVENTS_PER_WINDOW {
            return;
        }
        live.flood.muted = live.frames.sessions();
        live.network.abandon(|_| true);
        let since = jiff::Timestamp::now();
        live.news
            .push(News::Line(format!("the page flooded its logs, so nothing was recorded from {since:.0} until now")));
        for session in &live.flood.muted {
            self.post(session, &runtime::Disable {});
            self.post(session, &runtime::DisableLog {});
            self.post(session, &network::Disable {});
        }
    }

    pub(super) async fn unmute(self: &Arc<Self>) {
        let muted = std::mem::take(&mut self.live().flood.muted);
        let listening = muted.iter().map(|session| {
            self.update(|live| {
                live.frames.forget_contexts(session);
                live.console.start_recording(false);
            });
            self.record_logs(session);
            // Its answer follows the contexts, which Chrome announces anew.
            self.send(session, &runtime::Enable {}, PATIENCE)
        });
        join_all(listening).await;
    }
}
