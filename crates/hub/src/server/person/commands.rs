use std::{io, path::Path, sync::Arc};

use tabwright_browser::Failure;
use tabwright_policy::{Access, BadPattern, BadWord, ListedWord, Rule, RuleSet, Site, SitePattern, SiteRules, Verdict};
use tabwright_protocol::extension::{
    person::{PersonCommand, SessionHistory, SiteAccess, SiteRule},
    tabs::{ChromeTabId, GetTab},
};
use tabwright_state::{Agent, Profile, TabHandle, Via};
use tabwright_store::{ConfigError, StoreError, UploadError};

use super::{Hub, history};
use crate::pairing;

/// Said to the person.
#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error(transparent)]
    Site(#[from] BadPattern),
    #[error("{0}.")]
    Word(#[from] BadWord),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Folder(#[from] UploadError),
    #[error("The secrets could not be replaced: {0}.")]
    Secrets(#[from] io::Error),
    #[error("That {0} is no longer there.")]
    Gone(&'static str),
    #[error("A wider rule also allows {0}. Take that one back, or deny this site in the settings.")]
    StillGranted(SitePattern),
    #[error("That did not work. {0}")]
    Tab(Failure),
}

pub(super) enum Next {
    GoOn,
    Show(SessionHistory),
    End,
}

impl Hub {
    pub(super) async fn carry_out(&self, profile: &Arc<Profile>, command: PersonCommand) -> Result<Next, Problem> {
        let (state, config) = (&self.state, &self.state.config);
        match command {
            PersonCommand::Look => {}
            PersonCommand::Decide { decision } => state.decide(decision, Via::Extension)?,
            PersonCommand::SetPause { pause } => state.set_pause(pause),
            PersonCommand::SetRule { set, rule } => {
                let (set, site, rule) = (self.rule_set(&set)?, rule.site.parse::<SitePattern>()?, to_rule(&rule));
                state.edit_settings(|| config.set_rule(&set, &site, rule))?;
                state.record_person("settings", &site.to_string(), format!("set the rule for {set}: {rule}"));
                state.end_settled_requests();
            }
            PersonCommand::ForgetRule { set, site } => self.forget_rule(&self.rule_set(&set)?, &site.parse()?)?,
            PersonCommand::TakeBackRule { set, site } => self.take_back_rule(&self.rule_set(&set)?, site.parse()?)?,
            PersonCommand::EndSessionGrant { agent, site } => state.end_session_grant(&agent, &Site::from_stored(site)),
            PersonCommand::AllowUploads { folder } => {
                let folder = state.edit_settings(|| config.allow_upload_folder(Path::new(&folder)))?;
                state.record_person("settings", "", format!("allowed uploads from {}", folder.display()));
            }
            PersonCommand::RevokeUploads { folder } => {
                state.edit_settings(|| config.revoke_upload_folder(Path::new(&folder)))?;
                state.record_person("settings", "", format!("revoked uploads from {folder}"));
            }
            PersonCommand::SetWordListed { word, is_listed } => {
                let word = ListedWord::try_from(word)?;
                state.edit_settings(|| config.set_word_listed(&word, is_listed))?;
                let change = if is_listed { "listed" } else { "unlisted" };
                state.record_person("settings", "", format!("{change} the word “{word}”"));
            }
            PersonCommand::GiveTab { agent, tab_id } => {
                let (agent, tab) = (self.agent(&agent)?, self.tab(profile, tab_id).await?);
                self.dispatcher.give_tab(&agent, &tab).await.map_err(Problem::Tab)?;
            }
            PersonCommand::SetAgentStopped { agent, is_stopped: true } => state.stop_agent(&*self.agent(&agent)?).await,
            PersonCommand::SetAgentStopped { agent, is_stopped: false } => state.resume_agent(&*self.agent(&agent)?),
            PersonCommand::SetTabTaken { tab_id, is_taken } => {
                let tab = self.tab(profile, tab_id).await?;
                if is_taken { state.take_over(&tab).await } else { self.dispatcher.hand_back(&tab) }
            }
            PersonCommand::ReadHistory { query } => {
                let state = state.clone();
                let read = tokio::task::spawn_blocking(move || history::read(&state, &query)).await;
                return Ok(Next::Show(read.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?));
            }
            PersonCommand::ResetSecrets => {
                pairing::reset(&self.home, self.ports)?;
                state.record_person("settings", "", "replaced the connection secrets".into());
                return Ok(Next::End);
            }
        }
        Ok(Next::GoOn)
    }

    fn rule_set(&self, name: &str) -> Result<RuleSet, Problem> {
        self.state
            .config
            .current()?
            .rule_sets()
            .find(|set| set.to_string() == name)
            .ok_or(Problem::Gone("set of rules"))
    }

    fn forget_rule(&self, set: &RuleSet, site: &SitePattern) -> Result<(), Problem> {
        self.state.edit_settings(|| self.state.config.forget_rule(set, site))?;
        self.state.record_person("settings", &site.to_string(), format!("forgot the rule for {set}"));
        Ok(())
    }

    fn take_back_rule(&self, set: &RuleSet, site: SitePattern) -> Result<(), Problem> {
        let config = self.state.config.current()?;
        let rules = config.rules(set).into_iter().flat_map(SiteRules::iter);
        let others: SiteRules =
            rules.filter(|(other, _)| **other != site).map(|(other, rule)| (other.clone(), rule)).collect();
        if let Verdict::Granted(_) = others.decide(&site.example_host(), &config.sensitive) {
            return Err(Problem::StillGranted(site));
        }
        self.forget_rule(set, &site)
    }

    fn agent(&self, id: &str) -> Result<Arc<Agent>, Problem> {
        self.state.agent_by_id(id).ok_or(Problem::Gone("agent"))
    }

    async fn tab(&self, profile: &Arc<Profile>, tab_id: ChromeTabId) -> Result<TabHandle, Problem> {
        let tab = profile.browser.request(&GetTab { tab_id }).await.map_err(Problem::Tab)?;
        Ok(self.state.handle_of(profile, tab.ok_or(Problem::Gone("tab"))?))
    }
}

fn to_rule(shown: &SiteRule) -> Rule {
    let access = match shown.access {
        SiteAccess::Allow => Access::Allow,
        SiteAccess::ReadOnly => Access::ReadOnly,
        SiteAccess::Deny => Access::Deny,
    };
    // A box that the page has greyed out must not come back ticked with a later change of access.
    let (unattended, reveal_secrets) =
        (shown.unattended && access == Access::Allow, shown.reveal_secrets && access != Access::Deny);
    Rule { access, unattended, reveal_secrets }
}
