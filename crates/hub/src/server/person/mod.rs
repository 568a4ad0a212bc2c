//! The person's side of the hub: it keeps an extension's badge true, and carries out what they say there.

mod commands;
mod history;
mod overview;
mod wording;

use std::{sync::Arc, time::Duration};

use tabwright_protocol::{
    extension::{
        ExtensionEvent,
        person::{AnswerPerson, Notify, OfferedChoice, PendingRequest, PersonCommand, ShowRequests},
    },
    question::{Choice, FormEvent},
};
use tabwright_state::{Profile, Request, Via};
use tokio::{
    sync::broadcast::error::RecvError,
    task::JoinSet,
    time::{MissedTickBehavior, interval},
};

use self::commands::Next;
use super::Hub;

/// The file is small, and no portable signal says that it changed.
const SETTINGS_POLL: Duration = Duration::from_millis(250);

/// Serves one profile until dropped.
pub(super) fn serve(hub: Arc<Hub>, profile: Arc<Profile>) -> impl Future<Output = ()> {
    let mut events = profile.browser.events();
    let (mut requests, mut pause, mut notices) =
        (hub.state.watch_requests(), hub.state.watch_pause(), hub.state.notices());
    requests.mark_changed();
    async move {
        let mut poll = interval(SETTINGS_POLL);
        poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut commands = JoinSet::new();
        loop {
            tokio::select! {
                _ = requests.changed() => hub.show_attention(&profile),
                _ = pause.changed() => hub.show_attention(&profile),
                Ok(changes) = notices.recv() => drop(profile.browser.request(&Notify { changes })),
                _ = poll.tick() => hub.state.review_settings(),
                Some(_) = commands.join_next() => {}
                event = events.recv() => match event {
                    Ok(ExtensionEvent::Person { ticket, command }) => {
                        let (hub, profile) = (hub.clone(), profile.clone());
                        commands.spawn(async move { hub.answer_person(&profile, ticket, command).await });
                    }
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                },
            }
        }
    }
}

impl Hub {
    pub(super) fn follow_form(&self, event: FormEvent) {
        match event {
            FormEvent::Shown { question } => self.state.note_form(&question, true),
            FormEvent::Closed { question } => self.state.note_form(&question, false),
            FormEvent::Answered(decision) => {
                let question = decision.question.clone();
                if let Err(error) = self.state.decide(decision, Via::Client) {
                    tracing::warn!("could not keep the person's decision: {error}");
                }
                self.state.note_form(&question, false);
            }
        }
    }

    fn show_attention(&self, profile: &Profile) {
        let pending = |request: &Arc<Request>| PendingRequest {
            id: request.id.clone(),
            title: request.title.clone(),
            detail: request.detail.clone(),
            choices: request.choices().into_iter().map(offer).collect(),
            quick_choice: request.quick_choice().map(offer),
            agent_has_left: request.is_orphan(),
            tab: request.wish.tab().and_then(|tab| self.state.chrome_id(profile, tab)),
        };
        let requests = self.state.watch_requests().borrow().clone();
        let pause = *self.state.watch_pause().borrow();
        drop(profile.browser.request(&ShowRequests { pause, requests: requests.iter().map(pending).collect() }));
    }

    async fn answer_person(&self, profile: &Arc<Profile>, ticket: u64, command: PersonCommand) {
        let outcome = self.carry_out(profile, command).await;
        let problem = outcome.as_ref().err().map(ToString::to_string);
        let is_end = matches!(outcome, Ok(Next::End));
        let history = if let Ok(Next::Show(history)) = outcome { Some(history) } else { None };
        // First, so that the page that gets the answer no longer shows a request that it settled.
        self.show_attention(profile);
        profile
            .browser
            .request(&AnswerPerson { ticket, problem, overview: self.overview(profile), history })
            .await
            .ok();
        if is_end {
            self.lifetime.end();
        }
    }
}

fn offer(choice: Choice) -> OfferedChoice {
    OfferedChoice { choice, label: choice.label() }
}
