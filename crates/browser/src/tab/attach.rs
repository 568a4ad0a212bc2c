//! Attaches and detaches the debugger, and keeps a hidden tab at full speed only while an agent is using it.

use std::{sync::Arc, time::Duration};

use tabwright_protocol::{
    extension::debugger::{Attach, Detach, ReadDiscardedTabSize, RemoveForeignFrames, RestoreDiscardedTab},
    page::settle::StopWatching,
};
use tokio::time::Instant;

use super::{
    Tab,
    commands::COMMAND_TIMEOUT,
    dialogs, emulation, input, interception, page_tools, rate_limit,
    recording::{Ownership, USER_ACTIVATION_DURATION},
    tracker,
};
use crate::{
    cdp::{Event, Session, emulation::SetFocusEmulationEnabled, network, page, performance, runtime, target},
    error::{BrowserError, Result},
};

/// How long an unused tab is kept at full speed, at which an animating page costs a third of a core.
const SUSPEND_DELAY: Duration = Duration::from_secs(30);
/// How long file pickers stay intercepted after a call. Calls often come in quick succession, and this saves switching
/// it off and on between them.
const FILE_CHOOSER_RELEASE_DELAY: Duration = Duration::from_millis(100);

/// Why the debugger is not attached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DetachCause {
    Detached,
    CancelledByPerson,
    Crashed,
    Closed,
    Disconnected,
}

pub(crate) struct Attachment {
    pub detach_cause: Option<DetachCause>,
    /// The last attempt to reattach failed because Chrome does not let extensions access the page.
    pub is_restricted: bool,
    /// How often the debugger has been attached.
    pub count: u32,
    awake: bool,
    /// How many `UsageGuard`s exist.
    users: usize,
    /// How many have ever been created, so that an idle timer can tell that the tab was used again.
    uses: u64,
}

impl Default for Attachment {
    fn default() -> Self {
        Self {
            detach_cause: Some(DetachCause::Detached),
            is_restricted: false,
            count: 0,
            awake: false,
            users: 0,
            uses: 0,
        }
    }
}

impl Attachment {
    pub fn is_in_use(&self) -> bool {
        self.users > 0
    }

    pub fn error(&self) -> Option<BrowserError> {
        self.detach_cause.map(|detach_cause| match detach_cause {
            DetachCause::Detached if self.is_restricted => BrowserError::Unattachable,
            DetachCause::Detached => BrowserError::Detached,
            DetachCause::CancelledByPerson => BrowserError::CancelledByPerson,
            DetachCause::Crashed => BrowserError::Crashed,
            DetachCause::Closed => BrowserError::TabClosed,
            DetachCause::Disconnected => BrowserError::Disconnected,
        })
    }
}

/// Marks a tab as in use. Dropping the last guard starts the timers that suspend or release the tab.
pub(crate) struct UsageGuard(pub Arc<Tab>);

impl UsageGuard {
    pub fn new(tab: Arc<Tab>) -> Self {
        tab.update(|state| {
            state.attachment.users += 1;
            state.attachment.uses += 1;
        });
        Self(tab)
    }
}

impl Drop for UsageGuard {
    fn drop(&mut self) {
        let last_use = self.0.update(|state| {
            state.attachment.users -= 1;
            (state.attachment.users == 0).then_some(state.attachment.uses)
        });
        let (Some(last_use), Ok(runtime)) = (last_use, tokio::runtime::Handle::try_current()) else { return };
        self.0.release_handles();
        runtime.spawn(wind_down(self.0.clone(), last_use));
    }
}

/// Returns an unused tab to its ordinary state in steps. It stops if the tab is used again or the debugger detaches.
async fn wind_down(tab: Arc<Tab>, last_use: u64) {
    let is_idle_for = async |delay| {
        let interrupted = tab.wait_until(|state| {
            (state.attachment.uses != last_use || state.attachment.detach_cause.is_some()).then_some(())
        });
        tokio::time::timeout(delay, interrupted).await.is_err()
    };
    if !is_idle_for(FILE_CHOOSER_RELEASE_DELAY).await {
        return;
    }
    input::stop_intercepting_file_choosers(&tab);
    if !is_idle_for(USER_ACTIVATION_DURATION).await {
        return;
    }
    if !tab.shows_permitted_site() {
        tab.release_to_user();
    } else if is_idle_for(SUSPEND_DELAY - USER_ACTIVATION_DURATION).await {
        tab.suspend();
        if tab.state().recording.ownership == Ownership::Borrowed {
            tab.release_to_user();
        }
    }
}

impl Tab {
    pub fn is_attached(&self) -> bool {
        self.state().attachment.detach_cause.is_none()
    }

    pub(crate) fn is_attached_at(&self, url: &str) -> bool {
        self.is_attached() && self.state().frames.top_document().is_some_and(|top| top.url == url)
    }

    /// Attaches if need be, and makes the tab behave as if it were shown and focused.
    pub(crate) async fn wake(self: &Arc<Self>) -> Result<()> {
        let _lock = self.attach_lock.lock().await;
        self.wake_while_locked().await
    }

    async fn wake_while_locked(self: &Arc<Self>) -> Result<()> {
        // Another extension may react to the page's new focus by adding a frame, which makes Chrome detach the debugger
        // again.
        const MAX_ATTEMPTS: u32 = 4;
        for _ in 1..MAX_ATTEMPTS {
            match self.wake_once().await {
                Err(failure)
                    if matches!(failure.browser(), Some(BrowserError::Detached | BrowserError::ForeignFrame)) => {}
                outcome => return outcome,
            }
        }
        self.wake_once().await
    }

    /// Returns once nobody is attaching or detaching.
    pub(crate) async fn wait_for_attach_lock(&self) {
        drop(self.attach_lock.lock().await);
    }

    async fn wake_once(self: &Arc<Self>) -> Result<()> {
        let detach_cause = self.state().attachment.detach_cause;
        if matches!(detach_cause, Some(DetachCause::Detached | DetachCause::CancelledByPerson)) {
            Box::pin(self.attach()).await?;
        }
        if let Some(error) = self.state().attachment.error() {
            return Err(error.into());
        }
        rate_limit::unmute(self).await;
        if !std::mem::replace(&mut self.state().attachment.awake, true) {
            self.send_and_forget(&None, &SetFocusEmulationEnabled { enabled: true });
            // Without a screencast a hidden tab draws one frame a second, and input waits for frames.
            self.send_and_forget(
                &None,
                &page::StartScreencast {
                    format: "jpeg",
                    quality: 1,
                    max_width: 16,
                    max_height: 16,
                    every_nth_frame: 100_000,
                },
            );
        }
        // Chrome may keep a new session but refuse its commands, for a while or for good. Only an awaited command
        // shows that. Its reply comes after the frames that the session asked for, unless that request was refused.
        if !self.state().frames.is_known() {
            let probe = Box::pin(self.send(&None, &page::GetFrameTree {}, COMMAND_TIMEOUT));
            tokio::select! {
                biased;
                () = self.wait_until(|state| state.frames.is_known().then_some(())) => {}
                answer = probe => match answer {
                    // The event about a detach can arrive before the reply about the attach, and is then lost.
                    Err(failure) if matches!(failure.browser(), Some(BrowserError::Detached)) && self.is_attached() => {}
                    answer => drop(answer?),
                },
            }
        }
        if !self.state().frames.is_known() {
            self.mark_detached(DetachCause::Detached);
            return Err(BrowserError::Detached.into());
        }
        Ok(())
    }

    async fn attach(self: &Arc<Self>) -> Result<()> {
        let tab_id = self.id;
        self.call_extension(&RestoreDiscardedTab { tab_id }).await?;
        let attach = Attach { tab_id, events: Event::METHODS.to_vec() };
        match self.call_extension(&attach).await {
            Err(failure) if matches!(failure.browser(), Some(BrowserError::ForeignFrame)) => {
                self.call_extension(&RemoveForeignFrames { tab_id }).await.map_err(|_| failure)?;
                self.call_extension(&attach).await?;
            }
            attached => attached?,
        }
        self.update(|state| {
            (state.attachment.detach_cause, state.attachment.is_restricted) = (None, false);
            state.attachment.count += 1;
            // A session whose commands were refused goes on sending events, and nothing will end what they began.
            state.frames.reset_after_detach(true);
            state.network.abandon(|_| true);
            state.network.start_recording();
            state.console.start_recording(state.recording.ownership == Ownership::Given);
        });
        self.start_session(&None);
        emulation::restore(self, self.call_extension(&ReadDiscardedTabSize { tab_id }).await?);
        Ok(())
    }

    /// Enables the DevTools domains that we use, in the tab's own session or a cross-site frame's.
    fn start_session(self: &Arc<Self>, session: &Session) {
        self.send_and_forget(session, &page::Enable {});
        // The tracker's binding is defined only where the runtime is enabled.
        self.send_and_forget(session, &runtime::Enable {});
        // A navigation starts as soon as the frames are known, so install the tracker and start the logs first. Otherwise
        // the next document may miss the tracker, and the log its first requests.
        tracker::install(self, session);
        self.record_logs(session);
        self.read_frames(session);
        self.send_and_forget(session, &page::SetLifecycleEventsEnabled { enabled: true });
        self.send_and_forget(session, &performance::Enable {});
        page_tools::watch(self, session);
        self.attach_to_children(session);
    }

    /// Chrome pauses each new frame, worker and worklet until it is told to run, even one that the filter excludes,
    /// which would then stay paused. So the filter excludes only targets that several tabs share, which Chrome does not
    /// pause.
    fn attach_to_children(&self, session: &Session) {
        let excluded = ["service_worker", "shared_worker", "browser", "tab"].map(Some);
        let filter =
            excluded.into_iter().chain([None]).map(|r#type| target::Filter { r#type, exclude: r#type.is_some() });
        self.send_and_forget(
            session,
            &target::SetAutoAttach {
                auto_attach: true,
                wait_for_debugger_on_start: true,
                flatten: true,
                filter: filter.collect(),
            },
        );
    }

    pub(super) fn child_attached(self: &Arc<Self>, parent: &Session, child: target::AttachedToTarget) {
        let session = &Some(child.session_id);
        match child.target_info.r#type.as_str() {
            "iframe" => self.start_session(session),
            "worker" => {
                self.state().frames.worker_started(parent, session, &child.target_info.url);
                self.send_and_forget(session, &runtime::Enable {});
                self.record_logs(session);
                self.attach_to_children(session);
            }
            _ => {}
        }
        self.send_and_forget(session, &runtime::RunIfWaitingForDebugger {});
    }

    pub(super) fn record_logs(self: &Arc<Self>, session: &Session) {
        self.send_and_forget(session, &runtime::EnableLog {});
        self.send_and_forget(
            session,
            &network::Enable {
                max_total_buffer_size: 64 << 20,
                max_resource_buffer_size: 32 << 20,
                max_post_data_size: 64 << 10,
            },
        );
        // Enabling the network domain starts it without any of our settings.
        interception::restore(self, session);
        emulation::restore_in(self, session);
    }

    pub(super) fn read_frames(self: &Arc<Self>, session: &Session) {
        let owner = session.clone();
        self.send_and_apply(session, &page::GetFrameTree {}, move |state, reply| {
            state.frames.add_tree(&owner, reply.frame_tree)
        });
    }

    /// Lets Chrome throttle the tab like any other hidden one. Its logs are still recorded.
    fn suspend(self: &Arc<Self>) {
        if std::mem::take(&mut self.state().attachment.awake) {
            self.notify_scripts(&StopWatching {});
            self.send_and_forget(&None, &page::StopScreencast {});
            self.send_and_forget(&None, &SetFocusEmulationEnabled { enabled: false });
        }
    }

    /// Frames that keep loading cost much less in a hidden page. Suspending takes the page's focus, which would close a
    /// menu that an action has opened, so it is done early only if the agent has not acted in the page.
    pub(super) fn suspend_if_churning(self: &Arc<Self>) {
        let should_suspend = {
            let (state, now) = (self.state(), Instant::now());
            let is_untouched =
                state.causes.action.as_ref().is_none_or(|it| it.id.is_none() || it.top_committed.is_some());
            let is_idle = !state.attachment.is_in_use() && !state.causes.is_recent(now);
            is_untouched && is_idle && state.frame_churn.is_churning(now)
        };
        if should_suspend {
            self.suspend();
        }
    }

    fn shows_permitted_site(&self) -> bool {
        let state = self.state();
        state.frames.top_document().is_none_or(|top| state.recording.permits(Some(&top.site)))
    }

    /// Stops recording immediately, and detaches the debugger until an agent's next call, which restores any emulation.
    /// Does nothing while a dialog is unanswered, because an agent needs the debugger to answer it.
    pub(super) fn release_to_user(self: &Arc<Self>) {
        let uses = {
            let state = &mut *self.state();
            if state.dialogs.unanswered().is_some() {
                return;
            }
            state.recording.end();
            state.attachment.uses
        };
        let tab = self.clone();
        tokio::spawn(async move {
            let _lock = tab.attach_lock.lock().await;
            if tab.state().attachment.uses == uses {
                tab.detach_debugger().await;
            }
        });
    }

    /// Leaves the tab as the agent found it, with no debugger, no emulation and no dialog that the agent caused.
    pub async fn detach(self: &Arc<Self>) {
        let _lock = self.attach_lock.lock().await;
        self.state().downloads.owner = None;
        dialogs::dismiss_if_abandoned(self).await;
        emulation::forget(self);
        interception::end_all(self).await;
        self.detach_debugger().await;
    }

    /// Detaches in order to leave a broken page. Emulation and interceptors come back with the debugger.
    pub(crate) async fn detach_to_recover(self: &Arc<Self>) {
        let _lock = self.attach_lock.lock().await;
        dialogs::dismiss_if_abandoned(self).await;
        self.detach_debugger().await;
    }

    /// Interceptors must also work between calls, so an agent's own tab that has any does not wait for the next call
    /// when Chrome has detached the debugger.
    pub(crate) fn reattach_if_intercepting(self: &Arc<Self>) {
        if !self.is_intercepting() || self.state().recording.ownership != Ownership::Agent {
            return;
        }
        let tab = self.clone();
        tokio::spawn(async move {
            tab.wait_until(|state| (!state.attachment.is_in_use()).then_some(())).await;
            let _lock = tab.attach_lock.lock().await;
            let is_dropped = tab.state().attachment.detach_cause == Some(DetachCause::Detached);
            if is_dropped && tab.is_intercepting() {
                let _usage = UsageGuard::new(tab.clone());
                drop(tab.wake_while_locked().await);
            }
        });
    }

    async fn detach_debugger(self: &Arc<Self>) {
        if matches!(self.state().attachment.detach_cause, None | Some(DetachCause::Crashed)) {
            emulation::withdraw_location(self);
            self.suspend();
            // The page answers in order, so this answer shows that the commands above have been handled.
            drop(self.send(&None, &page::GetFrameTree {}, Duration::from_millis(250)).await);
            self.mark_detached(DetachCause::Detached);
        }
        // Needed even if the debugger has already detached, because it also restores other extensions' frames.
        drop(self.call_extension(&Detach { tab_id: self.id }).await);
    }

    pub(crate) fn mark_detached(&self, detach_cause: DetachCause) {
        input::reset(self);
        self.update(|state| {
            state.attachment.detach_cause = Some(detach_cause);
            state.attachment.awake = false;
            state.frames.reset_after_detach(detach_cause == DetachCause::Detached);
            state.rate_limit = Default::default();
            state.dialogs.closed();
            state.network.abandon(|_| true);
        });
    }
}
