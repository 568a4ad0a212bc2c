//! The snapshot of the hub that the popup, the side panel and the options page show.

use std::{env, path::PathBuf, sync::LazyLock};

use tabwright_policy::{Access, Rule, RuleSet, SitePattern};
use tabwright_protocol::{
    extension::person::{AgentOverview, Overview, RuleSetOverview, SiteAccess, SiteRule},
    status::{Activity, AgentStatus},
};
use tabwright_state::{Agent, Profile, State};
use tabwright_store::{Config, Home};

use super::{macros, wording};
use crate::{ports::Ports, server::hub::Hub};

/// The path is read only once, because the system no longer reports it correctly after an upgrade replaces the file.
static PROGRAM: LazyLock<PathBuf> =
    LazyLock::new(|| env::current_exe().ok().filter(|path| path.exists()).unwrap_or_else(|| "tabwright".into()));

pub(super) fn build(hub: &Hub, profile: &Profile) -> Overview {
    let (state, ports) = (&*hub.state, hub.ports);
    let (config, config_problem) = match state.config.current() {
        Ok(config) => (config, None),
        Err(error) => (Default::default(), Some(error.to_string())),
    };
    let agents = state.agents.all();
    let describe = |status: AgentStatus| {
        Some(describe_agent(state, agents.iter().find(|agent| agent.number == status.number)?, status, profile))
    };
    let taken_tabs = state.takeovers.tabs().into_iter().filter_map(|tab| state.profiles.chrome_tab_id(profile, tab));
    Overview {
        profile: profile.name.clone(),
        agents: state.status().agents.into_iter().filter_map(describe).collect(),
        taken_tabs: taken_tabs.filter(|tab| Some(*tab) != hub.recordings.live_tab(profile)).collect(),
        recording: hub.recordings.of(profile).map(|recording| recording.overview()),
        macros: macros::list(state),
        run: hub.runs.overview(profile),
        rule_sets: config.rule_sets().filter_map(|set| describe_rules(&config, &set)).collect(),
        upload_folders: config.uploads.folders.iter().map(|folder| folder.display().to_string()).collect(),
        listed_words: config.confirm.words.iter().map(ToString::to_string).collect(),
        config_problem,
        program: PROGRAM.display().to_string(),
        environment: environment(&state.home, ports, &config),
    }
}

fn describe_agent(state: &State, agent: &Agent, mut status: AgentStatus, profile: &Profile) -> AgentOverview {
    status.tabs.sort_by_key(|tab| !tab.current);
    let running = state.audit.running_calls(agent).into_iter().rev().map(|call| wording::running_step(&call.entry()));
    let ended = state.audit.recent_entries(agent);
    AgentOverview {
        id: agent.identity.id.clone(),
        name: agent.label(),
        is_active: status.activity == Activity::Active,
        tabs: status.tabs.iter().filter(|tab| tab.profile == profile.name).map(|tab| tab.chrome_id).collect(),
        sites: state.grants.sites(&agent.identity.id).iter().map(ToString::to_string).collect(),
        is_stopped: status.stopped,
        steps: running.chain(ended.iter().map(wording::step)).collect(),
    }
}

/// The environment variables that an agent needs in order to reach this hub, if it does not use the defaults.
fn environment(home: &Home, ports: Ports, config: &Config) -> Vec<(String, String)> {
    let home = (!home.is_default()).then(|| ("TABWRIGHT_HOME".into(), home.path().display().to_string()));
    let default_ports = config.port.map_or_else(Ports::default, |port| Ports::only(port.get()));
    let ports = (ports != default_ports).then(|| ("TABWRIGHT_PORT".into(), ports.to_string()));
    home.into_iter().chain(ports).collect()
}

/// `None` for MCP Center's rule set while it is not in use.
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
