//! All tabs' events share one connection, so a tab that sends too many between calls is muted until its next call.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tokio::time::Instant;

use super::{Tab, commands::COMMAND_TIMEOUT, event_queue::TabEvent};
use crate::cdp::{Session, network, runtime};

const WINDOW: Duration = Duration::from_secs(2);
/// Over twice what a heavy page makes while it loads.
const MAX_EVENTS_PER_WINDOW: u32 = 4000;

#[derive(Default)]
pub(crate) struct RateLimit {
    window: Option<(Instant, u32)>,
    muted: Vec<Session>,
}

pub(super) fn count_event(tab: &Arc<Tab>) {
    let mut state = tab.state();
    if state.attachment.is_in_use() || !state.rate_limit.muted.is_empty() {
        state.rate_limit.window = None;
        return;
    }
    let window = state.rate_limit.window.take().filter(|(began, _)| began.elapsed() < WINDOW);
    let (_, events) = state.rate_limit.window.insert(window.unwrap_or((Instant::now(), 0)));
    *events += 1;
    if *events < MAX_EVENTS_PER_WINDOW {
        return;
    }
    state.rate_limit.muted = state.frames.sessions();
    state.network.abandon(|_| true);
    let since = jiff::Timestamp::now();
    state
        .events
        .push(TabEvent::Line(format!("the page flooded its logs, so nothing was recorded from {since:.0} until now")));
    for session in &state.rate_limit.muted {
        tab.send_and_forget(session, &runtime::Disable {});
        tab.send_and_forget(session, &runtime::DisableLog {});
        tab.send_and_forget(session, &network::Disable {});
    }
}

pub(super) async fn unmute(tab: &Arc<Tab>) {
    let muted = std::mem::take(&mut tab.state().rate_limit.muted);
    let listening = muted.iter().map(|session| {
        tab.update(|state| {
            state.frames.forget_contexts(session);
            state.console.start_recording(false);
        });
        tab.record_logs(session);
        // Its answer follows the contexts, which Chrome announces anew.
        tab.send(session, &runtime::Enable {}, COMMAND_TIMEOUT)
    });
    join_all(listening).await;
}
