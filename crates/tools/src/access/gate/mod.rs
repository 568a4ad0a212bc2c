//! The policy that one call's page is seen through.

mod refusal;
mod requests;
mod tabs;

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
pub use refusal::Refusal;
pub use requests::Asker;
use tabwright_browser::{Gate, Result};
use tabwright_policy::{Address, Consequence, Grant, Host, Press, RuleSet, Verdict};
use tabwright_protocol::agent::Door;
use tabwright_state::{Agent, State, TabId};
use tabwright_store::{Config, ConfigError};
use url::Url;

/// A quick call reads the settings once. A long one still follows a changed rule faster than a person can notice.
const SNAPSHOT_LIFE: Duration = Duration::from_millis(50);

const MAX_CONTROLS: usize = 8;

type Settings = std::result::Result<Arc<Config>, ConfigError>;

pub struct CallGate {
    state: Arc<State>,
    agent: Arc<Agent>,
    asker: Option<Asker>,
    snapshot: Mutex<Option<(Instant, Settings)>>,
    /// The call is one that acts, so its input needs more than a read-only grant.
    acts: AtomicBool,
    /// The call has done something that repeating it would do again.
    has_acted: AtomicBool,
    /// The person has confirmed something in this call.
    is_confirmed: AtomicBool,
    /// The tab whose turn the call has.
    turn: Mutex<Option<TabId>>,
    trail: Mutex<Trail>,
}

/// Where the call has been.
#[derive(Default, Clone)]
pub(crate) struct Trail {
    pub tab: Option<TabId>,
    /// The page that it went to, or was refused at.
    pub url: String,
    /// The first controls that it pressed or filled.
    pub controls: Vec<String>,
    /// Some field of the page held card details.
    pub has_card: bool,
    /// Each host whose content may be in its reply, and whether the person has lifted masking there.
    pub hosts: BTreeMap<Host, bool>,
}

impl CallGate {
    pub fn new(state: &Arc<State>, agent: &Arc<Agent>, asker: Option<Asker>) -> Arc<Self> {
        Arc::new(Self {
            state: state.clone(),
            agent: agent.clone(),
            // Whoever holds another door's token could answer for the person, an agent in a sandbox included.
            asker: asker.filter(|_| agent.identity.door == Door::Local),
            snapshot: Mutex::default(),
            acts: AtomicBool::default(),
            has_acted: AtomicBool::default(),
            is_confirmed: AtomicBool::default(),
            turn: Mutex::default(),
            trail: Mutex::default(),
        })
    }

    pub(crate) fn trail(&self) -> Trail {
        self.trail.lock().clone()
    }

    /// A workflow's reply holds the content of its steps' sites.
    pub(crate) fn note_step(&self, step: &Self) {
        self.trail.lock().hosts.extend(step.trail().hosts);
    }

    /// The reply may hold what was sent to this URL's host, granted or not.
    pub(crate) fn note_host(&self, url: &str) {
        if let Some(host) = Host::of_url(&as_http(url)) {
            let reveals = matches!(self.verdict(&host), Ok(Verdict::Granted(grant)) if grant.reveal_secrets);
            self.trail.lock().hosts.insert(host, reveals);
        }
    }

    pub(crate) fn note_card(&self) {
        self.trail.lock().has_card = true;
    }

    pub(crate) fn note_control(&self, control: String) {
        let controls = &mut self.trail.lock().controls;
        if controls.len() < MAX_CONTROLS && !controls.contains(&control) {
            controls.push(control);
        }
    }

    pub(crate) fn note_action(&self) {
        self.has_acted.store(true, Ordering::Relaxed);
    }

    pub(crate) fn has_acted(&self) -> bool {
        self.has_acted.load(Ordering::Relaxed)
    }

    /// Whether a list of tabs may show this URL and its title. Callers that prove no secret see only granted sites.
    pub fn may_list(&self, url: &str) -> bool {
        let is_trusted = self.agent.rule_set() == RuleSet::Agents;
        match Host::of_url(url).map(|host| self.verdict(&host)) {
            Some(Ok(Verdict::Granted(_))) => true,
            Some(Ok(Verdict::Denied) | Err(_)) => false,
            Some(Ok(Verdict::Ask)) | None => is_trusted || url == "about:blank",
        }
    }

    pub(crate) fn may_read(&self, url: &str) -> bool {
        self.grant(url).is_ok()
    }

    pub(crate) fn is_unattended(&self, site: &Url) -> bool {
        matches!(self.grant(site.as_str()), Ok(Some((_, grant))) if grant.unattended)
    }

    pub(crate) fn consequence_of(&self, press: &Press) -> Option<Consequence> {
        press.consequence(self.settings().as_ref().map_or(&[], |settings| &settings.confirm.words))
    }

    /// What the person must confirm before the dialog is accepted. One that follows a press they confirmed needs nothing.
    pub(crate) fn consequence_of_dialog(&self, site: &Url, message: &str) -> Option<Consequence> {
        let is_covered = self.is_confirmed.load(Ordering::Relaxed) || self.is_unattended(site);
        if is_covered { None } else { self.consequence_of(&Press::accepting(message)) }
    }

    fn settings(&self) -> Settings {
        let mut snapshot = self.snapshot.lock();
        snapshot.take_if(|(taken, _)| taken.elapsed() > SNAPSHOT_LIFE);
        snapshot.get_or_insert_with(|| (Instant::now(), self.state.config.current())).1.clone()
    }

    fn verdict(&self, host: &Host) -> std::result::Result<Verdict, ConfigError> {
        Ok(self.state.verdict(&self.agent, &*self.settings()?, host))
    }

    pub(crate) fn check_not_paused(&self) -> std::result::Result<(), Refusal> {
        if self.state.pause_cause().is_some() || self.agent.is_stopped() { Err(Refusal::Paused) } else { Ok(()) }
    }

    /// `None` for a blank page, which belongs to no site.
    fn grant(&self, url: &str) -> std::result::Result<Option<(Host, Grant)>, Refusal> {
        self.check_not_paused()?;
        let Address::Web(host) = Address::of(url)? else { return Ok(None) };
        match self.verdict(&host)? {
            Verdict::Granted(grant) => Ok(Some((host, grant))),
            Verdict::Ask => Err(Refusal::Ungranted(host)),
            Verdict::Denied => Err(Refusal::Denied),
        }
    }

    pub(crate) fn check_acting(&self, url: &str) -> std::result::Result<(), Refusal> {
        match self.grant(url)? {
            Some((host, grant)) if !grant.acts => Err(Refusal::ReadOnly(host)),
            _ => Ok(()),
        }
    }
}

#[async_trait::async_trait]
impl Gate for CallGate {
    fn check(&self, site: &Url) -> Result<()> {
        if let Some((host, grant)) = self.grant(site.as_str())? {
            self.trail.lock().hosts.insert(host, grant.reveal_secrets);
        }
        Ok(())
    }

    fn permits(&self, site: &Url) -> bool {
        self.may_read(site.as_str())
    }

    fn agent_id(&self) -> Option<&str> {
        Some(&self.agent.identity.id)
    }

    fn check_input(&self, site: &Url) -> Result<()> {
        if self.acts.load(Ordering::Relaxed) { Ok(self.check_acting(site.as_str())?) } else { self.check(site) }
    }

    async fn request(&self, sites: &[Url]) -> Result<()> {
        match sites {
            [needed, others @ ..] => self.obtain(needed.as_str(), others).await,
            [] => Ok(()),
        }
    }

    fn may_accept_unasked(&self, site: &Url, message: &str) -> bool {
        self.consequence_of_dialog(site, message).is_none()
    }

    fn denies(&self, url: &str) -> bool {
        matches!(self.grant(&as_http(url)), Err(Refusal::Denied | Refusal::Config(_)))
    }

    fn reveals_secrets(&self, site: &Url) -> bool {
        matches!(self.grant(site.as_str()), Ok(Some((_, grant))) if grant.reveal_secrets)
    }
}

/// A WebSocket belongs to the site of its host, like a page.
fn as_http(url: &str) -> String {
    url.strip_prefix("ws").map_or(url.to_owned(), |rest| format!("http{rest}"))
}
