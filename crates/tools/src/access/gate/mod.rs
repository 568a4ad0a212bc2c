//! Applies the site rules and the agent's session grants to one call, and remembers what that call has touched.

mod local_files;
mod requests;
mod tabs;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
pub use requests::Elicitor;
use tabwright_browser::{Gate, Result, text::quoted};
use tabwright_policy::{Address, Consequence, Grant, Host, Press, RuleSet, Verdict};
use tabwright_protocol::agent::Door;
use tabwright_state::{Agent, State, TabId};
use tabwright_store::{Config, ConfigError};
use url::Url;

use super::Refusal;

/// A short call reads `config.toml` only once, while a long call still notices a changed rule almost at once.
const CONFIG_CACHE_TIME: Duration = Duration::from_millis(50);
const MAX_AUDITED_CONTROLS: usize = 8;

type LoadedConfig = std::result::Result<Arc<Config>, ConfigError>;

pub struct SiteGate {
    state: Arc<State>,
    agent: Arc<Agent>,
    elicitor: Option<Elicitor>,
    cached_config: Mutex<Option<(Instant, LoadedConfig)>>,
    /// Set once the call has been granted the right to act. Until then, its only input is scrolling.
    is_acting: AtomicBool,
    /// The call has done something that repeating it would do a second time.
    has_acted: AtomicBool,
    /// The person has confirmed an action during this call.
    is_confirmed: AtomicBool,
    /// The tab in which this call is the one that the scheduler lets run.
    scheduled_tab: Mutex<Option<TabId>>,
    audit_info: Mutex<AuditInfo>,
}

/// What a call has touched. It goes into the audit log, and decides which secrets the reply must mask.
#[derive(Default, Clone)]
pub struct AuditInfo {
    pub tab: Option<TabId>,
    /// The page that the call went to, or at which it was refused.
    pub url: String,
    /// The first few controls that the call pressed or filled.
    pub controls: Vec<String>,
    /// A field on the page held card details.
    pub has_card: bool,
    /// Each host whose content may be in the reply, and whether the person has turned masking off for it.
    pub hosts: BTreeMap<Host, bool>,
}

impl SiteGate {
    pub fn new(state: &Arc<State>, agent: &Arc<Agent>, elicitor: Option<Elicitor>) -> Arc<Self> {
        Arc::new(Self {
            state: state.clone(),
            agent: agent.clone(),
            // Behind any other door, whoever holds the token could answer for the person, even a sandboxed agent.
            elicitor: elicitor.filter(|_| agent.identity.door == Door::Local),
            cached_config: Mutex::default(),
            is_acting: AtomicBool::default(),
            has_acted: AtomicBool::default(),
            is_confirmed: AtomicBool::default(),
            scheduled_tab: Mutex::default(),
            audit_info: Mutex::default(),
        })
    }

    pub fn audit_info(&self) -> AuditInfo {
        self.audit_info.lock().clone()
    }

    /// A workflow's reply includes content from every site that its steps touched.
    pub fn record_step(&self, step: &Self) {
        self.audit_info.lock().hosts.extend(step.audit_info().hosts);
    }

    /// Records that the reply may include data that was sent to this URL's host, whether or not that is granted.
    pub fn record_host(&self, url: &str) {
        if let Some(host) = Host::of_url(&as_http(url)) {
            let reveals = matches!(self.verdict(&host), Ok(Verdict::Granted(grant)) if grant.reveal_secrets);
            self.audit_info.lock().hosts.insert(host, reveals);
        }
    }

    pub fn record_card(&self) {
        self.audit_info.lock().has_card = true;
    }

    pub fn record_control(&self, role: &str, name: &str) {
        self.record_detail(format!("{role} {}", quoted(name, 60)));
    }

    pub fn record_detail(&self, detail: String) {
        let controls = &mut self.audit_info.lock().controls;
        if controls.len() < MAX_AUDITED_CONTROLS && !controls.contains(&detail) {
            controls.push(detail);
        }
    }

    /// Call just before changing anything. If the browser is lost after this, the reply says that the outcome is
    /// unknown.
    pub fn mark_acted(&self) {
        self.has_acted.store(true, Ordering::Relaxed);
    }

    pub fn has_acted(&self) -> bool {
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

    pub fn may_read(&self, url: &str) -> bool {
        self.grant(url).is_ok()
    }

    pub fn check_may_act(&self, url: &str) -> std::result::Result<(), Refusal> {
        match self.grant(url)? {
            Some((host, grant)) if !grant.acts => Err(Refusal::ReadOnly(host)),
            _ => Ok(()),
        }
    }

    pub fn check_not_paused(&self) -> std::result::Result<(), Refusal> {
        if self.state.pause.cause().is_some() || self.agent.is_stopped() { Err(Refusal::Paused) } else { Ok(()) }
    }

    /// Whether the person has turned confirmations off for this site.
    pub fn is_unattended(&self, site: &Url) -> bool {
        matches!(self.grant(site.as_str()), Ok(Some((_, grant))) if grant.unattended)
    }

    pub(super) fn consequence_of(&self, press: &Press) -> Option<Consequence> {
        press.consequence(self.config().as_ref().map_or(&[], |config| &config.confirm.words))
    }

    /// What accepting a dialog would bring about, if the person must confirm that. They are not asked about a dialog
    /// that follows a press which they have just confirmed.
    pub(super) fn consequence_of_dialog(&self, site: &Url, message: &str) -> Option<Consequence> {
        let is_exempt = self.is_confirmed.load(Ordering::Relaxed) || self.is_unattended(site);
        if is_exempt { None } else { self.consequence_of(&Press::accepting(message)) }
    }

    fn config(&self) -> LoadedConfig {
        let mut cached = self.cached_config.lock();
        cached.take_if(|(loaded, _)| loaded.elapsed() > CONFIG_CACHE_TIME);
        cached.get_or_insert_with(|| (Instant::now(), self.state.config.current())).1.clone()
    }

    fn verdict(&self, host: &Host) -> std::result::Result<Verdict, ConfigError> {
        let config = self.config()?;
        let verdict = self.state.grants.verdict(&self.agent, &config, host);
        let Some(folder_id) = host.local_folder_id() else { return Ok(verdict) };
        // Allowing the folder was the person's grant, so they are not asked again. Their rules still apply.
        Ok(match verdict {
            _ if !self.may_open_files() || !self.state.config.has_local_folder(&config, folder_id) => Verdict::Denied,
            Verdict::Ask => Verdict::Granted(Grant { acts: true, ..Grant::default() }),
            verdict => verdict,
        })
    }

    /// Gives `None` for a blank page, which belongs to no site and so needs no grant.
    fn grant(&self, url: &str) -> std::result::Result<Option<(Host, Grant)>, Refusal> {
        self.check_not_paused()?;
        let Address::Web(host) = Address::of(url)? else { return Ok(None) };
        match self.verdict(&host)? {
            Verdict::Granted(grant) => Ok(Some((host, grant))),
            Verdict::Ask => Err(Refusal::Ungranted(host)),
            Verdict::Denied => Err(Refusal::Denied),
        }
    }
}

#[async_trait::async_trait]
impl Gate for SiteGate {
    fn check(&self, site: &Url) -> Result<()> {
        if let Some((host, grant)) = self.grant(site.as_str())? {
            self.audit_info.lock().hosts.insert(host, grant.reveal_secrets);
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
        if self.is_acting.load(Ordering::Relaxed) { Ok(self.check_may_act(site.as_str())?) } else { self.check(site) }
    }

    async fn request(&self, sites: &[Url]) -> Result<()> {
        match sites {
            [needed, others @ ..] => self.request_grant(needed.as_str(), others).await,
            [] => Ok(()),
        }
    }

    fn may_auto_accept(&self, site: &Url, message: &str) -> bool {
        self.consequence_of_dialog(site, message).is_none()
    }

    fn denies(&self, url: &str) -> bool {
        matches!(self.grant(&as_http(url)), Err(Refusal::Denied | Refusal::Config(_)))
    }

    fn reveals_secrets(&self, site: &Url) -> bool {
        matches!(self.grant(site.as_str()), Ok(Some((_, grant))) if grant.reveal_secrets)
    }
}

/// A WebSocket's URL falls under the same rules as a page on its host.
fn as_http(url: &str) -> String {
    url.strip_prefix("ws").map_or(url.to_owned(), |rest| format!("http{rest}"))
}
