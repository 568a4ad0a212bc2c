//! A session is one agent's time in the hub, whichever door it came through.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use tabwright_protocol::{
    agent::{AgentIdentity, AgentLifetime, ToolCall, ToolResult},
    status::Activity,
};
use tabwright_state::Agent;
use tabwright_tools::{Caller, Dispatcher};
use tokio::task::AbortHandle;

use super::{
    lifetime::{CounterGuard, Lifetime},
    versions::ExtensionVersions,
};

/// How long the session of an agent that has no lasting connection is kept after its last call.
pub(super) const SESSION_IDLE_TIMEOUT: Duration = Duration::from_secs(600);

pub(super) struct Sessions {
    dispatcher: Dispatcher,
    hub_lifetime: Arc<Lifetime>,
    extension_versions: Arc<ExtensionVersions>,
    /// Keyed by agent id.
    entries: Mutex<HashMap<String, Entry>>,
}

struct Entry {
    session: Weak<Session>,
    /// The task that holds the session between calls, for an agent that has no lasting connection.
    keep_alive: Option<AbortHandle>,
}

impl Sessions {
    pub fn new(dispatcher: Dispatcher, hub_lifetime: Arc<Lifetime>, versions: Arc<ExtensionVersions>) -> Self {
        Self { dispatcher, hub_lifetime, extension_versions: versions, entries: Mutex::default() }
    }

    /// Returns the agent's session, and starts one if it has none. An error is the reply to send to the agent.
    pub fn join(
        self: &Arc<Self>,
        identity: AgentIdentity,
        lifetime: AgentLifetime,
    ) -> Result<Arc<Session>, ToolResult> {
        let id = identity.id.clone();
        let mut entries = self.entries.lock();
        let session = match entries.get(&id).and_then(|entry| entry.session.upgrade()) {
            Some(session) => session,
            None => {
                let session = Arc::new(Session {
                    agent: self.dispatcher.join(identity)?,
                    sessions: self.clone(),
                    reported_mismatch: Mutex::default(),
                    _client: self.hub_lifetime.clients.enter(),
                });
                entries.insert(id.clone(), Entry { session: Arc::downgrade(&session), keep_alive: None });
                session
            }
        };
        drop(entries);
        self.set_lifetime(&id, lifetime);
        Ok(session)
    }

    /// Restarts the idle timeout of the agent's session, or with `WhileConnected` stops keeping the session alive.
    pub fn set_lifetime(&self, agent_id: &str, lifetime: AgentLifetime) {
        let mut entries = self.entries.lock();
        let Some(entry) = entries.get_mut(agent_id) else { return };
        let session = if lifetime == AgentLifetime::BetweenCalls { entry.session.upgrade() } else { None };
        let keep_alive = session.map(|session| {
            let holding = self.hub_lifetime.shutdown_token().run_until_cancelled_owned(session.hold_until_idle());
            tokio::spawn(holding).abort_handle()
        });
        std::mem::replace(&mut entry.keep_alive, keep_alive).inspect(AbortHandle::abort);
    }
}

/// It is shared by all of an agent's connections and calls. The agent leaves the hub when the last of them drops it.
pub(super) struct Session {
    sessions: Arc<Sessions>,
    agent: Arc<Agent>,
    /// The last note on a version mismatch that the agent was given, so that it is not repeated in every reply.
    reported_mismatch: Mutex<Option<String>>,
    _client: CounterGuard,
}

impl Session {
    /// An agent with a running job counts as active, even though no call is waiting for the job.
    async fn hold_until_idle(self: Arc<Self>) {
        loop {
            tokio::time::sleep(SESSION_IDLE_TIMEOUT).await;
            if self.agent.activity() != Activity::Active {
                return;
            }
        }
    }

    pub async fn call(&self, call: ToolCall, caller: Caller) -> ToolResult {
        let Sessions { dispatcher, hub_lifetime, extension_versions, .. } = &*self.sessions;
        let _in_flight = hub_lifetime.calls.enter();
        let mut result = dispatcher.call(&self.agent, &call.tool, call.arguments, caller).await;
        if let Some(note) = extension_versions.mismatch_note()
            && self.reported_mismatch.lock().replace(note.clone()).as_ref() != Some(&note)
        {
            result.text += &note;
        }
        result
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.sessions.entries.lock().retain(|_, entry| entry.session.strong_count() > 0);
        let (sessions, agent) = (self.sessions.clone(), self.agent.clone());
        // When the hub shuts down the agent does not leave, so that it finds its tabs again in the next hub.
        tokio::spawn(async move { sessions.hub_lifetime.run_until_shutdown(sessions.dispatcher.leave(&agent)).await });
    }
}
