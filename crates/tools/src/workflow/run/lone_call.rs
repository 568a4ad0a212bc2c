//! Judges a call that belongs to no macro and that no model will look at, as a script's are.

use std::sync::LazyLock;

use regex::Regex;
use tabwright_browser::{Fault, Result};
use tabwright_protocol::ErrorCode;
use tabwright_state::Effect;

use super::check::{Check, Checker, OutcomeError};
use crate::{
    dispatch::{Scope, ToolContext},
    workflow::{
        format::Expect,
        outcome::messages::{Entered, is_marked},
        record::StepRecord,
    },
};

static WARNING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\?\s*$|\b(be undone|be reverted|are you sure|irreversible|permanently)\b").expect("it is valid")
});

#[derive(Debug, thiserror::Error)]
enum CallError {
    #[error("The site refused it: {0}. If that is harmless, catch the error.")]
    Refused(String),
    #[error("The extraction broke off, or its rows are in doubt. The error's `rows` has those so far.")]
    Incomplete,
}

impl Fault for CallError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Refused(_) => ErrorCode::UnexpectedOutcome,
            Self::Incomplete => ErrorCode::Incomplete,
        }
    }
}

/// Fails if the site refused the call. `entered` gives the values that were typed lately, which a page may repeat.
pub async fn check_lone_call(
    context: &ToolContext,
    record: StepRecord,
    entered: impl FnOnce() -> Vec<String>,
) -> Result<()> {
    if record.is_incomplete {
        return Err(CallError::Incomplete.into());
    }
    if let Some(reason) = record.form_refusal {
        return Err(OutcomeError::NotSent(reason).into());
    }
    let (Some(watch), Some(mut observed)) = (record.watch, record.observed) else { return Ok(()) };
    // With no request to go by, only a message that the action raised counts, and not a warning that asks to go on.
    if !observed.wrote() {
        let is_new_document = observed.is_new_document;
        observed.notices.retain(|it| it.is_new && !is_new_document && is_marked(it) && !WARNING.is_match(&it.text));
    }
    // Preparing the values takes time, so it is done only if a message might be a refusal.
    let may_be_refused = !Entered::new([]).refusals(&observed.notices).is_empty();
    let entered = Entered::new(if may_be_refused { entered() } else { Vec::new() });
    // Once the page has said that it worked, an error message elsewhere on it is about something else.
    if observed.notices.iter().any(|it| it.is_new && is_marked(it) && entered.tells_of_success(it)) {
        observed.notices.clear();
    }
    let (checker, expect) = (Checker::new(entered, context.secrets.clone()), Expect::default());
    let check = Check { watch: &watch, expect: &expect, reads_messages: false, awaits_answers: true };
    let verdict = match (checker.check_once(&check, &observed), record.tab) {
        (Err(failure), Some(tab)) if failure.code() == ErrorCode::OutcomeUnknown => {
            let waiting = async {
                let tab = context.tabs().get(Some(tab)).await?;
                let (context, _permit) = context.in_tab(tab, &Scope::Tab(Effect::Reads)).await?;
                checker.check(context.page()?, &check).await.map(drop)
            };
            context.caller.cancel.run_until_cancelled(Box::pin(waiting)).await.unwrap_or(Err(failure))
        }
        (verdict, _) => verdict,
    };
    verdict.map_err(|failure| match failure.downcast_ref() {
        Some(OutcomeError::Refused(reason)) => CallError::Refused(reason.clone()).into(),
        _ => failure,
    })
}
