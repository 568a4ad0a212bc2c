//! Decides which sites a recording may see.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tabwright_browser::{Fault, Gate, Result};
use tabwright_policy::{Address, Host, RuleSet, Site, Verdict};
use tabwright_protocol::ErrorCode;
use tabwright_state::{Agent, State};
use tabwright_store::Config;
use url::Url;

/// The gate is asked about every request of the tab, which must not each read `config.toml`.
const CONFIG_CACHE_TIME: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
#[error("The site is not allowed for recording.")]
struct NotGranted;

impl Fault for NotGranted {
    fn code(&self) -> ErrorCode {
        ErrorCode::Denied
    }
}

/// Admits the sites that agents may read, and those that the person has allowed for this recording. It admits no input.
pub(super) struct RecordingGate {
    state: Arc<State>,
    /// The agent that asked for the recording. Its own rules and session grants apply.
    asker: Option<Arc<Agent>>,
    granted: Mutex<BTreeSet<Site>>,
    cached_config: Mutex<Option<(Instant, Option<Arc<Config>>)>>,
}

impl RecordingGate {
    pub fn new(state: &Arc<State>, asker: Option<Arc<Agent>>) -> Arc<Self> {
        Arc::new(Self { state: state.clone(), asker, granted: Mutex::default(), cached_config: Mutex::default() })
    }

    pub fn grant(&self, site: Site) {
        self.granted.lock().insert(site);
    }

    fn config(&self) -> Option<Arc<Config>> {
        let mut cached = self.cached_config.lock();
        cached.take_if(|(loaded, _)| loaded.elapsed() > CONFIG_CACHE_TIME);
        cached.get_or_insert_with(|| (Instant::now(), self.state.config.current().ok())).1.clone()
    }

    pub fn verdict(&self, host: &Host) -> Verdict {
        let Some(config) = self.config() else { return Verdict::Denied };
        let verdict = match &self.asker {
            Some(agent) => self.state.grants.verdict(agent, &config, host),
            None => config.decide(&RuleSet::Agents, host),
        };
        let is_granted = verdict == Verdict::Ask && self.granted.lock().contains(&host.site_to_grant());
        if is_granted { Verdict::Granted(Default::default()) } else { verdict }
    }

    /// The site of `url`, if no rule covers it yet.
    pub fn grantable(&self, url: &str) -> Option<Site> {
        Host::of_url(url).filter(|host| self.verdict(host) == Verdict::Ask).map(|host| host.site_to_grant())
    }
}

#[async_trait::async_trait]
impl Gate for RecordingGate {
    fn check(&self, site: &Url) -> Result<()> {
        if self.permits(site) { Ok(()) } else { Err(NotGranted.into()) }
    }

    fn permits(&self, site: &Url) -> bool {
        matches!(Address::of(site.as_str()), Ok(Address::Web(host)) if matches!(self.verdict(&host), Verdict::Granted(_)))
    }

    fn agent_id(&self) -> Option<&str> {
        None
    }

    fn check_input(&self, _: &Url) -> Result<()> {
        Err(NotGranted.into())
    }

    async fn request(&self, sites: &[Url]) -> Result<()> {
        sites.first().map_or(Ok(()), |site| self.check(site))
    }

    fn may_auto_accept(&self, _: &Url, _: &str) -> bool {
        false
    }

    fn denies(&self, url: &str) -> bool {
        Host::of_url(url).is_some_and(|host| self.verdict(&host) == Verdict::Denied)
    }

    fn reveals_secrets(&self, _: &Url) -> bool {
        false
    }
}
