//! The person's recordings, from Record until Save or Discard. Each profile has at most one.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tabwright_browser::{
    BrowserError, Page,
    demonstration::{Observation, Watcher},
    tab::Ownership,
};
use tabwright_policy::{Access, Host, RuleSet, Site, Verdict};
use tabwright_protocol::{
    extension::{
        ExtensionEvent,
        macros::{MacroName, RecordingGrant, RecordingOverview, ShowRecording, StepEdit},
        tabs::ChromeTabId,
    },
    page::demonstration::Gap,
    question::{Choice, Decision},
};
use tabwright_state::{Demonstrated, OpenRequest, PermissionRequest, Profile, State, TabHandle, control, tabs};
use tabwright_tools::Demonstration;
use tokio::sync::{broadcast::error::RecvError, watch};
use tokio_util::sync::CancellationToken;

use super::{error::CommandError, macros, recording_gate::RecordingGate};
use crate::server::hub::Hub;

/// The name under which the tab keeps its requests for the recording, in place of an agent's id.
const LOG_READER: &str = "recording";
const LOOK_INTERVAL: Duration = Duration::from_millis(300);

/// By the profile's name, so that an unsaved recording outlives the extension's worker.
#[derive(Default)]
pub(in crate::server) struct Recordings {
    by_profile: Mutex<HashMap<String, Arc<Recording>>>,
    starting: tokio::sync::Mutex<()>,
}

#[derive(Clone, PartialEq)]
enum Phase {
    /// Holds the URL of the tab's site while that is not being recorded.
    Live(Option<String>),
    Ended {
        interruption: Option<&'static str>,
    },
}

pub(super) struct Recording {
    began: i64,
    handle: TabHandle,
    gate: Arc<RecordingGate>,
    request: Option<Arc<OpenRequest>>,
    demonstration: Mutex<Demonstration>,
    phase: watch::Sender<Phase>,
    stop: CancellationToken,
}

impl Recordings {
    pub(super) fn of(&self, profile: &Profile) -> Option<Arc<Recording>> {
        self.by_profile.lock().get(&profile.name).cloned()
    }

    pub(super) fn live_tab(&self, profile: &Profile) -> Option<ChromeTabId> {
        self.of(profile).filter(|recording| recording.is_live()).map(|recording| recording.handle.info.id)
    }

    fn check_free(&self, profile: &Profile) -> Result<(), CommandError> {
        self.of(profile).map_or(Ok(()), |_| Err(CommandError::AlreadyRecording))
    }
}

/// Starts recording the tab, or grants its site if it is being recorded already. Returns the site instead if the person
/// must grant it first.
pub(super) async fn start(
    hub: &Arc<Hub>,
    handle: TabHandle,
    grant: Option<RecordingGrant>,
) -> Result<Option<Site>, CommandError> {
    let running = hub.recordings.of(&handle.profile).filter(|it| it.is_live() && it.handle.id == handle.id);
    if running.is_none() {
        hub.recordings.check_free(&handle.profile)?;
    }
    let gate = running.as_ref().map_or_else(|| RecordingGate::new(&hub.state, None), |running| running.gate.clone());
    if let Some(site) = gate.grantable(&handle.info.url) {
        // The tab may have gone to another site since the offer was shown.
        let Some(grant) = grant.filter(|grant| grant.site == site.as_str()) else { return Ok(Some(site)) };
        let state = &hub.state;
        if grant.always {
            state
                .settings
                .edit(|| state.config.set_rule(&RuleSet::Agents, &site.clone().into(), Access::Allow.into()))?;
            state.requests.close_covered();
        }
        let scope = if grant.always { "agents" } else { "one recording" };
        state.audit.record_person_action("settings", site.as_str(), format!("allowed the site for {scope}"));
        gate.grant(site);
    }
    if running.is_none() {
        begin(hub, handle, gate, None).await?;
    }
    Ok(None)
}

/// The open request for a demonstration that the decision agrees to.
pub(super) fn agreed_request(state: &State, decision: &Decision) -> Option<Arc<OpenRequest>> {
    let request = state.requests.all().into_iter().find(|request| request.id == decision.question)?;
    (decision.choice == Choice::Record && request.choices().contains(&Choice::Record)).then_some(request)
}

/// `agree` closes the request. It is not called if the person can remove the obstacle and answer again.
pub(super) async fn start_for_agent(
    hub: &Arc<Hub>,
    request: Arc<OpenRequest>,
    agree: impl FnOnce() -> Result<(), CommandError>,
) -> Result<(), CommandError> {
    let agent = hub.state.agents.by_id(request.agent_id()).ok_or(CommandError::Gone("agent"))?;
    let tab = request.permission.tab().ok_or(CommandError::Gone("tab"))?;
    let handle = tabs::find(&hub.state, &agent, tab).await.map_err(CommandError::Tab)?;
    let handle = handle.ok_or(CommandError::Gone("tab"))?;
    hub.recordings.check_free(&handle.profile)?;
    agree()?;
    let begun = begin(hub, handle, RecordingGate::new(&hub.state, Some(agent)), Some(request.clone())).await;
    begun.inspect_err(|error| request.report(Demonstrated::NotStarted(error.to_string())))
}

async fn begin(
    hub: &Arc<Hub>,
    handle: TabHandle,
    gate: Arc<RecordingGate>,
    request: Option<Arc<OpenRequest>>,
) -> Result<(), CommandError> {
    let (state, _starting) = (&hub.state, hub.recordings.starting.lock().await);
    hub.recordings.check_free(&handle.profile)?;
    state.config.current()?;
    if state.pause.cause().is_some() {
        return Err(CommandError::Paused);
    }
    let host = Host::of_url(&handle.info.url).ok_or(CommandError::NotAWebPage)?;
    if !matches!(gate.verdict(&host), Verdict::Granted(_)) {
        return Err(CommandError::SiteDenied(host));
    }

    // An agent's input would be recorded as the person's, and an agent must not watch what the person does.
    let was_taken = state.takeovers.contains(handle.id);
    if !was_taken {
        control::take_over_tab(state, &handle).await;
    }
    handle.tab().start_recording_for(LOG_READER, gate.clone(), Ownership::Borrowed);
    let page = match Page::open(handle.tab(), gate.clone()).await {
        Ok(page) => page,
        Err(failure) => {
            release(hub, &handle, was_taken).await;
            return Err(CommandError::Tab(failure));
        }
    };
    state.audit.record_person_action("decision", host.site_to_grant().as_str(), "started recording a macro".into());
    let recording = Arc::new(Recording {
        began: jiff::Timestamp::now().as_millisecond(),
        demonstration: Mutex::new(tabwright_tools::demonstration(page.clone(), handle.info.url.clone())),
        phase: watch::Sender::new(Phase::Live(None)),
        stop: CancellationToken::new(),
        handle,
        gate,
        request,
    });
    hub.recordings.by_profile.lock().insert(recording.handle.profile.name.clone(), recording.clone());
    let hub = hub.clone();
    tokio::spawn(async move {
        let interruption = Box::pin(recording.watch(&hub.state, page)).await;
        release(&hub, &recording.handle, was_taken).await;
        recording.handle.browser.request(&ShowRecording::default()).await.ok();
        hub.state.audit.record_person_action("decision", "", "ended the recording".into());
        recording.phase.send_replace(Phase::Ended { interruption });
    });
    Ok(())
}

async fn release(hub: &Hub, handle: &TabHandle, was_taken: bool) {
    handle.tab().stop_recording_for(LOG_READER);
    handle.tab().detach().await;
    if !was_taken {
        hub.dispatcher.hand_back(handle);
    }
}

impl Recording {
    fn is_live(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Live(_))
    }

    /// Records until the person stops it, or else returns what interrupted it.
    async fn watch(self: &Arc<Self>, state: &State, page: Page) -> Option<&'static str> {
        let this = self.clone();
        let watcher = Watcher::new(page.clone(), move |seen| this.demonstration.lock().observe(seen));
        let show = |site: &str, is_recorded: bool| {
            self.phase.send_replace(Phase::Live((!is_recorded).then(|| site.to_owned())));
            drop(self.handle.browser.request(&ShowRecording { tab: Some(self.handle.info.id), is_recorded }));
        };
        let mut pause = state.pause.subscribe();
        let interruption = tokio::select! {
            () = self.stop.cancelled() => None,
            never = self.follow_effects() => never,
            () = self.note_new_tabs() => Some("the browser disconnected"),
            () = async { drop(pause.wait_for(|pause| pause.cause.is_some()).await) } => Some("agents were paused"),
            error = watcher.run(show) => Some(match error {
                BrowserError::TabClosed => "its tab was closed",
                BrowserError::Crashed => "its tab crashed",
                BrowserError::CancelledByPerson => "agents were paused",
                _ => "the browser disconnected",
            }),
        };
        watcher.finish().await;
        drop(watcher);
        Demonstration::finish(&self.demonstration, &state.home).await;
        // An agent that uses the tab later must not find what the person did in its logs.
        page.clear_requests();
        page.tab().clear_console();
        interruption
    }

    async fn follow_effects<Never>(&self) -> Never {
        loop {
            tokio::time::sleep(LOOK_INTERVAL).await;
            Demonstration::look(&self.demonstration).await;
        }
    }

    async fn note_new_tabs(&self) {
        let mut events = self.handle.browser.events();
        loop {
            match events.recv().await {
                Ok(ExtensionEvent::TabOpened { opener_id, .. }) if opener_id == self.handle.info.id => {
                    self.demonstration.lock().observe(Observation::Gap(Gap::OtherTab));
                }
                Ok(_) | Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return,
            }
        }
    }

    /// Returns once the tab is released.
    pub async fn stop(&self) {
        self.stop.cancel();
        drop(self.phase.subscribe().wait_for(|phase| matches!(phase, Phase::Ended { .. })).await);
    }

    pub fn edit(&self, step: usize, edit: StepEdit) -> Result<(), CommandError> {
        self.demonstration.lock().edit(step, edit).then_some(()).ok_or(CommandError::Gone("step"))
    }

    pub async fn save(
        &self,
        hub: &Hub,
        name: &str,
        inputs: &[(String, String)],
        replace: bool,
    ) -> Result<MacroName, CommandError> {
        self.stop().await;
        let (site, workflow) = self.demonstration.lock().to_macro(name.trim(), inputs).map_err(CommandError::Macro)?;
        let saved = MacroName { site: site.to_string(), name: name.trim().to_owned() };
        if !replace && macros::list(&hub.state).contains(&saved) {
            return Err(CommandError::NameTaken);
        }
        hub.state.database.save(&site, &saved.name, &workflow)?;
        hub.state.audit.record_person_action("decision", site.as_str(), format!("saved the macro “{}”", saved.name));
        let interruption = self.overview().interruption;
        self.close(hub, Demonstrated::Saved { site, name: saved.name.clone(), interruption });
        Ok(saved)
    }

    pub async fn discard(&self, hub: &Hub) {
        self.stop().await;
        self.close(hub, Demonstrated::Discarded);
    }

    fn close(&self, hub: &Hub, result: Demonstrated) {
        hub.recordings.by_profile.lock().retain(|_, other| !std::ptr::eq(&**other, self));
        self.request.iter().for_each(|request| request.report(result.clone()));
    }

    pub fn overview(&self) -> RecordingOverview {
        let phase = self.phase.borrow().clone();
        let asked = self.request.as_ref().filter(|request| request.awaits_report()).and_then(|request| {
            let PermissionRequest::Demonstration { name, .. } = &request.permission else { return None };
            Some((request.agent_label().to_owned(), name.clone()))
        });
        let (ungranted_site, interruption) = match &phase {
            Phase::Live(url) => (url.as_ref().and_then(|url| self.gate.grantable(url)), None),
            Phase::Ended { interruption } => (None, *interruption),
        };
        let demonstration = self.demonstration.lock();
        let (checks, warnings) = demonstration.checks_and_warnings();
        RecordingOverview {
            began: self.began,
            tab: self.handle.info.id,
            is_live: matches!(phase, Phase::Live(_)),
            interruption,
            asked,
            site: demonstration.site().map(|site| site.to_string()).unwrap_or_default(),
            ungranted_site: ungranted_site.map(|site| site.to_string()),
            steps: demonstration.steps(),
            inputs: demonstration.offered_inputs(),
            checks,
            warnings,
        }
    }
}
