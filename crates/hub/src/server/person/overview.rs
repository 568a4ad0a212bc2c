//! What the popup and the options page show of the hub.

use std::{env, path::PathBuf, sync::LazyLock};

use tabwright_policy::{Access, Rule, RuleSet, SitePattern};
use tabwright_protocol::{
    extension::person::{AgentOverview, Overview, RuleSetOverview, SiteAccess, SiteRule},
    status::{Activity, AgentStatus},
};
use tabwright_state::{Agent, Profile};
use tabwright_store::Config;

use super::{Hub, wording};
use crate::Ports;

/// Read once, since the system forgets a program's path when an upgrade replaces the file.
static PROGRAM: LazyLock<PathBuf> =
    LazyLock::new(|| env::current_exe().ok().filter(|path| path.exists()).unwrap_or_else(|| "tabwright".into()));

impl Hub {
    pub(super) fn overview(&self, profile: &Profile) -> Overview {
        let (config, config_problem) = match self.state.config.current() {
            Ok(config) => (config, None),
            Err(mistake) => (Default::default(), Some(mistake.to_string())),
        };
        let agents = self.state.agents();
        let describe = |status: AgentStatus| {
            Some(self.describe_agent(agents.iter().find(|agent| agent.number == status.number)?, status, profile))
        };
        Overview {
            profile: profile.name.clone(),
            agents: self.state.status().agents.into_iter().filter_map(describe).collect(),
            taken_tabs: self
                .state
                .taken_tabs()
                .into_iter()
                .filter_map(|tab| self.state.chrome_id(profile, tab))
                .collect(),
            rule_sets: config.rule_sets().filter_map(|set| describe_rules(&config, &set)).collect(),
            upload_folders: config.uploads.folders.iter().map(|folder| folder.display().to_string()).collect(),
            listed_words: config.confirm.words.iter().map(ToString::to_string).collect(),
            config_problem,
            program: PROGRAM.display().to_string(),
            environment: self.environment(&config),
        }
    }

    fn describe_agent(&self, agent: &Agent, mut status: AgentStatus, profile: &Profile) -> AgentOverview {
        let id = &agent.identity.id;
        status.tabs.sort_by_key(|tab| !tab.current);
        let running = self.state.running_calls(id).into_iter().rev().map(|call| wording::running_step(&call.entry()));
        let ended = self.state.recent_entries(id);
        AgentOverview {
            id: id.clone(),
            name: agent.label(),
            is_active: status.activity == Activity::Active,
            tabs: status.tabs.iter().filter(|tab| tab.profile == profile.name).map(|tab| tab.chrome_id).collect(),
            sites: self.state.session_grants(id).iter().map(ToString::to_string).collect(),
            is_stopped: status.stopped,
            steps: running.chain(ended.iter().map(wording::step)).collect(),
        }
    }

    fn environment(&self, config: &Config) -> Vec<(String, String)> {
        let home = (!self.home.is_default()).then(|| ("TABWRIGHT_HOME".into(), self.home.path().display().to_string()));
        let usual_ports = config.port.map_or_else(Ports::default, |port| Ports::only(port.get()));
        let ports = (self.ports != usual_ports).then(|| ("TABWRIGHT_PORT".into(), self.ports.to_string()));
        home.into_iter().chain(ports).collect()
    }
}

/// `None` for MCP Center's, unless it is in use.
fn describe_rules(config: &Config, set: &RuleSet) -> Option<RuleSetOverview> {
    let rules = config.rules(set)?;
    let is_unused = *set == RuleSet::McpCenter && rules.is_empty() && config.mcp_center.url.is_none();
    (!is_unused).then(|| RuleSetOverview { name: set.to_string(), rules: rules.iter().map(describe_rule).collect() })
}

fn describe_rule((site, Rule { access, unattended, reveal_secrets }): (&SitePattern, Rule)) -> SiteRule {
    let access = match access {
        Access::Allow => SiteAccess::Allow,
        Access::ReadOnly => SiteAccess::ReadOnly,
        Access::Deny => SiteAccess::Deny,
    };
    SiteRule { site: site.to_string(), access, unattended, reveal_secrets }
}
