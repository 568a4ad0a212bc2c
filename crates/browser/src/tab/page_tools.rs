//! The WebMCP tools that a tab's documents have announced, and their latest answers.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::Tab;
use crate::cdp::{
    Session,
    page::FrameId,
    web_mcp::{Enable, Tool, ToolResponded},
};

const MAX_TOOLS: usize = 200;
const MAX_TOOL_BYTES: usize = 32 << 10;
const MAX_RESPONSES: usize = 8;

#[derive(Default)]
pub(crate) struct PageTools {
    tools: IndexMap<(FrameId, String), Tool>,
    /// Whether a tool was left out for being too large, or one too many.
    pub is_incomplete: bool,
    responses: VecDeque<ToolResponded>,
}

/// Has the session announce its tools. A browser without WebMCP refuses the command.
pub(super) fn watch(tab: &Tab, session: &Session) {
    if session.is_none() {
        tab.state().page_tools = PageTools::default();
    }
    tab.send_and_forget(session, &Enable {});
}

impl PageTools {
    pub fn iter(&self) -> impl Iterator<Item = &Tool> {
        self.tools.values()
    }

    pub(super) fn add(&mut self, tools: Vec<Tool>) {
        for tool in tools {
            let bytes = tool.name.len() + tool.description.len() + tool.input_schema.to_string().len();
            if bytes > MAX_TOOL_BYTES || self.tools.len() == MAX_TOOLS {
                self.is_incomplete = true;
            } else {
                self.tools.insert((tool.frame_id.clone(), tool.name.clone()), tool);
            }
        }
    }

    pub(super) fn remove(&mut self, tools: Vec<Tool>) {
        let is_same = |one: &Tool, other: &Tool| {
            one.frame_id == other.frame_id
                && if one.tool_id.is_some() { one.tool_id == other.tool_id } else { one.name == other.name }
        };
        self.tools.retain(|_, kept| !tools.iter().any(|removed| is_same(removed, kept)));
    }

    /// Chrome does not announce the end of a document's tools.
    pub(super) fn document_ended(&mut self, frame: &FrameId, is_top: bool) {
        self.tools.retain(|(owner, _), _| !is_top && owner != frame);
        self.is_incomplete &= !is_top;
    }

    pub(super) fn responded(&mut self, response: ToolResponded) {
        self.responses.truncate(MAX_RESPONSES - 1);
        self.responses.push_front(response);
    }

    pub fn take_response(&mut self, invocation_id: &str) -> Option<ToolResponded> {
        self.responses.remove(self.responses.iter().position(|response| response.invocation_id == invocation_id)?)
    }
}
