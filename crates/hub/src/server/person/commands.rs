use std::{io, path::Path, sync::Arc};

use tabwright_browser::Failure;
use tabwright_policy::{Access, BadPattern, BadWord, ListedWord, Rule, RuleSet, Site, SitePattern};
use tabwright_protocol::extension::{
    person::{PersonCommand, SiteAccess, SiteRule},
    tabs::{ChromeTabId, GetTab},
};
use tabwright_state::{Profile, Via};
use tabwright_store::{ConfigError, StoreError, UploadError};

use super::Hub;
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
    #[error("The tab could not be given. {0}")]
    Tab(Failure),
}

pub(super) enum Next {
    GoOn,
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
            PersonCommand::ForgetRule { set, site } => {
                let (set, site) = (self.rule_set(&set)?, site.parse::<SitePattern>()?);
                state.edit_settings(|| config.forget_rule(&set, &site))?;
                state.record_person("settings", &site.to_string(), format!("forgot the rule for {set}"));
            }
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
            PersonCommand::GiveTab { agent, tab_id } => self.give_tab(profile, &agent, tab_id).await?,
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

    async fn give_tab(&self, profile: &Arc<Profile>, agent_id: &str, tab_id: ChromeTabId) -> Result<(), Problem> {
        let agent = self.state.agents().into_iter().find(|agent| agent.identity.id == agent_id);
        let tab = profile.browser.request(&GetTab { tab_id }).await.map_err(Problem::Tab)?;
        let tab = self.state.handle_of(profile, tab.ok_or(Problem::Gone("tab"))?);
        self.dispatcher.give_tab(&agent.ok_or(Problem::Gone("agent"))?, &tab).await.map_err(Problem::Tab)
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
