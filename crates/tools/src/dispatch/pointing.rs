//! The person sends an element to an agent from the extension's context menu.

use std::sync::Arc;

use tabwright_browser::{Page, Result, inspect::pick};
use tabwright_state::{Agent, TabHandle};

use super::Dispatcher;
use crate::access::SiteGate;

impl Dispatcher {
    /// Gives the agent the tab, unless it works there already, and keeps the element for its next reply.
    pub async fn point_at(&self, agent: &Arc<Agent>, tab: &TabHandle, token: String, note: String) -> Result<()> {
        let gate = SiteGate::new(&self.state, agent, None);
        gate.check_not_paused()?;
        gate.check_tab_is_available(tab)?;
        if agent.current_tab() != Some(tab.id) || !gate.may_read(&tab.info.url) || !tab.tab().is_attached() {
            self.give_tab(agent, tab).await?;
        }
        Box::pin(pick::accept_pointed(&Page::open(tab.tab(), gate).await?, token, note)).await?;
        let detail = format!("showed an element to {}", agent.label());
        self.state.audit.record_decision(&agent.identity.id, &tab.info.url, detail);
        Ok(())
    }
}
