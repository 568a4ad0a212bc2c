use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::Result;
use tabwright_protocol::{agent::ToolSet, extension::tabs::CloseTabs};
use tabwright_state::TabId;

use crate::{
    arguments::Shared,
    call::Call,
    reply::Reply,
    tool::{Scope, Tool},
};

#[derive(Deserialize, JsonSchema)]
pub struct TabsClose {
    /// Close even a page with unsaved work.
    #[serde(default)]
    force: bool,
}

impl Tool for TabsClose {
    const NAME: &str = "tabs_close";
    const DESCRIPTION: &str = "Close a tab, by default the current one.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Hub)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let handle = call.state().pick_tab(&call.agent, call.shared.tab_id.map(TabId)).await?;
        let mut call = call.clone();
        let _turn = call.enter_tab(handle.clone(), &Scope::Tab(tabwright_state::Effect::Acts)).await?;
        call.page()?.prepare_to_leave(self.force).await?;
        handle.browser.request(&CloseTabs { tab_ids: vec![handle.info.id] }).await?;
        Ok(Reply::saying(format!("closed tab {}", handle.id)))
    }
}
