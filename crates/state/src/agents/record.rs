//! What is stored about an agent, so that it finds its tabs again after the hub restarts.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::ids::{GroupId, TabId, WindowId};

pub(super) const KEY_PREFIX: &str = "agents/1/";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AgentRecord {
    pub name: String,
    pub current: Option<TabId>,
    /// The agent closed its current tab itself, or has been told that it is closed.
    pub knows_current_is_closed: bool,
    /// The key of the profile that holds the current tab.
    pub profile: Option<String>,
    /// The window that the agent last worked in. Its new tabs open there.
    pub window: Option<WindowId>,
    pub names: IndexMap<String, NamedTab>,
    pub opened: IndexMap<TabId, OpenedTab>,
    /// The title of each of its groups, without the activity.
    pub groups: IndexMap<GroupId, String>,
    /// The person has stopped this agent.
    #[serde(default)]
    pub is_stopped: bool,
    /// When a starting hub first loaded this record. It is cleared when the agent reconnects.
    pub absent_since: Option<Timestamp>,
}

/// The labels that an agent gave a tab when it opened it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tags {
    /// The title for the tab's group. It defaults to the agent's name.
    pub group: Option<String>,
    /// Names a task, so that all of the task's tabs can be closed together.
    pub owner: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenedTab {
    pub tags: Tags,
    /// The tab lost its group when the agent finished. It is grouped again if the agent comes back to it.
    #[serde(rename = "retired")]
    pub is_ungrouped: bool,
}

/// A tab that the agent has named, with all that is needed to reopen it after it was closed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedTab {
    pub tab: TabId,
    pub url: String,
    pub tags: Tags,
    pub(crate) profile: String,
}

impl AgentRecord {
    /// Gives up the agent's groups, so that they can be dissolved. Returns false if it had none.
    pub fn release_groups(&mut self) -> bool {
        self.opened.values_mut().for_each(|opened| opened.is_ungrouped = true);
        !std::mem::take(&mut self.groups).is_empty()
    }
}

pub(super) fn record_key(agent_id: &str) -> String {
    format!("{KEY_PREFIX}{agent_id}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_format_is_stable() {
        let tags = serde_json::json!({"group": "trip", "owner": null});
        let stored = serde_json::json!({
            "name": "ada", "current": 1, "knows_current_is_closed": false, "profile": "p", "window": 2,
            "names": {"mail": {"tab": 1, "url": "https://a.example/", "tags": tags, "profile": "p"}},
            "opened": {"1": {"tags": tags, "retired": true}},
            "groups": {"3": "trip"}, "is_stopped": false, "absent_since": null,
        });
        let record: AgentRecord = serde_json::from_str(&stored.to_string()).unwrap();
        assert_eq!(serde_json::to_value(record).unwrap(), stored);
    }
}
