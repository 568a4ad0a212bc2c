//! Acting on a page: check the input, send it, wait for what it caused, and write the receipt.

mod input_policy;
mod observer;
mod receipt;
mod scripts;

use std::sync::Arc;

use futures_util::future::{join3, try_join};
use input_policy::CallInputPolicy;
use parking_lot::Mutex;
pub use receipt::request_fields;
use receipt::{Receipts, leaves_page_readable};
use serde_json::Value;
use tabwright_browser::{
    Document, Failure, Page, Result,
    dialog::{Dialog, DialogAnswer, DialogKind},
    dom,
    error::PartialFailure,
    input::Input,
    navigation::{self, Destination, Navigation, NavigationResult},
    performance::ActionTimer,
    settle::{self, ActionOptions},
    text::shortened,
};
use tabwright_protocol::ErrorCode;
use tabwright_state::{Agent, Effect, State, TabHandle};

use crate::{
    access::{SiteGate, confirmations},
    response::{FailureWithReceipt, Reply},
    secrets::CallSecrets,
};

pub use observer::CallObserver;
pub use receipt::pointed::{pointed_reply, with_picture};

/// Reads an action's `opid` and `dialog` arguments. `dialog` is `accept`, `dismiss`, or the answer to a prompt.
pub fn action_options(opid: Option<String>, dialog: Option<String>) -> ActionOptions {
    let dialog = dialog.map(|answer| match answer.as_str() {
        "accept" => DialogAnswer::Accept(None),
        "dismiss" => DialogAnswer::Dismiss,
        _ => DialogAnswer::Accept(Some(answer)),
    });
    ActionOptions { opid: opid.map(|opid| shortened(&opid, 60)), dialog, ..ActionOptions::default() }
}

/// What a receipt does when the action changed nothing in the outline.
#[derive(Clone, Copy, PartialEq)]
pub enum IfUnchanged {
    /// The action was meant to have an effect, so watch the page a little longer before saying "nothing changed".
    Watch,
    /// The action was itself a wait, so say "nothing changed" at once.
    Say,
    /// The reply's first line already gives the effect, as for a scroll or a script, so add nothing.
    KeepSilent,
}

/// What one call can do to the page of the tab that it has entered.
#[derive(Clone)]
pub struct Actions {
    policy: CallInputPolicy,
    receipts: Receipts,
    agent: Arc<Agent>,
    /// What a failed action did cause. It is added to the call's error.
    failure_receipt: Arc<Mutex<Reply>>,
}

impl Actions {
    pub fn new(
        state: &Arc<State>,
        agent: &Arc<Agent>,
        gate: &Arc<SiteGate>,
        secrets: &CallSecrets,
        observer: &Arc<dyn CallObserver>,
        (tab, page): (TabHandle, Page),
        budget: usize,
    ) -> Self {
        let policy = CallInputPolicy {
            page: page.clone(),
            tab: tab.clone(),
            gate: gate.clone(),
            secrets: secrets.clone(),
            observer: observer.clone(),
            home: state.home.clone(),
        };
        let (state, secrets, observer) = (state.clone(), secrets.clone(), observer.clone());
        let receipts =
            Receipts { state, agent: agent.clone(), tab, page, secrets, observer, budget, wants_fields: false };
        Self { policy, receipts, agent: agent.clone(), failure_receipt: Arc::default() }
    }

    /// Whether receipts also give their facts as data.
    pub fn with_fields(mut self, wants_fields: bool) -> Self {
        self.receipts.wants_fields = wants_fields;
        self
    }

    pub fn page(&self) -> &Page {
        &self.policy.page
    }

    pub fn tab(&self) -> &TabHandle {
        &self.policy.tab
    }

    /// The mouse and keyboard. All that they send passes the call's input policy.
    pub fn input(&self) -> Input<'_> {
        Input::new(self.page(), &self.policy)
    }

    /// Like `run`, for an action that needs no first look at a target, such as a script or a dialog's answer.
    pub fn run_simple(
        &self,
        if_unchanged: IfUnchanged,
        act: impl Future<Output = Result<Reply>>,
    ) -> impl Future<Output = Result<Reply>> {
        let options = ActionOptions { is_without_input: true, ..ActionOptions::default() };
        Box::pin(self.run(options, if_unchanged, async { Ok(()) }, |()| act))
    }

    /// Runs `act`, waits for what it caused, and adds the receipt to its reply, whose first line says what was done.
    ///
    /// `first_look` examines the target, and `act` is given its result. It is a separate argument so that it can
    /// share one round trip with the preparations.
    pub async fn run<Found, Act: Future<Output = Result<Reply>>>(
        &self,
        options: ActionOptions,
        if_unchanged: IfUnchanged,
        first_look: impl Future<Output = Result<Found>>,
        act: impl FnOnce(Found) -> Act,
    ) -> Result<Reply> {
        let (page, receipts) = (self.page(), &self.receipts);
        let mut timer = ActionTimer::start(page, options.opid.as_deref()).await;
        let clipboard = self.agent.clipboard.lock().clone();
        let preparing =
            try_join(receipts.take_baseline(), settle::begin_action(page, ActionOptions { clipboard, ..options }));
        // The baseline goes first, because reading it may move the target's ref to another element.
        let (prepared, (), found) = join3(preparing, self.policy.observer.examine_targets(page), first_look).await;
        let (earlier_changes, action) = prepared?;
        timer.begin(action.op());
        let earlier = receipts.before_action(earlier_changes).await?;
        let outcome = async {
            let found = found?;
            action.follow_new_frames().await;
            self.policy.gate.mark_acted();
            act(found).await
        };
        let mut reply = match outcome.await {
            Ok(reply) => reply.report(),
            Err(cause) => {
                // Input that was sent before the failure may have had effects, which the agent must be told. So may a
                // value that the page saw and refused, though a select is set without any input.
                let delivered = page.sent_input_summary();
                let may_have_effects = delivered.is_some() || cause.code() == ErrorCode::ValueRejected;
                let receipt = match may_have_effects && leaves_page_readable(&cause) {
                    true => Box::pin(receipts.after_action(&action, IfUnchanged::KeepSilent, earlier.chars())).await,
                    false => Reply::default(),
                };
                *self.failure_receipt.lock() = receipt.then(earlier);
                let mentions_input =
                    PartialFailure::says_what_was_done(&cause) || cause.code() == ErrorCode::OutcomeUnknown;
                return Err(PartialFailure::after(delivered.filter(|_| !mentions_input), cause));
            }
        };
        if let (Some(op), Some(headline)) = (action.op(), reply.parts.first_mut()) {
            headline.text_mut().push_str(&format!(" · {op}"));
        }
        let receipt = receipts.after_action(&action, if_unchanged, reply.chars() + earlier.chars()).await;
        self.policy.observer.after_action(page).await;
        Ok(reply.then(receipt).then(earlier))
    }

    /// Navigates, and outlines the page that the tab arrives at.
    ///
    /// Leaving a site needs no right to act on it. Reloading does, since it can submit a form again, and so does
    /// `force`, which answers dialogs and discards unsaved work.
    pub async fn navigate(&self, mut navigation: Navigation) -> Result<Reply> {
        let CallInputPolicy { page, tab, gate, secrets, .. } = &self.policy;
        let current = navigation::current(page).map_or(tab.info.url.clone(), |arrival| arrival.document.site.into());
        if navigation.to == Destination::Reload {
            gate.require_grant(&current, Effect::Acts).await?;
        }
        // An agent that asks for the same page again wants to see all of it.
        let is_same_page = matches!(&navigation.to, Destination::Url(url) if url.as_str() == current);
        let folds_repeats = !is_same_page && navigation.to != Destination::Reload;
        let force_refusal = gate.check_may_act(&current).err().filter(|_| navigation.force);
        navigation.force &= force_refusal.is_none();
        gate.mark_acted();
        // Errors that are waiting to be reported are those of the page that is being left.
        let errors = self.receipts.console_errors().await;
        let earlier = if errors.is_empty() { errors } else { Reply::saying("before this action:").then(errors) };
        *self.failure_receipt.lock() = earlier;
        let settled =
            navigation::navigate(page, navigation).await.map_err(|failure| match (failure.code(), force_refusal) {
                (ErrorCode::UnsavedChanges | ErrorCode::DialogOpen | ErrorCode::PageUnresponsive, Some(refusal)) => {
                    refusal.into()
                }
                _ => failure,
            })?;
        navigation::take_change(page);
        // The page is outlined even if the document is the same one, as after a jump to a fragment.
        let result = navigation::current(page).map(|arrival| NavigationResult { is_new_document: true, ..arrival });
        let earlier = std::mem::take(&mut *self.failure_receipt.lock());
        let reply = self.receipts.full(result, &settled, earlier.chars(), folds_repeats).await.then(earlier);
        secrets.scan(page, tab.id).run().await;
        Ok(reply)
    }

    /// Call before the agent accepts a dialog. It waits for the person if the dialog is about something costly.
    pub async fn confirm_dialog(&self, dialog: &Dialog) -> Result<()> {
        let CallInputPolicy { gate, secrets, .. } = &self.policy;
        let Some(site) = dialog.site.as_ref().filter(|_| dialog.kind != DialogKind::BeforeUnload) else {
            return Ok(());
        };
        let confirmation = confirmations::for_dialog(gate, site, &dialog.message, secrets.strict_masker());
        if confirmation.is_some() {
            gate.check_may_act(site.as_str())?;
        }
        self.policy.confirm(site, confirmation).await
    }

    /// The checks of `run_script`, for an agent's code that reaches the page in another way.
    pub async fn check_script(&self, document: &Document, script: &str) -> Result<()> {
        scripts::check_before(&self.policy, document, script).await
    }

    /// Runs an agent's script as an action. `describe` turns the script's result into the reply.
    pub async fn run_script<Described: Future<Output = Result<Reply>>>(
        &self,
        document: &Document,
        script: &str,
        describe: impl FnOnce(Result<Option<Value>>) -> Described,
    ) -> Result<Reply> {
        scripts::check_before(&self.policy, document, script).await?;
        let evaluate = async {
            let result = dom::evaluate(self.page(), document, script).await;
            // The script may have added such a frame itself.
            scripts::check_reachable_frames(&self.policy, document)?;
            describe(result).await
        };
        self.run_simple(IfUnchanged::KeepSilent, evaluate).await
    }

    /// Adds what happened in the tab while the call was waiting.
    pub async fn with_changes(&self, reply: Reply) -> Reply {
        let receipt = self.receipts.after_wait(reply.chars()).await;
        reply.then(receipt)
    }

    /// Adds the tab's events that no reply has reported yet.
    pub async fn with_events(&self, reply: Reply) -> Reply {
        reply.then(self.receipts.events().await)
    }

    /// Collects what has happened in the tab that no reply has reported, for `with_failure_receipt`.
    pub async fn collect_unreported(&self, failure: &Failure, with_changes: bool) {
        let unreported = self.receipts.after_failure(with_changes && leaves_page_readable(failure)).await;
        if !unreported.is_empty() {
            let receipt = &mut *self.failure_receipt.lock();
            *receipt = std::mem::take(receipt).note("meanwhile:").then(unreported);
        }
    }

    /// Keeps the receipt of an action that turned out to have failed, since no later reply would repeat it.
    pub fn keep_for_failure(&self, receipt: Reply) {
        *self.failure_receipt.lock() = receipt;
    }

    pub fn with_failure_receipt(&self, cause: Failure) -> Failure {
        match std::mem::take(&mut self.failure_receipt.lock().parts) {
            receipt if receipt.is_empty() => cause,
            receipt => FailureWithReceipt { cause, receipt }.into(),
        }
    }
}
