//! The person gives an agent the tab that they are looking at, or hands back one that they took over.

use std::sync::Arc;

use tabwright_browser::{Gate, News, Ownership, Page, Result};
use tabwright_policy::{Host, Verdict};
use tabwright_state::{Agent, TabHandle};
use url::Url;

use crate::{
    Dispatcher,
    access::gate::{CallGate, Refusal},
};

impl Dispatcher {
    /// Makes it the agent's current tab and starts its logs. Its site is granted for the session, unless a rule covers it.
    pub async fn give_tab(&self, agent: &Arc<Agent>, tab: &TabHandle) -> Result<()> {
        let gate = CallGate::new(&self.state, agent, None);
        gate.check_not_paused()?;
        gate.check_reachable(tab)?;
        let config = self.state.config.current().map_err(Refusal::from)?;
        let verdict = Host::of_url(&tab.info.url).map(|host| (self.state.verdict(agent, &config, &host), host));
        if let Some((Verdict::Denied, _)) = verdict {
            return Err(Refusal::Denied.into());
        }
        self.state.hand_over(agent, tab)?;
        if let Some((Verdict::Ask, host)) = verdict {
            self.state.grant_for_session(&agent.identity.id, host.site_to_grant());
            self.state.end_settled_requests();
        }
        self.state.record_decision(
            &agent.identity.id,
            &tab.info.url,
            format!("gave tab {} to {}", tab.id, agent.label()),
        );
        tab.tab().watch_for(&agent.identity.id, gate.clone(), Ownership::Given);
        Page::open(tab.tab(), gate as Arc<dyn Gate>).await?;
        tab.tab().report(News::Line(format!("the person gave you tab {}, which is now your current one", tab.id)));
        Ok(())
    }

    pub fn hand_back(&self, tab: &TabHandle) {
        if !self.state.is_taken_over(tab.id) {
            return;
        }
        // When it is attached again, Chrome replays the console, the person's part included.
        Page::unattached(tab.tab(), Arc::new(ClosedGate)).clear_console();
        tab.tab().report(News::Line(format!("the person took over tab {}, and has handed it back", tab.id)));
        self.state.hand_back(tab);
    }
}

/// For tidying a tab on no agent's behalf. It admits nothing.
struct ClosedGate;

#[async_trait::async_trait]
impl Gate for ClosedGate {
    fn check(&self, _site: &Url) -> Result<()> {
        Err(Refusal::TakenOver.into())
    }

    async fn request(&self, _sites: &[Url]) -> Result<()> {
        Err(Refusal::TakenOver.into())
    }

    fn reveals_secrets(&self, _site: &Url) -> bool {
        false
    }
}
