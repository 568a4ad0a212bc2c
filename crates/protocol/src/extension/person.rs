//! The data behind the popup, the side panel and the options page, and the commands that they send to the hub.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Extension,
    macros::{MacroName, MacroOverview, RecordingGrant, RecordingOverview, RunOverview, ShowRecording, StepEdit},
    tabs::ChromeTabId,
};
use crate::{
    calls::calls,
    question::{Choice, Decision},
};

calls!(PersonCalls for Extension {
    ShowRequests => (),
    Notify => (),
    AnswerPerson => (),
    ShowRecording => (),
});

/// Everything that the badge and the notifications depend on. Sent on connecting and after each change.
#[derive(Debug, Serialize, TS)]
pub struct ShowRequests {
    pub pause: Pause,
    pub requests: Vec<PendingRequest>,
}

/// Shows a notification that the settings were loosened from outside the extension.
#[derive(Debug, Serialize, TS)]
pub struct Notify {
    pub changes: Vec<String>,
}

/// Answers the `PersonCommand` with that ticket.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AnswerPerson {
    pub ticket: u64,
    pub problem: Option<String>,
    pub overview: Overview,
    /// Set only in the answer to `ReadHistory`.
    pub history: Option<SessionHistory>,
    /// The macro that the command read, saved or edited.
    pub opened_macro: Option<MacroOverview>,
    /// The site that the person must grant before `StartRecording` can succeed.
    pub ungranted_site: Option<String>,
}

/// Whether all agents are paused. The hub and each extension store this, and the latest change wins.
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
    /// The agent has disconnected, but the person's answer can still create a rule.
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
    pub recording: Option<RecordingOverview>,
    /// Newest first.
    pub macros: Vec<MacroName>,
    pub run: Option<RunOverview>,
    pub rule_sets: Vec<RuleSetOverview>,
    pub upload_folders: Vec<String>,
    /// The words that the person wants to be asked about.
    pub listed_words: Vec<String>,
    /// An error in `config.toml`. No site is allowed until it is fixed.
    pub config_problem: Option<String>,
    /// The program that an MCP client starts.
    pub program: String,
    /// The environment variables that the program needs to find this hub.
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
    /// The person has stopped this agent, as opposed to pausing all agents.
    pub is_stopped: bool,
    /// Its latest steps, newest first.
    pub steps: Vec<Step>,
}

/// A tool call or a decision of the person's, described in plain words.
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
    /// Part of a host name. If it is empty, every session that has ended matches.
    pub site: String,
    pub limit: usize,
    /// The session that the person has expanded. Only its steps are returned.
    pub open: Option<i64>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionHistory {
    /// The session that ended last comes first.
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
    /// The latest steps on the matching sites, newest first. Empty unless this is the session in `HistoryQuery::open`.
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

/// The extension accepts these only from its own pages and notifications.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PersonCommand {
    /// Changes nothing. It is sent to get the overview that every answer includes.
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
    /// Sends the agent the element that the context menu marked with `token`.
    PointAt {
        agent: String,
        tab_id: ChromeTabId,
        token: String,
        note: String,
    },
    SetAgentStopped {
        agent: String,
        is_stopped: bool,
    },
    /// Takes a tab away from all agents, or hands it back.
    SetTabTaken {
        tab_id: ChromeTabId,
        is_taken: bool,
    },
    ReadHistory {
        query: HistoryQuery,
    },
    /// For a tab that is being recorded already, this only applies the grant.
    StartRecording {
        tab_id: ChromeTabId,
        grant: Option<RecordingGrant>,
    },
    StopRecording,
    EditRecording {
        step: usize,
        edit: StepEdit,
    },
    SaveRecording {
        name: String,
        /// The key and the name of each offered input. With an empty name, the recorded value stays fixed.
        inputs: Vec<(String, String)>,
        /// Whether the site's macro of that name may be replaced.
        replace: bool,
    },
    DiscardRecording,
    ReadMacro {
        saved: MacroName,
    },
    EditMacro {
        saved: MacroName,
        step: usize,
        /// The step's text as the person saw it.
        shown: String,
        edit: StepEdit,
    },
    DeleteMacro {
        saved: MacroName,
    },
    RunMacro {
        saved: MacroName,
        inputs: Vec<(String, String)>,
    },
    CancelRun,
    /// Replaces every secret, and ends the hub so that nothing stays connected under an old one.
    ResetSecrets,
}
