//! All tabs share one connection and the computer's cores, so a tab that floods between calls is muted until its next
//! call.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tokio::time::Instant;

use super::{Tab, commands::COMMAND_TIMEOUT, event_queue::TabEvent};
use crate::cdp::{Session, network, runtime};

const WINDOW: Duration = Duration::from_secs(2);
/// More than twice the events that a heavy page sends while it loads.
const MAX_EVENTS_PER_WINDOW: u32 = 4000;
/// A page may make a burst of API calls, and go on at the given rate. Recording one costs as much as making it, so a
/// loop of them is slowed down too much to reach the limit on events.
const MAX_API_CALL_BURST: f64 = 400.0;
const MAX_API_CALLS_PER_SECOND: f64 = 40.0;

#[derive(Default)]
pub(crate) struct RateLimit {
    window: Option<(Instant, u32)>,
    /// The API calls beyond the allowed rate, and when the last was made.
    api_calls: Option<(Instant, f64)>,
    muted_consoles: Vec<Session>,
    muted_networks: Vec<Session>,
}

pub(super) fn count_event(tab: &Arc<Tab>) {
    let mut state = tab.state();
    if state.attachment.is_in_use() || !state.rate_limit.muted_consoles.is_empty() {
        (state.rate_limit.window, state.rate_limit.api_calls) = (None, None);
        return;
    }
    let window = state.rate_limit.window.take().filter(|(began, _)| began.elapsed() < WINDOW);
    let (_, events) = state.rate_limit.window.insert(window.unwrap_or((Instant::now(), 0)));
    *events += 1;
    if *events < MAX_EVENTS_PER_WINDOW {
        return;
    }
    state.rate_limit.muted_consoles = state.frames.sessions();
    for session in &state.rate_limit.muted_consoles {
        tab.send_and_forget(session, &runtime::Disable {});
        tab.send_and_forget(session, &runtime::DisableLog {});
    }
    drop(state);
    report(tab, "its logs", if mute_network(tab) { "nothing was" } else { "no console messages were" });
}

pub(super) fn count_api_call(tab: &Arc<Tab>) {
    let excess = {
        let api_calls = &mut tab.state().rate_limit.api_calls;
        let earlier = api_calls.map_or(0.0, |(last, n)| n - last.elapsed().as_secs_f64() * MAX_API_CALLS_PER_SECOND);
        api_calls.insert((Instant::now(), earlier.max(0.0) + 1.0)).1
    };
    if excess > MAX_API_CALL_BURST && mute_network(tab) {
        report(tab, "the network", "no requests were");
    }
}

/// Returns whether it muted the network just now. It never does while the tab has routes or an emulated network, since
/// Chrome would then drop those settings.
fn mute_network(tab: &Arc<Tab>) -> bool {
    if tab.is_intercepting() || tab.emulation().network.is_some() || !tab.state().rate_limit.muted_networks.is_empty() {
        return false;
    }
    let mut state = tab.state();
    state.rate_limit.muted_networks = state.frames.sessions();
    state.network.abandon(|_| true);
    state.rate_limit.muted_networks.iter().for_each(|session| tab.send_and_forget(session, &network::Disable {}));
    true
}

fn report(tab: &Tab, flooded: &str, lost: &str) {
    let since = jiff::Timestamp::now();
    tab.report(TabEvent::Line(format!("the page flooded {flooded}, so {lost} recorded from {since:.0} until now")));
}

pub(super) async fn unmute(tab: &Arc<Tab>) {
    let RateLimit { muted_consoles, muted_networks, .. } = std::mem::take(&mut tab.state().rate_limit);
    muted_networks.iter().filter(|it| !muted_consoles.contains(it)).for_each(|session| tab.record_logs(session));
    let enabling = muted_consoles.iter().map(|session| {
        tab.update(|state| {
            state.frames.forget_contexts(session);
            state.console.start_recording(false);
        });
        tab.record_logs(session);
        // Chrome announces the execution contexts again before it answers this, so they are known once it returns.
        tab.send(session, &runtime::Enable {}, COMMAND_TIMEOUT)
    });
    join_all(enabling).await;
}
