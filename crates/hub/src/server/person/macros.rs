//! The saved macros as the side panel lists, shows and edits them.

use tabwright_policy::Site;
use tabwright_protocol::extension::macros::{MacroName, MacroOverview, StepEdit};
use tabwright_state::State;
use tabwright_store::SavedKind;
use tabwright_tools::Macro;

use super::error::CommandError;

/// Newest first.
pub(super) fn list(state: &State) -> Vec<MacroName> {
    let saved = state.database.saved_names(SavedKind::Macro, None).unwrap_or_default();
    saved.into_iter().map(|saved| MacroName { site: saved.site.to_string(), name: saved.name }).collect()
}

fn load(state: &State, saved: &MacroName) -> Result<(Site, Macro), CommandError> {
    let site = Site::from_stored(saved.site.clone());
    let workflow = state.database.load(&site, &saved.name)?.ok_or(CommandError::Gone("macro"))?;
    Ok((site, workflow))
}

pub(super) fn read(state: &State, saved: MacroName) -> Result<MacroOverview, CommandError> {
    Ok(load(state, &saved)?.1.overview(saved))
}

/// `shown` is the step as the person saw it. An agent may have saved another macro under the name since.
pub(super) fn edit(
    state: &State,
    saved: MacroName,
    (step, shown): (usize, &str),
    edit: StepEdit,
) -> Result<MacroOverview, CommandError> {
    let (site, mut workflow) = load(state, &saved)?;
    if workflow.overview(saved.clone()).steps.get(step).is_none_or(|step| step.what != shown) {
        return Err(CommandError::Gone("step"));
    }
    workflow.edit_step(step, edit).map_err(CommandError::Macro)?;
    state.database.save(&site, &saved.name, &workflow)?;
    state.audit.record_person_action("decision", site.as_str(), format!("edited the macro “{}”", saved.name));
    Ok(workflow.overview(saved))
}

pub(super) fn delete(state: &State, MacroName { site, name }: &MacroName) -> Result<(), CommandError> {
    state.database.forget_saved(SavedKind::Macro, &Site::from_stored(site.clone()), name)?;
    state.audit.record_person_action("decision", site, format!("deleted the macro “{name}”"));
    Ok(())
}
