//! Optional steps. One whose target is absent is skipped without waiting, and is made up for if the target appears
//! later and gets in another step's way.

use tabwright_browser::{
    Failure, Result, Target,
    dom::locators,
    error::PartialFailure,
    wait::{self, Condition, ElementState},
};
use tabwright_protocol::ErrorCode;
use tabwright_state::Effect;

use super::{ExecutedStep, Runner, cause_of, validate::locator_in};
use crate::{
    dispatch::Scope,
    response::Reply,
    workflow::{
        format::{Action, TARGET_KEYS},
        record::StepRecord,
    },
};

/// Whether a dialog over the page could have caused the failure, and no input was sent, so that it is safe to retry.
fn may_be_obstructed(failure: &Failure) -> bool {
    use ErrorCode::{Covered, Disabled, NotFound, NotVisible};
    matches!(failure.code(), Covered | Disabled | NotFound | NotVisible)
        && !PartialFailure::says_what_was_done(cause_of(failure))
}

impl Runner<'_> {
    pub(super) async fn perform_unless_absent(&mut self, action: &Action) -> Result<()> {
        if action.optional && !self.shows_target(action).await? {
            let (at, reply) = (self.at.clone(), Reply::saying("skipped: it is optional, and its target is not shown"));
            self.skipped.push((at.clone(), action.clone()));
            self.run.trace.push(ExecutedStep {
                at,
                reply,
                record: StepRecord::default(),
                duration: Default::default(),
            });
            return Ok(());
        }
        match self.perform(action).await {
            Err(failure) if may_be_obstructed(&failure) && !self.skipped.is_empty() => {
                if Box::pin(self.perform_skipped()).await? { self.perform(action).await } else { Err(failure) }
            }
            outcome => outcome,
        }
    }

    /// Performs the skipped steps whose targets have appeared, and returns whether there were any.
    async fn perform_skipped(&mut self) -> Result<bool> {
        let (resume_at, mut has_performed) = (self.at.clone(), false);
        for (at, action) in std::mem::take(&mut self.skipped) {
            self.at = at;
            if self.shows_target(&action).await? {
                self.perform(&action).await?;
                has_performed = true;
            }
        }
        self.at = resume_at;
        Ok(has_performed)
    }

    async fn shows_target(&mut self, action: &Action) -> Result<bool> {
        let arguments = self.run.inputs.fill(self.tools, &action.tool, &action.arguments, &self.at.path)?;
        let Some(key) = TARGET_KEYS.into_iter().find(|key| arguments.contains_key(*key)) else { return Ok(true) };
        let (context, _permit) = self.enter_tab(Scope::Page(Effect::Reads)).await?;
        match locator_in(&arguments, key, &self.at.path)? {
            Some(locator) => locators::is_shown(context.page()?, &locator).await,
            None => {
                let target = Target::new(arguments[key].as_str().unwrap_or_default());
                wait::check(context.page()?, &[Condition::Element(target, ElementState::Visible)]).await
            }
        }
    }
}
