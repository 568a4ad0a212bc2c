use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Result, text::quoted};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::{GroupId, StateError, TabId, WindowId};

use super::listing::{Row, group_line, rows};
use crate::{
    arguments::{Format, Shared, invalid},
    dispatch::{PanelWording, Scope, TabView, Tool, ToolContext},
    response::{Data, Reply},
    tools::counted,
};

/// The space reserved for the note about omitted tabs.
const CURSOR_NOTE_CHARS: usize = 60;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TabsContext {
    /// Only tabs whose title or URL contains this text, ignoring case.
    query: Option<String>,
    /// Only this window's tabs.
    window_id: Option<i64>,
    /// Only this group's tabs.
    group_id: Option<i64>,
    /// Continue from a cursor that an earlier reply gave.
    cursor: Option<i64>,
}

impl TabsContext {
    fn filtered(&self, context: &ToolContext, all: &[TabView]) -> Result<Vec<Row>> {
        let (window, group) = (self.window_id.map(WindowId), self.group_id.map(GroupId));
        if let Some(window) = window.filter(|window| all.iter().all(|tab| tab.window() != *window)) {
            return Err(StateError::WindowNotFound(window).into());
        }
        if let Some(group) = group.filter(|_| all.iter().all(|tab| tab.group() != group)) {
            return Err(StateError::GroupNotFound(group).into());
        }
        let query = self.query.as_deref().map(str::to_lowercase).filter(|query| !query.is_empty());
        let mut rows = rows(context, all);
        rows.retain(|row| {
            window.is_none_or(|window| row.window == window)
                && group.is_none_or(|group| row.group == Some(group))
                && query.as_ref().is_none_or(|query| row.page.contains(query))
        });
        Ok(rows)
    }
}

impl Tool for TabsContext {
    const NAME: &str = "tabs_context";
    const DESCRIPTION: &str =
        "List tabs (id #position title URL) and groups of every browser profile. query matches title or URL.";
    const SETS: &[ToolSet] = &[ToolSet::Tabs, ToolSet::Core];
    const READ_ONLY: bool = true;
    const SHARED: &[Shared] = &[Shared::MaxChars, Shared::OutputFile];
    const SCRIPT_RESULT: Option<&str> = Some(
        "Reply & { tabs: { id: number; title: string | null; url: string | null; state: string; profile: string; \
        window: number; position: number; group: number | null; name: string | null; owner: string | null; \
        agent: string | null }[] }",
    );
    const PANEL_WORDING: PanelWording = &[("", "List your tabs")];

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Hub)
    }

    fn formats(&self) -> &'static [Format] {
        Format::TABLE
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let (all, groups) = tokio::try_join!(context.tabs().list(), context.tabs().groups())?;
        let rows = self.filtered(context, &all)?;
        let mut reply = summary(context, rows.len(), &all);
        if context.wants_fields {
            reply = reply.field("tabs", &rows);
        }
        if context.shared.output_file.is_some() {
            return Ok(reply.data(Data::Json(serde_json::to_value(rows).expect("rows are plain data"))));
        }
        let start = self.cursor.map_or(Some(0), |cursor| rows.iter().position(|row| row.id == TabId(cursor)));
        let start = start.ok_or_else(|| invalid("cursor", "its tab has left the list; start again without it"))?;

        let mut room = context.budget().saturating_sub(reply.chars() + CURSOR_NOTE_CHARS);
        let (mut text, mut previous, mut next) = (String::new(), None::<&Row>, None);
        for (index, row) in rows.iter().enumerate().skip(start) {
            let mut lines = String::new();
            if previous.is_none_or(|previous| previous.window != row.window) {
                lines += &format!("window {} of profile {}\n", row.window, quoted(&row.profile, 60));
            }
            let new_group = row.group.filter(|_| previous.is_none_or(|previous| previous.group != row.group));
            if let Some((id, group)) = new_group.and_then(|id| groups.get_key_value(&id)) {
                lines += &(group_line(*id, group, all.iter().filter(|tab| tab.group() == row.group).count()) + "\n");
            }
            lines += &format!("{row}\n");
            let chars = lines.chars().count();
            if chars > room && previous.is_some() {
                next = Some(format!("{} more tabs: pass cursor {}, or a query", rows.len() - index, row.id));
                break;
            }
            room = room.saturating_sub(chars);
            text += &lines;
            previous = Some(row);
        }
        reply = reply.fenced("tabs", text);
        Ok(next.into_iter().fold(reply, Reply::note))
    }
}

fn summary(context: &ToolContext, listed: usize, all: &[TabView]) -> Reply {
    let is_open = |id: &TabId| all.iter().any(|tab| tab.id() == *id);
    let share = if listed == all.len() { String::new() } else { format!("{listed} of ") };
    let current =
        context.agent.current_tab().filter(is_open).map(|tab| format!("; current: {tab}")).unwrap_or_default();
    let mut reply = Reply::saying(format!("{share}{}{current}", counted(all.len(), "tab")));

    let names = context.agent.names();
    let closed: Vec<_> = names.iter().filter(|(_, named)| !is_open(&named.tab)).map(|(name, _)| name).collect();
    if !closed.is_empty() {
        reply = reply.note(format!("closed, and reopened by tabs_select: {closed:?}"));
    }
    for profile in context.tabs().disconnected_profiles() {
        reply = reply.note(format!("profile {} has disconnected, so its tabs are left out", quoted(&profile, 60)));
    }
    reply
}
