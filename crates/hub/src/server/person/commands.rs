//! Executes the commands that the person gives in the extension.

use std::{path::Path, sync::Arc};

use tabwright_policy::{Access, ListedWord, Rule, RuleSet, Site, SitePattern, SiteRules, Verdict};
use tabwright_protocol::extension::{
    macros::MacroOverview,
    person::{PersonCommand, SessionHistory, SiteAccess, SiteRule},
    tabs::{ChromeTabId, GetTab},
};
use tabwright_state::{DecisionSource, Profile, State, TabHandle, control};
use tabwright_store::ConfigFile;

use super::{error::CommandError, history, macros, recording, runs};
use crate::{pairing, server::hub::Hub};

pub(super) enum Outcome {
    Done,
    History(SessionHistory),
    Macro(MacroOverview),
    /// The person must grant this site first.
    Ungranted(Site),
    ShutDown,
}

pub(super) async fn execute(
    hub: &Arc<Hub>,
    profile: &Arc<Profile>,
    command: PersonCommand,
) -> Result<Outcome, CommandError> {
    let (state, config) = (&hub.state, &hub.state.config);
    let record_setting = |site: &str, detail| state.audit.record_person_action("settings", site, detail);
    let find_agent = |id: &str| state.agents.by_id(id).ok_or(CommandError::Gone("agent"));
    let find_recording = || hub.recordings.of(profile).ok_or(CommandError::Gone("recording"));
    match command {
        PersonCommand::Look => {}
        PersonCommand::Decide { decision } => {
            let agreed = recording::agreed_request(state, &decision);
            let decide = || Ok(state.requests.decide(decision, DecisionSource::Extension)?);
            match agreed {
                Some(request) => Box::pin(recording::start_for_agent(hub, request, decide)).await?,
                None => decide()?,
            }
        }
        PersonCommand::SetPause { pause } => state.pause.set(pause),
        PersonCommand::SetRule { set, rule } => {
            let (set, site, rule) = (find_rule_set(config, &set)?, rule.site.parse::<SitePattern>()?, to_rule(&rule));
            state.settings.edit(|| config.set_rule(&set, &site, rule))?;
            record_setting(&site.to_string(), format!("set the rule for {set}: {rule}"));
            state.requests.close_covered();
        }
        PersonCommand::ForgetRule { set, site } => forget_rule(state, &find_rule_set(config, &set)?, &site.parse()?)?,
        PersonCommand::TakeBackRule { set, site } => revoke_rule(state, &find_rule_set(config, &set)?, site.parse()?)?,
        PersonCommand::EndSessionGrant { agent, site } => state.grants.revoke_site(&agent, &Site::from_stored(site)),
        PersonCommand::AllowUploads { folder } => {
            let folder = state.settings.edit(|| config.allow_upload_folder(Path::new(&folder)))?;
            record_setting("", format!("allowed uploads from {}", folder.display()));
        }
        PersonCommand::RevokeUploads { folder } => {
            state.settings.edit(|| config.revoke_upload_folder(Path::new(&folder)))?;
            record_setting("", format!("revoked uploads from {folder}"));
        }
        PersonCommand::SetWordListed { word, is_listed } => {
            let word = ListedWord::try_from(word)?;
            state.settings.edit(|| config.set_word_listed(&word, is_listed))?;
            let change = if is_listed { "listed" } else { "unlisted" };
            record_setting("", format!("{change} the word “{word}”"));
        }
        PersonCommand::GiveTab { agent, tab_id } => {
            let (agent, tab) = (find_agent(&agent)?, find_tab(state, profile, tab_id).await?);
            hub.dispatcher.give_tab(&agent, &tab).await.map_err(CommandError::Tab)?;
        }
        PersonCommand::PointAt { agent, tab_id, token, note } => {
            let (agent, tab) = (find_agent(&agent)?, find_tab(state, profile, tab_id).await?);
            hub.dispatcher.point_at(&agent, &tab, token, note).await.map_err(CommandError::Tab)?;
        }
        PersonCommand::SetAgentStopped { agent, is_stopped } => {
            let agent = find_agent(&agent)?;
            if is_stopped { control::stop_agent(state, &agent).await } else { control::resume_agent(state, &agent) }
        }
        PersonCommand::SetTabTaken { tab_id, .. } if hub.recordings.live_tab(profile) == Some(tab_id) => {
            return Err(CommandError::AlreadyRecording);
        }
        PersonCommand::SetTabTaken { tab_id, is_taken } => {
            let tab = find_tab(state, profile, tab_id).await?;
            if is_taken { control::take_over_tab(state, &tab).await } else { hub.dispatcher.hand_back(&tab) }
        }
        PersonCommand::ReadHistory { query } => {
            let state = state.clone();
            let read = tokio::task::spawn_blocking(move || history::read(&state, &query)).await;
            return Ok(Outcome::History(read.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?));
        }
        PersonCommand::StartRecording { tab_id, grant } => {
            let tab = find_tab(state, profile, tab_id).await?;
            return Ok(Box::pin(recording::start(hub, tab, grant)).await?.map_or(Outcome::Done, Outcome::Ungranted));
        }
        PersonCommand::StopRecording => find_recording()?.stop().await,
        PersonCommand::EditRecording { step, edit } => find_recording()?.edit(step, edit)?,
        PersonCommand::SaveRecording { name, inputs, replace } => {
            let saved = find_recording()?.save(hub, &name, &inputs, replace).await?;
            return macros::read(state, saved).map(Outcome::Macro);
        }
        PersonCommand::DiscardRecording => find_recording()?.discard(hub).await,
        PersonCommand::ReadMacro { saved } => return macros::read(state, saved).map(Outcome::Macro),
        PersonCommand::EditMacro { saved, step, shown, edit } => {
            return macros::edit(state, saved, (step, &shown), edit).map(Outcome::Macro);
        }
        PersonCommand::DeleteMacro { saved } => macros::delete(state, &saved)?,
        PersonCommand::RunMacro { saved, inputs } => runs::start(hub, profile, saved, inputs)?,
        PersonCommand::CancelRun => hub.runs.cancel(profile),
        PersonCommand::ResetSecrets => {
            pairing::reset(&state.home, hub.ports)?;
            record_setting("", "replaced the connection secrets".into());
            return Ok(Outcome::ShutDown);
        }
    }
    Ok(Outcome::Done)
}

fn find_rule_set(config: &ConfigFile, name: &str) -> Result<RuleSet, CommandError> {
    config.current()?.rule_sets().find(|set| set.to_string() == name).ok_or(CommandError::Gone("set of rules"))
}

async fn find_tab(state: &State, profile: &Arc<Profile>, tab_id: ChromeTabId) -> Result<TabHandle, CommandError> {
    let tab = profile.browser.request(&GetTab { tab_id }).await.map_err(CommandError::Tab)?;
    Ok(state.profiles.tab_handle(profile, tab.ok_or(CommandError::Gone("tab"))?))
}

fn forget_rule(state: &State, set: &RuleSet, site: &SitePattern) -> Result<(), CommandError> {
    state.settings.edit(|| state.config.forget_rule(set, site))?;
    state.audit.record_person_action("settings", &site.to_string(), format!("forgot the rule for {set}"));
    Ok(())
}

/// Removes a rule in order to end access to its site. It fails if a wider rule would still allow the site, so that
/// the person is not misled into thinking that access has ended.
fn revoke_rule(state: &State, set: &RuleSet, site: SitePattern) -> Result<(), CommandError> {
    let config = state.config.current()?;
    let rules = config.rules(set).into_iter().flat_map(SiteRules::iter);
    let others: SiteRules =
        rules.filter(|(other, _)| **other != site).map(|(other, rule)| (other.clone(), rule)).collect();
    if let Verdict::Granted(_) = others.decide(&site.example_host(), &config.sensitive) {
        return Err(CommandError::StillGranted(site));
    }
    forget_rule(state, set, &site)
}

fn to_rule(shown: &SiteRule) -> Rule {
    let access = match shown.access {
        SiteAccess::Allow => Access::Allow,
        SiteAccess::ReadOnly => Access::ReadOnly,
        SiteAccess::Deny => Access::Deny,
    };
    // Options that do not apply at this access level are cleared. Otherwise a checkbox that the options page has
    // disabled would come back ticked when the access level changes later.
    let (unattended, reveal_secrets) =
        (shown.unattended && access == Access::Allow, shown.reveal_secrets && access != Access::Deny);
    Rule { access, unattended, reveal_secrets }
}
