//! Keeps a script's calls in the tab that the script means, when they name none.

use tabwright_browser::Result;
use tabwright_state::TabId;

use crate::{
    arguments::{Shared, bad_combination},
    dispatch::{Arguments, Declaration, ParsedCall, RecordAs, ToolContext},
};

/// What a call may do to the current tab.
#[derive(Clone, Copy, PartialEq)]
pub enum TabEffect {
    None,
    Navigates,
    Opens,
    /// It works on tabs rather than in one, so another tab may be current afterwards.
    Switches,
}

pub struct CurrentTab {
    /// The agent can choose another tab while its script goes on as a job, so the script has its own current tab.
    tab: Option<TabId>,
    running: Vec<TabEffect>,
    /// Several tabs were opened at once, and which of them is current depends on timing.
    is_ambiguous: bool,
}

impl CurrentTab {
    pub fn of(context: &ToolContext) -> Self {
        let tab = context.shared.tab_id.map(TabId).or(context.agent.current_tab());
        Self { tab, running: Vec::new(), is_ambiguous: false }
    }

    /// Parses a call, and sends it to the script's current tab if it names none.
    pub fn begin(
        &mut self,
        context: &ToolContext,
        tool: &Declaration,
        mut arguments: Arguments,
    ) -> Result<(ParsedCall, TabEffect)> {
        let mut call = context.steps().parse(tool.name, arguments.clone())?;
        let is_implied = tool.shared.contains(&Shared::TabId) && !call.arguments.contains_key("tabId");
        let effect = match &call.record_as {
            RecordAs::Visit(_) => TabEffect::Opens,
            _ if tool.changes_current_tab => TabEffect::Switches,
            _ if is_implied && call.navigates() => TabEffect::Navigates,
            _ => TabEffect::None,
        };
        let overlaps = self.running.contains(&effect);
        if is_implied && effect != TabEffect::Switches {
            if self.is_ambiguous || (overlaps && effect == TabEffect::Navigates) {
                return Err(bad_combination(
                    "The script works on several pages at once, so each call needs a `tabId`. \
                    `const { tabId } = await tabs_create({ url })` gives one.",
                ));
            }
            if let Some(tab) = self.tab.filter(|tab| Some(*tab) != context.agent.current_tab()) {
                arguments.insert("tabId".into(), tab.0.into());
                call = context.steps().parse(tool.name, arguments)?;
            }
        }
        if effect == TabEffect::Opens {
            self.is_ambiguous = overlaps;
        }
        self.running.push(effect);
        Ok((call, effect))
    }

    /// `tab_before` was the agent's current tab when the call began.
    pub fn end(&mut self, context: &ToolContext, effect: TabEffect, tab_before: Option<TabId>, named: Option<TabId>) {
        if let Some(at) = self.running.iter().position(|running| *running == effect) {
            self.running.swap_remove(at);
        }
        let now = context.agent.current_tab();
        match effect {
            TabEffect::Opens | TabEffect::Switches if named.is_some() => {
                self.tab = named;
                self.is_ambiguous &= effect == TabEffect::Opens;
            }
            TabEffect::Opens | TabEffect::Switches if now != tab_before => self.tab = now,
            _ => self.tab = self.tab.or(now),
        }
    }
}
