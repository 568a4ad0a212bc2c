use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use tabwright_protocol::{
    agent::AgentIdentity,
    extension::tabs::ChromeTabId,
    status::{AgentStatus, AgentTabStatus, Status},
};
use tabwright_store::{ConfigFile, Database, Home, StoreError};
use tokio::sync::watch;

use crate::{
    agents::{Agent, Agents},
    audit::AuditLog,
    groups::Groups,
    ids::TabId,
    ownership::{TabLocks, Takeovers},
    pause::PauseSwitch,
    permissions::{Grants, Requests},
    profiles::Profiles,
    scheduler::Scheduler,
    settings::Settings,
};

pub struct State {
    pub home: Home,
    pub config: Arc<ConfigFile>,
    pub database: Arc<Database>,
    pub profiles: Arc<Profiles>,
    pub agents: Arc<Agents>,
    pub scheduler: Scheduler,
    pub locks: TabLocks,
    pub takeovers: Takeovers,
    pub requests: Requests,
    pub grants: Arc<Grants>,
    pub settings: Arc<Settings>,
    pub pause: PauseSwitch,
    pub audit: Arc<AuditLog>,
    pub(crate) groups: Groups,
    pub(crate) tab_closures: watch::Sender<()>,
}

impl State {
    pub fn open(home: Home) -> Result<Arc<Self>, StoreError> {
        let database = Arc::new(Database::open(&home)?);
        let config = Arc::new(ConfigFile::new(&home));
        let profiles = Arc::new(Profiles::load(&database)?);
        let agents = Arc::new(Agents::load(&database, &profiles)?);
        let audit = Arc::new(AuditLog::new(&database, &agents));
        let grants = Arc::new(Grants::new(&audit));
        let settings = Arc::new(Settings::load(&database, &config, &audit)?);
        let scheduler = Scheduler::default();
        Ok(Arc::new(Self {
            locks: TabLocks::new(&config, &scheduler),
            takeovers: Takeovers::load(&database)?,
            requests: Requests::new(&config, &settings, &grants, &audit),
            pause: PauseSwitch::load(&database, &audit)?,
            groups: Groups::new(&profiles, &agents),
            tab_closures: watch::Sender::default(),
            home,
            config,
            database,
            profiles,
            agents,
            scheduler,
            grants,
            settings,
            audit,
        }))
    }

    /// Starts an agent's session. An agent that an earlier hub knew gets its tabs, names and groups back.
    pub fn join(&self, identity: AgentIdentity) -> tabwright_browser::Result<Arc<Agent>> {
        let agent = self.agents.add(identity, self.config.current_or_closed().limits.agents)?;
        self.audit.start_session(&agent);
        self.grants.start_session(&agent.identity);
        Ok(agent)
    }

    /// Ends the session of an agent that has left for good, so that it no longer counts against the limit on agents.
    /// Its tabs take longer to release, which `calls::finish` does.
    pub fn remove_agent(&self, agent: &Agent) {
        self.grants.end_session(agent);
        self.requests.end_session(agent);
        self.audit.end_session(agent);
        self.agents.remove(agent);
        self.scheduler.forget_agent(agent.number);
    }

    /// Picks up changes that were made to `config.toml` from outside.
    pub fn review_settings(&self) {
        self.settings.review();
        self.requests.close_covered();
    }

    /// Signals when a tab has closed, and when a browser connects, since it may have restarted and lost its tabs.
    pub fn tab_closures(&self) -> watch::Receiver<()> {
        self.tab_closures.subscribe()
    }

    pub(crate) fn on_tab_closed(&self, tab: TabId) {
        self.scheduler.cancel_waiting(tab);
        self.locks.release(tab);
        self.takeovers.set(tab, false);
        self.agents.all().iter().for_each(|agent| agent.forget_tab(tab));
        self.tab_closures.send_replace(());
    }

    pub fn status(&self) -> Status {
        let locations = self.profiles.tab_locations();
        Status {
            paused: self.pause.cause().is_some(),
            agents: self.agents.all().iter().map(|agent| self.agent_status(agent, &locations)).collect(),
            profiles: self.profiles.status(),
            queue: self.scheduler.status(&self.config.current_or_closed().limits),
        }
    }

    fn agent_status(&self, agent: &Agent, locations: &HashMap<TabId, (String, ChromeTabId)>) -> AgentStatus {
        let current = agent.current_tab();
        let mut ids: BTreeSet<_> = agent.opened_tabs().into_iter().chain(current).collect();
        ids.extend(agent.attached_tabs.lock().keys());
        let tabs = ids.into_iter().filter_map(|id| {
            let (profile, chrome_id) = locations.get(&id)?.clone();
            let (name, current, opened) = (agent.name_of(id), current == Some(id), agent.opened(id));
            Some(AgentTabStatus { id: id.0, profile, chrome_id, name, current, opened })
        });
        let tabs = tabs.collect();
        let (running, queued) = self.scheduler.running_and_waiting(agent.number);
        let stopped = agent.is_stopped();
        let tracker = agent.activity_tracker.lock();
        AgentStatus {
            number: agent.number,
            name: agent.name.clone(),
            stopped,
            activity: tracker.activity,
            profile: agent.identity.profile.clone(),
            last_tool: tracker.last_tool.map(str::to_owned),
            calls: tracker.total_calls,
            running,
            queued,
            tabs,
        }
    }
}
