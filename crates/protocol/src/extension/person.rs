//! What the person is shown in the extension, and what they tell the hub from there.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Extension, tabs::ChromeTabId};
use crate::{
    calls::calls,
    question::{Choice, Decision},
};

calls!(PersonCalls for Extension {
    ShowRequests => (),
    Notify => (),
    AnswerPerson => (),
});

/// All that the badge and the notifications depend on. Sent on connecting and after each change.
#[derive(Debug, Serialize, TS)]
pub struct ShowRequests {
    pub pause: Pause,
    pub requests: Vec<PendingRequest>,
}

/// Says that the settings were loosened from outside the extension.
#[derive(Debug, Serialize, TS)]
pub struct Notify {
    pub changes: Vec<String>,
}

/// Answers the `PersonCommand` with that ticket.
#[derive(Debug, Serialize, TS)]
pub struct AnswerPerson {
    pub ticket: u64,
    pub problem: Option<String>,
    pub overview: Overview,
    /// Only for `ReadHistory`.
    pub history: Option<SessionHistory>,
}

/// The switch that stops every agent. The hub and each extension store it, and the latest change wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Pause {
    /// `None` while agents may work.
    pub cause: Option<PauseCause>,
    /// Milliseconds since 1970.
    pub changed_at: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PauseCause {
    Switch,
    DebuggerBar,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PendingRequest {
    pub id: String,
    /// Who wants what, such as `Claude wants to use example.com`.
    pub title: String,
    pub detail: String,
    pub choices: Vec<OfferedChoice>,
    /// The answer, other than declining, that a notification may offer.
    pub quick_choice: Option<OfferedChoice>,
    /// Nobody waits for the answer, but it can still make a rule.
    pub agent_has_left: bool,
    /// The tab in question, if it is in this profile.
    pub tab: Option<ChromeTabId>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct OfferedChoice {
    pub choice: Choice,
    pub label: &'static str,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// This profile's name, as agents see it.
    pub profile: String,
    pub agents: Vec<AgentOverview>,
    /// The tabs of this profile that the person has taken over.
    pub taken_tabs: Vec<ChromeTabId>,
    pub rule_sets: Vec<RuleSetOverview>,
    pub upload_folders: Vec<String>,
    /// The words that the person wants to be asked about.
    pub listed_words: Vec<String>,
    /// The mistake in `config.toml` that keeps every site closed.
    pub config_problem: Option<String>,
    /// The program that an MCP client starts.
    pub program: String,
    /// What that program's environment must hold to find this hub.
    pub environment: Vec<(String, String)>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentOverview {
    pub id: String,
    pub name: String,
    pub is_active: bool,
    /// Its tabs in this profile, the current one first.
    pub tabs: Vec<ChromeTabId>,
    /// The sites allowed for its session.
    pub sites: Vec<String>,
    /// The person has stopped this agent alone.
    pub is_stopped: bool,
    /// Its latest steps, newest first.
    pub steps: Vec<Step>,
}

/// A call or a decision, in the person's words.
#[derive(Debug, Serialize, TS)]
pub struct Step {
    /// Milliseconds since 1970.
    pub at: i64,
    pub what: String,
    pub site: String,
    pub state: StepState,
    /// Empty for a decision.
    pub outcome: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StepState {
    Running,
    Done,
    /// A guard or the person stopped it.
    Refused,
    Failed,
    Decision,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct HistoryQuery {
    /// Part of a host's name. If empty, all sessions that have ended.
    pub site: String,
    pub limit: usize,
    /// The session whose steps are wanted.
    pub open: Option<i64>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionHistory {
    /// The latest to end first.
    pub sessions: Vec<PastSession>,
    pub has_more: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PastSession {
    pub id: i64,
    pub agent: String,
    /// Milliseconds since 1970.
    pub began: i64,
    pub calls: u32,
    pub failures: u32,
    pub sites: Vec<String>,
    /// If it is the open one: its latest steps on the sites searched for, newest first.
    pub steps: Vec<Step>,
    /// How many earlier steps are left out.
    pub steps_left_out: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct RuleSetOverview {
    /// Whom the rules are for: `agents`, `MCP Center` or `extension ID`.
    pub name: String,
    pub rules: Vec<SiteRule>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SiteRule {
    pub site: String,
    pub access: SiteAccess,
    pub unattended: bool,
    pub reveal_secrets: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SiteAccess {
    Allow,
    ReadOnly,
    Deny,
}

/// The extension takes these only from its own pages and notifications.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PersonCommand {
    /// Changes nothing; the answer holds the overview.
    Look,
    Decide {
        decision: Decision,
    },
    SetPause {
        pause: Pause,
    },
    SetRule {
        set: String,
        rule: SiteRule,
    },
    ForgetRule {
        set: String,
        site: String,
    },
    /// Like `ForgetRule`, but refused if a wider rule would still grant the site.
    TakeBackRule {
        set: String,
        site: String,
    },
    EndSessionGrant {
        agent: String,
        site: String,
    },
    AllowUploads {
        folder: String,
    },
    RevokeUploads {
        folder: String,
    },
    SetWordListed {
        word: String,
        is_listed: bool,
    },
    GiveTab {
        agent: String,
        tab_id: ChromeTabId,
    },
    SetAgentStopped {
        agent: String,
        is_stopped: bool,
    },
    /// Closes a tab to every agent, or hands it back.
    SetTabTaken {
        tab_id: ChromeTabId,
        is_taken: bool,
    },
    ReadHistory {
        query: HistoryQuery,
    },
    /// Replaces every secret, and ends the hub so that nothing stays connected under an old one.
    ResetSecrets,
}
