//! Asking the person to record a task in a tab.

use std::sync::Arc;

use tabwright_browser::Result;
use tabwright_protocol::question::Choice;
use tabwright_state::{Demonstrated, Effect, OpenRequest, PermissionRequest, State};

use super::{TabView, Tabs};
use crate::access::SiteGate;

/// Dropping this withdraws the request. A recording that has begun goes on, as the person's own.
struct Withdrawal<'a>(&'a State, Arc<OpenRequest>);

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        self.0.requests.withdraw(&self.1);
    }
}

/// How far the person got with a request for a demonstration.
pub enum DemonstrationAnswer {
    Declined,
    /// The tab was closed or taken over before the person had answered.
    TabGone,
    Agreed(Demonstrated),
}

impl Tabs<'_> {
    /// Waits until the person has declined, or has recorded the task and saved or discarded it.
    pub async fn ask_for_demonstration(
        self,
        TabView { handle }: &TabView,
        name: String,
    ) -> Result<DemonstrationAnswer> {
        // A recording takes its tab over, which cancels the calls in it. So this call's own gate must not enter the tab.
        SiteGate::new(self.state, self.agent, None).check_tab(handle)?;
        self.context.gate.require_grant(&handle.info.url, Effect::Acts).await?;
        self.state.locks.check(self.agent, handle.id)?;
        let permission = PermissionRequest::Demonstration { tab: handle.id, url: handle.info.url.clone(), name };
        let request = Withdrawal(self.state, self.state.requests.ask(self.agent, permission)?);
        self.context.report_progress(0, None, "waiting for the person to agree".into());
        let mut closures = self.state.tab_closures();
        let choice = tokio::select! {
            choice = request.1.answer() => choice,
            _ = closures.wait_for(|()| !self.is_open(handle.id)) => None,
        };
        Ok(match choice {
            Some(Choice::Record) => {
                self.context.report_progress(1, None, "the person is recording".into());
                DemonstrationAnswer::Agreed(request.1.demonstrated().await)
            }
            Some(_) => DemonstrationAnswer::Declined,
            None => DemonstrationAnswer::TabGone,
        })
    }
}
