//! Decides when a run's steps are checked, and how thoroughly. `check` gives the verdicts.

use tabwright_browser::Result;

use super::{
    RunError, Runner,
    check::{Check, OutcomeError},
};
use crate::workflow::{
    format::{Action, Expect},
    record::StepRecord,
};

impl Runner<'_> {
    /// Checks the step that has just been added to the trace.
    pub(super) async fn check_step(&mut self, action: &Action) -> Result<()> {
        let index = self.run.trace.len() - 1;
        let StepRecord { watch, observed, only_fills, form_refusal, loaded_a_page, .. } =
            self.run.trace[index].record.clone();
        watch.inspect(|watch| self.checker.step_began(watch));
        if loaded_a_page {
            self.skipped.clear();
        }
        let mut expect = action.expect.as_deref().cloned().unwrap_or_default();
        expect.message = expect.message.map(|words| self.run.inputs.fill_plain(&words));
        let (wrote, has_moved) = observed.as_ref().map_or((false, false), |it| (it.wrote(), it.has_moved()));
        if observed.is_some() && !action.optional {
            self.last_action = Some((index, expect.clone()));
        }
        if self.checks_every_step || action.expect.is_some() {
            if let Some(reason) = form_refusal {
                return Err(OutcomeError::NotSent(reason).into());
            }
            self.check(index, &expect, expect.has_outcome() || (wrote && !only_fills), false).await?;
            if expect.has_outcome() {
                let reply = &mut self.run.trace[index].reply;
                *reply = std::mem::take(reply).note("as recorded");
            }
        }
        if (loaded_a_page || has_moved) && !wrote {
            self.note_standing_messages().await;
        }
        Ok(())
    }

    /// Checks the page on which the run ends, since no later step will notice if it is the wrong one.
    pub(super) async fn check_ending(&mut self) -> Result<()> {
        let last_load = self.run.trace.iter().rposition(|step| step.record.loaded_a_page);
        let last_action = self.last_action.take().filter(|(index, _)| Some(*index) >= last_load);
        if let Some(step) = last_load.map(|index| &self.run.trace[index]).filter(|_| self.checks_every_step)
            && let Some(status @ 400..) = step.record.page_status
            && last_action.as_ref().is_none_or(|(index, expect)| Some(*index) == last_load && !expect.has_outcome())
        {
            self.at = step.at.clone();
            return Err(OutcomeError::ErrorPage(status).into());
        }
        let Some((index, expect)) = last_action.filter(|(_, expect)| !expect.has_outcome()) else { return Ok(()) };
        self.at = self.run.trace[index].at.clone();
        if self.checks_every_step {
            return self.check(index, &expect, true, true).await;
        }
        // The steps are not judged, but a macro that is exported from them needs their outcome.
        let record = &self.run.trace[index].record;
        if let (Some(watch), Some(false)) = (record.watch.clone(), record.observed.as_ref().map(|it| it.wrote()))
            && !record.only_fills
            && let Some((context, _permit)) = self.run.try_enter_tab(self.context).await
        {
            let notices = watch.read_notices(context.page()?).await;
            self.run.trace[index].record.observed.iter_mut().for_each(|observed| observed.notices = notices.clone());
        }
        Ok(())
    }

    async fn check(&mut self, index: usize, expect: &Expect, reads_messages: bool, is_last: bool) -> Result<()> {
        let StepRecord { watch: Some(watch), observed, .. } = self.run.trace[index].record.clone() else {
            return Ok(());
        };
        let check = Check { watch: &watch, expect, reads_messages, awaits_answers: is_last };
        let entered = if reads_messages { self.run.try_enter_tab(self.context).await } else { None };
        let Some((context, _permit)) = entered else {
            return self.checker.check_once(&check, &observed.unwrap_or_default());
        };
        let checking = self.checker.check(context.page()?, &check);
        let now = context.caller.cancel.run_until_cancelled(checking).await.ok_or(RunError::Cancelled)??;
        self.run.trace[index].record.observed = observed.map(|_| now);
        Ok(())
    }

    pub(super) async fn note_standing_messages(&mut self) {
        if self.checks_every_step
            && let Some((context, _permit)) = self.run.try_enter_tab(self.context).await
            && let Ok(page) = context.page()
        {
            self.checker.note_standing_messages(page).await;
        }
    }
}
