//! Attaching the debugger, and keeping a hidden tab at full speed only while it is used.

use std::{sync::Arc, time::Duration};

use tabwright_protocol::{
    extension::debugger::{Attach, Detach, ReadDiscardedTabSize, RemoveForeignFrames, RestoreDiscardedTab},
    page::settle::StopWatching,
};

use super::{
    Tab,
    commands::COMMAND_TIMEOUT,
    dialogs, emulation, input, rate_limit,
    recording::{Ownership, USER_ACTIVATION_DURATION},
    tracker,
};
use crate::{
    cdp::{Event, Session, emulation::SetFocusEmulationEnabled, network, page, performance, runtime, target},
    error::{BrowserError, Result},
};

/// An animating page costs a third of a core while awake.
const SLEEP_DELAY: Duration = Duration::from_secs(30);
/// Calls often come in runs, which spare themselves switching the same things off and on.
const RELEASE_DELAY: Duration = Duration::from_millis(100);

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
    /// The last attempt to attach again met a page that is closed to extensions.
    pub is_restricted: bool,
    /// How often the debugger has been attached.
    pub count: u32,
    awake: bool,
    users: usize,
    /// Counts uses, so that a rest timer can tell that it is out of date.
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

/// Keeps a tab from resting.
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
        let tab = self.0.clone();
        tab.release_handles();
        runtime.spawn(async move {
            let used_again = || {
                tab.wait_until(|state| {
                    (state.attachment.uses != last_use || state.attachment.detach_cause.is_some()).then_some(())
                })
            };
            if tokio::time::timeout(RELEASE_DELAY, used_again()).await.is_err() {
                input::stop_intercepting_file_choosers(&tab);
                if tokio::time::timeout(USER_ACTIVATION_DURATION, used_again()).await.is_ok() {
                    return;
                }
                if !tab.shows_permitted_site() {
                    return tab.release_to_user();
                }
                if tokio::time::timeout(SLEEP_DELAY - USER_ACTIVATION_DURATION, used_again()).await.is_err() {
                    tab.suspend();
                    if tab.state().recording.ownership == Ownership::Borrowed {
                        tab.release_to_user();
                    }
                }
            }
        });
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
        // Another extension may answer the page's new focus with a frame, for which Chrome drops the debugger again.
        const MAX_ATTEMPTS: u32 = 4;
        let _once = self.waking.lock().await;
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
        drop(self.waking.lock().await);
    }

    async fn wake_once(self: &Arc<Self>) -> Result<()> {
        let detach_cause = self.state().attachment.detach_cause;
        let is_detached = matches!(detach_cause, Some(DetachCause::Detached | DetachCause::CancelledByPerson));
        if is_detached {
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
        // Chrome may keep a new session but refuse its commands. Only an awaited command shows that.
        let probe = async { Box::pin(self.send(&None, &page::GetFrameTree {}, COMMAND_TIMEOUT)).await };
        tokio::select! {
            biased;
            ready = self.with_timeout(self.wait_until(|state| state.frames.top().map(|_| Ok(()))), COMMAND_TIMEOUT) => ready,
            Err(refusal) = probe, if is_detached => Err(refusal),
        }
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
            state.network.start_recording();
            state.console.start_recording(state.recording.ownership == Ownership::Given);
        });
        self.start_session(&None);
        emulation::restore(self, self.call_extension(&ReadDiscardedTabSize { tab_id }).await?);
        Ok(())
    }

    /// Switches on what we listen to, in the tab's own session or a cross-site frame's.
    fn start_session(self: &Arc<Self>, session: &Session) {
        self.send_and_forget(session, &page::Enable {});
        // The tracker's binding is defined only where the runtime is enabled.
        self.send_and_forget(session, &runtime::Enable {});
        // Before the frames, for which a navigation waits. Otherwise the next document might start without it.
        tracker::install(self, session);
        self.read_frames(session);
        self.send_and_forget(session, &page::SetLifecycleEventsEnabled { enabled: true });
        self.send_and_forget(session, &performance::Enable {});
        self.record_logs(session);
        self.attach_to_children(session);
    }

    /// Chrome holds each new frame, worker and worklet until it is told to run, even one that the filter leaves
    /// unattached. So the filter leaves out only the workers that several tabs share, which Chrome does not hold.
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

    pub(super) fn record_logs(&self, session: &Session) {
        self.send_and_forget(session, &runtime::EnableLog {});
        self.send_and_forget(
            session,
            &network::Enable {
                max_total_buffer_size: 64 << 20,
                max_resource_buffer_size: 32 << 20,
                max_post_data_size: 64 << 10,
            },
        );
    }

    pub(super) fn read_frames(self: &Arc<Self>, session: &Session) {
        let owner = session.clone();
        self.send_and_apply(session, &page::GetFrameTree {}, move |state, got| {
            state.frames.add_tree(&owner, got.frame_tree)
        });
    }

    /// Lets the tab be as slow and cheap as any hidden one. Its logs go on.
    fn suspend(self: &Arc<Self>) {
        if std::mem::take(&mut self.state().attachment.awake) {
            self.notify_scripts(&StopWatching {});
            self.send_and_forget(&None, &page::StopScreencast {});
            self.send_and_forget(&None, &SetFocusEmulationEnabled { enabled: false });
        }
    }

    fn shows_permitted_site(&self) -> bool {
        let state = self.state();
        state.frames.top_document().is_none_or(|top| state.recording.permits(Some(&top.site)))
    }

    /// Stops recording at once, and takes the debugger off until an agent's next call. That finds its viewport as it
    /// left it. A tab whose dialog waits for an agent keeps the debugger, which alone can answer it.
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
            let _once = tab.waking.lock().await;
            if tab.state().attachment.uses == uses {
                tab.detach_debugger().await;
            }
        });
    }

    /// Leaves the tab as the agent found it: no debugger, and no dialog of the agent's making.
    pub async fn detach(self: &Arc<Self>) {
        let _once = self.waking.lock().await;
        self.state().downloads.clear_owner();
        dialogs::dismiss_if_abandoned(self).await;
        emulation::forget(self);
        self.detach_debugger().await;
    }

    async fn detach_debugger(self: &Arc<Self>) {
        if matches!(self.state().attachment.detach_cause, None | Some(DetachCause::Crashed)) {
            self.suspend();
            // The page answers in order, so this marks the end of the commands above.
            drop(self.send(&None, &page::GetFrameTree {}, Duration::from_millis(250)).await);
            self.mark_detached(DetachCause::Detached);
        }
        // Even where Chrome has dropped the debugger, this brings back other extensions' frames.
        drop(self.call_extension(&Detach { tab_id: self.id }).await);
    }

    pub(crate) fn mark_detached(&self, detach_cause: DetachCause) {
        input::forget_held_input(self);
        input::forget_file_choosers(self);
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
