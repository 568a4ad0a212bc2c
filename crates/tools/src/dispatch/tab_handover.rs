//! The person gives one of their tabs to an agent, or hands back a tab that they had taken over.

use std::sync::Arc;

use tabwright_browser::{
    Page, Result,
    tab::{Ownership, TabEvent},
};
use tabwright_policy::{Host, Verdict};
use tabwright_state::{Agent, TabHandle, control};

use super::Dispatcher;
use crate::access::{Refusal, SiteGate};

impl Dispatcher {
    /// Makes it the agent's current tab and starts recording its logs. If no rule covers its site, the site is granted
    /// for the agent's session.
    pub async fn give_tab(&self, agent: &Arc<Agent>, tab: &TabHandle) -> Result<()> {
        let gate = SiteGate::new(&self.state, agent, None);
        gate.check_not_paused()?;
        gate.check_tab_is_available(tab)?;
        let config = self.state.config.current().map_err(Refusal::from)?;
        let verdict = Host::of_url(&tab.info.url).map(|host| (self.state.grants.verdict(agent, &config, &host), host));
        if let Some((Verdict::Denied, _)) = verdict {
            return Err(Refusal::Denied.into());
        }
        control::give_tab(&self.state, agent, tab)?;
        if let Some((Verdict::Ask, host)) = verdict {
            self.state.grants.grant_site(&agent.identity.id, host.site_to_grant());
            self.state.requests.close_covered();
        }
        self.state.audit.record_decision(
            &agent.identity.id,
            &tab.info.url,
            format!("gave tab {} to {}", tab.id, agent.label()),
        );
        tab.tab().start_recording_for(&agent.identity.id, gate.clone(), Ownership::Given);
        Page::open(tab.tab(), gate).await?;
        tab.tab().report(TabEvent::Line(format!("the person gave you tab {}, which is now your current one", tab.id)));
        Ok(())
    }

    pub fn hand_back(&self, tab: &TabHandle) {
        if !self.state.takeovers.contains(tab.id) {
            return;
        }
        // On the next attachment Chrome replays the console, which would include what the person did.
        tab.tab().clear_console();
        tab.tab().report(TabEvent::Line(format!("the person took over tab {}, and has handed it back", tab.id)));
        control::hand_back_tab(&self.state, tab);
    }
}
