//! Handing a tab to the person, so that they can sign in or solve a CAPTCHA.

use std::sync::Arc;

use tabwright_browser::{Gate, Result};
use tabwright_protocol::question::Choice;
use tabwright_state::{Effect, OpenRequest, PermissionRequest, State, TabId, calls};

use super::{TabView, Tabs};
use crate::access::Refusal;

/// The tab is closed to all agents until this is answered or dropped.
pub struct HelpRequest {
    state: Arc<State>,
    pending: Arc<OpenRequest>,
    tab: TabId,
}

impl HelpRequest {
    /// `None` if the tab is closed first.
    pub async fn answer(&self) -> Option<Choice> {
        let mut closures = self.state.tab_closures();
        tokio::select! {
            choice = self.pending.answer() => choice,
            _ = closures.wait_for(|()| !self.state.profiles.is_tab_open(self.tab)) => None,
        }
    }
}

impl Drop for HelpRequest {
    fn drop(&mut self) {
        self.state.requests.withdraw(&self.pending);
    }
}

impl Tabs<'_> {
    /// Detaches the debugger, so that nothing that the person does in the tab reaches the hub. The site needs no
    /// grant, since a sign-in page often belongs to a site that the agent will never read.
    pub async fn ask_person(self, TabView { handle }: &TabView, message: String) -> Result<HelpRequest> {
        let gate = &self.context.gate;
        gate.check_tab(handle)?;
        if gate.denies(&handle.info.url) {
            return Err(Refusal::Denied.into());
        }
        let _permit = calls::acquire_tab(self.state, self.agent, handle, Effect::Acts).await?;
        let pending = self
            .state
            .requests
            .ask(self.agent, PermissionRequest::Help { tab: handle.id, url: handle.info.url.clone(), message })?;
        let request = HelpRequest { state: self.state.clone(), pending, tab: handle.id };
        if !handle.tab().is_attached() {
            // On the first attachment Chrome replays the console, which would include what the person did.
            handle.tab().clear_console();
        }
        handle.tab().detach().await;
        Ok(request)
    }
}
