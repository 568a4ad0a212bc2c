//! What a running tool is given. It has no access to the hub's state except through these methods.

use std::{path::Path, sync::Arc};

use tabwright_browser::{Gate, Page, Result, navigation, tab::Ownership};
use tabwright_policy::Masker;
use tabwright_protocol::agent::Progress;
use tabwright_state::{Agent, Effect, StateError, TabHandle, TabPermit, calls};
use tabwright_store::{Database, Upload, UploadError};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{Dispatcher, Scope, TabView, downloads::Downloads, steps::Steps, tabs::Tabs};
use crate::{
    access::{Elicitor, SiteGate},
    action::{Actions, CallObserver},
    arguments::{OutputName, SharedArguments},
    response::{Reply, output},
    secrets::CallSecrets,
};

/// Kept free in a reply for the `<page>` marks and a line or two of our own.
const FRAMING_CHARS: usize = 150;

/// The client's side of one call.
#[derive(Clone)]
pub struct Caller {
    pub cancel: CancellationToken,
    pub progress: Arc<dyn Fn(Progress) + Send + Sync>,
    /// Present if the client can show the person a question.
    pub elicitor: Option<Elicitor>,
}

/// A caller that never cancels and ignores progress.
impl Default for Caller {
    fn default() -> Self {
        Self { cancel: CancellationToken::new(), progress: Arc::new(drop), elicitor: None }
    }
}

#[derive(Clone)]
pub struct ToolContext {
    pub agent: Arc<Agent>,
    pub caller: Caller,
    pub gate: Arc<SiteGate>,
    pub secrets: CallSecrets,
    pub shared: Arc<SharedArguments>,
    /// True if a script made the call. The tool then adds its result as data, with `Reply::field`.
    pub wants_fields: bool,
    pub observer: Arc<dyn CallObserver>,
    pub(super) dispatcher: Dispatcher,
    /// Present once the call has entered a tab.
    pub(super) actions: Option<Actions>,
}

impl ToolContext {
    /// Available in every scope except `Hub`, as are `page` and `tab`.
    pub fn actions(&self) -> Result<&Actions> {
        Ok(self.actions.as_ref().ok_or(StateError::NoTab)?)
    }

    pub fn page(&self) -> Result<&Page> {
        self.actions().map(Actions::page)
    }

    pub fn tab(&self) -> Result<TabView> {
        self.actions().map(|actions| actions.tab().clone().into())
    }

    pub fn tabs(&self) -> Tabs<'_> {
        Tabs::new(self)
    }

    pub fn downloads(&self) -> Downloads<'_> {
        Downloads::new(self)
    }

    /// For a tool that calls other tools.
    pub fn steps(&self) -> Steps<'_> {
        Steps::new(self)
    }

    pub fn database(&self) -> &Database {
        &self.dispatcher.state.database
    }

    /// How many characters of content the reply has room for.
    pub fn budget(&self) -> usize {
        self.shared.content_chars().saturating_sub(FRAMING_CHARS)
    }

    pub fn report_progress(&self, done: u64, total: Option<u64>, message: String) {
        (self.caller.progress)(Progress { done, total, message });
    }

    /// Fails if the output file cannot be written, so that no work is done in vain.
    pub fn check_writable(&self, name: &OutputName) -> Result<()> {
        output::check_writable(name, &self.dispatcher.state.home)
    }

    /// A store for rows that may be too many to keep in memory.
    pub fn new_row_store(&self) -> output::RowStore {
        output::RowStore::in_folder(self.dispatcher.state.home.path().to_owned())
    }

    /// Moves the reply's content into an output file. The dispatcher does this for the shared `output_file` argument.
    pub async fn save_output(&self, reply: Reply, name: &OutputName, masker: Option<&Masker>) -> Result<Reply> {
        output::save(reply, name, &self.dispatcher.state.home, masker).await
    }

    /// Fails unless the file is in a folder from which the person allows uploads.
    pub fn open_upload(&self, path: &Path) -> std::result::Result<Upload, UploadError> {
        self.dispatcher.state.config.open_upload(path)
    }

    /// Waits up to `timeout` for one of this agent's jobs, and gives that job's reply.
    pub async fn join_job(&self, id: &str, timeout: std::time::Duration) -> Result<Reply> {
        self.dispatcher.jobs.join(&self.agent, id, &self.caller, timeout).await
    }

    /// Ends the agent's jobs, and makes its next action start a new macro. The reply says what the jobs had done.
    pub async fn end_task(&self) -> Reply {
        let jobs = self.dispatcher.jobs.end_all(&self.agent).await;
        self.dispatcher.recorder.task_ended(&self.agent);
        jobs
    }

    /// Picks and enters the tab that the scope asks for.
    pub(super) async fn enter_scope(&mut self, scope: &Scope) -> Result<Option<TabPermit>> {
        let scope = &match scope {
            Scope::Navigation { url: Some(url) } => Scope::Navigation { url: Some(self.gate.address_to_open(url)?) },
            other => other.clone(),
        };
        let destination: &[Url] = if let Scope::Navigation { url } = scope { url.as_slice() } else { &[] };
        self.gate.request(destination).await?;
        let tab = match scope {
            Scope::Hub => return Ok(None),
            _ => self.tabs().pick(destination.first()).await?,
        };
        self.enter(tab.handle, scope).await.map(Some)
    }

    /// A context for working in another tab, or in the first one for a tool of scope `Hub`. The tab is reserved for
    /// this call until the second value is dropped.
    pub async fn in_tab(&self, tab: TabView, scope: &Scope) -> Result<(Self, TabPermit)> {
        let mut context = self.clone();
        let permit = context.enter(tab.handle, scope).await?;
        Ok((context, permit))
    }

    /// Checks the site rules, waits until the tab is free, and opens its page.
    async fn enter(&mut self, tab: TabHandle, scope: &Scope) -> Result<TabPermit> {
        let Self { agent, gate, dispatcher, .. } = &*self;
        gate.check_tab(&tab)?;
        let (effect, uses_page) = match scope {
            Scope::Page(effect) | Scope::Tab(effect) => (*effect, true),
            Scope::Hub | Scope::Navigation { .. } => (Effect::Acts, false),
        };
        // An agent may always navigate its own tab away from a site. Doing so in the person's tab acts on that site.
        let is_own = agent.opened(tab.id);
        let needs_grant = uses_page || !is_own;
        if needs_grant {
            gate.require_grant(&tab.info.url, effect).await?;
        }
        let permit = calls::acquire_tab(&dispatcher.state, agent, &tab, effect).await?;
        gate.set_scheduled_tab(&tab);
        // The person may have taken the tab while the call was queued.
        gate.check_tab(&tab)?;
        let ownership = if is_own { Ownership::Agent } else { Ownership::Borrowed };
        tab.tab().start_recording_for(&agent.identity.id, gate.clone(), ownership);
        gate.serve_local_files(&tab.tab(), &tab.info.url).await?;
        if let Scope::Navigation { url: Some(url) } = scope {
            gate.serve_local_files(&tab.tab(), url.as_str()).await?;
        }
        let page = match uses_page {
            true => Page::open(tab.tab(), gate.clone()).await?,
            false => Page::unattached(tab.tab(), gate.clone()),
        };
        // The tab may have navigated while the call was queued, and a blank page belongs to the site that opened it.
        let current = match scope {
            Scope::Page(_) => Some(page.top()?),
            _ => navigation::current(&page).map(|navigation| navigation.document),
        };
        if needs_grant && let Some(document) = current {
            gate.require_grant(document.site.as_str(), effect).await?;
        }
        self.observer.tab_entered(&tab);
        if effect == Effect::Acts {
            dispatcher.downloads.expect_in(&tab, agent, gate.clone());
        }
        let (state, budget) = (&dispatcher.state, self.budget());
        let actions = Actions::new(state, agent, gate, &self.secrets, &self.observer, (tab, page), budget);
        self.actions = Some(actions.with_fields(self.wants_fields));
        Ok(permit)
    }
}
