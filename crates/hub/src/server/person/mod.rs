//! The hub's side of the extension's UI. It pushes open requests, the pause switch and notifications to a profile, and
//! executes the commands that the person gives in the popup, the side panel and the options page.

mod commands;
mod error;
mod history;
mod macros;
mod overview;
mod recording;
mod recording_gate;
mod runs;
mod wording;

use std::{sync::Arc, time::Duration};

use commands::Outcome;
pub(super) use recording::Recordings;
pub(super) use runs::Runs;
use tabwright_protocol::extension::{
    ExtensionEvent,
    person::{AnswerPerson, Notify, OfferedChoice, PendingRequest, PersonCommand, ShowRequests},
};
use tabwright_state::{OpenRequest, Profile, State};
use tokio::{
    sync::broadcast::error::RecvError,
    task::JoinSet,
    time::{MissedTickBehavior, interval},
};

use super::hub::Hub;

/// `config.toml` is polled because it is small, and there is no portable way to be told that it changed.
const CONFIG_POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Serves one profile until the future is dropped. It subscribes before it returns, so that no event is missed.
pub(super) fn serve(hub: Arc<Hub>, profile: Arc<Profile>) -> impl Future<Output = ()> {
    let mut events = profile.browser.events();
    let mut requests = hub.state.requests.subscribe();
    let mut pause = hub.state.pause.subscribe();
    let mut settings_changes = hub.state.settings.subscribe();
    requests.mark_changed();
    async move {
        let mut poll = interval(CONFIG_POLL_INTERVAL);
        poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut commands = JoinSet::new();
        loop {
            tokio::select! {
                _ = requests.changed() => show_requests(&hub.state, &profile),
                _ = pause.changed() => show_requests(&hub.state, &profile),
                Ok(changes) = settings_changes.recv() => drop(profile.browser.request(&Notify { changes })),
                _ = poll.tick() => hub.state.review_settings(),
                Some(_) = commands.join_next() => {}
                event = events.recv() => match event {
                    Ok(ExtensionEvent::Person { ticket, command }) => {
                        commands.spawn(handle_command(hub.clone(), profile.clone(), ticket, command));
                    }
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                },
            }
        }
    }
}

fn show_requests(state: &State, profile: &Profile) {
    let offer = |choice| OfferedChoice { choice, label: choice.label() };
    let describe = |request: &Arc<OpenRequest>| PendingRequest {
        id: request.id.clone(),
        title: request.title.clone(),
        detail: request.detail.clone(),
        choices: request.choices().into_iter().map(offer).collect(),
        quick_choice: request.quick_choice().map(offer),
        agent_has_left: request.is_orphan(),
        tab: request.permission.tab().and_then(|tab| state.profiles.chrome_tab_id(profile, tab)),
    };
    let requests = state.requests.all().iter().map(describe).collect();
    drop(profile.browser.request(&ShowRequests { pause: state.pause.get(), requests }));
}

async fn handle_command(hub: Arc<Hub>, profile: Arc<Profile>, ticket: u64, command: PersonCommand) {
    let outcome = commands::execute(&hub, &profile, command).await;
    let problem = outcome.as_ref().err().map(ToString::to_string);
    let shuts_down = matches!(outcome, Ok(Outcome::ShutDown));
    let (history, opened_macro, ungranted_site) = match outcome {
        Ok(Outcome::History(history)) => (Some(history), None, None),
        Ok(Outcome::Macro(opened)) => (None, Some(opened), None),
        Ok(Outcome::Ungranted(site)) => (None, None, Some(site.to_string())),
        _ => Default::default(),
    };
    // This goes first, so that the page no longer shows a request by the time it hears that its answer was accepted.
    show_requests(&hub.state, &profile);
    let overview = overview::build(&hub, &profile);
    profile
        .browser
        .request(&AnswerPerson { ticket, problem, overview, history, opened_macro, ungranted_site })
        .await
        .ok();
    if shuts_down {
        hub.lifetime.shut_down();
    }
}
