//! Attaching the debugger, and keeping a hidden tab at full speed only while it is used.

use std::{sync::Arc, time::Duration};

use tabwright_protocol::{
    extension::debugger::{Attach, Detach, ReadDiscardedTabSize, RemoveForeignFrames, RestoreDiscardedTab},
    page::settle::StopWatching,
};

use super::{Ownership, PATIENCE, Tab, watching::ACTIVATION_LASTS};
use crate::{
    BrowserError, Result,
    cdp::{Event, Session, emulation, network, page, performance, runtime, target},
};

/// An animating page costs a third of a core while awake.
const REST_AFTER: Duration = Duration::from_secs(30);
/// Calls often come in runs, which spare themselves switching the same things off and on.
const LINGER: Duration = Duration::from_millis(100);

/// Why the debugger is not attached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loss {
    Detached,
    CancelledByPerson,
    Crashed,
    Closed,
    Disconnected,
}

pub(crate) struct Attachment {
    pub loss: Option<Loss>,
    /// The last attempt to attach again met a page that is closed to extensions.
    pub is_barred: bool,
    /// How often the debugger has been attached.
    pub count: u32,
    awake: bool,
    users: usize,
    /// Counts uses, so that a rest timer can tell that it is out of date.
    uses: u64,
}

impl Default for Attachment {
    fn default() -> Self {
        Self { loss: Some(Loss::Detached), is_barred: false, count: 0, awake: false, users: 0, uses: 0 }
    }
}

impl Attachment {
    pub fn is_in_use(&self) -> bool {
        self.users > 0
    }

    pub fn error(&self) -> Option<BrowserError> {
        self.loss.map(|loss| match loss {
            Loss::Detached if self.is_barred => BrowserError::Unattachable,
            Loss::Detached => BrowserError::Detached,
            Loss::CancelledByPerson => BrowserError::CancelledByPerson,
            Loss::Crashed => BrowserError::Crashed,
            Loss::Closed => BrowserError::TabClosed,
            Loss::Disconnected => BrowserError::Disconnected,
        })
    }
}

/// Keeps a tab from resting.
pub(crate) struct InUse(pub Arc<Tab>);

impl InUse {
    pub fn new(tab: Arc<Tab>) -> Self {
        tab.update(|live| {
            live.attachment.users += 1;
            live.attachment.uses += 1;
        });
        Self(tab)
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        let last_use = self.0.update(|live| {
            live.attachment.users -= 1;
            (live.attachment.users == 0).then_some(live.attachment.uses)
        });
        let (Some(last_use), Ok(runtime)) = (last_use, tokio::runtime::Handle::try_current()) else { return };
        let tab = self.0.clone();
        tab.release_handles();
        runtime.spawn(async move {
            let used_again =
                || tab.until(|live| (live.attachment.uses != last_use || live.attachment.loss.is_some()).then_some(()));
            if tokio::time::timeout(LINGER, used_again()).await.is_err() {
                tab.stop_intercepting_choosers();
                if tokio::time::timeout(ACTIVATION_LASTS, used_again()).await.is_ok() {
                    return;
                }
                if !tab.shows_permitted_site() {
                    return tab.leave_to_person();
                }
                if tokio::time::timeout(REST_AFTER - ACTIVATION_LASTS, used_again()).await.is_err() {
                    tab.rest();
                    if tab.live().watching.ownership == Ownership::Borrowed {
                        tab.leave_to_person();
                    }
                }
            }
        });
    }
}

impl Tab {
    pub fn is_attached(&self) -> bool {
        self.live().attachment.loss.is_none()
    }

    pub fn is_attached_at(&self, url: &str) -> bool {
        self.is_attached() && self.live().frames.top_document().is_some_and(|top| top.url == url)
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
    pub(crate) async fn await_attachment_change(&self) {
        drop(self.waking.lock().await);
    }

    async fn wake_once(self: &Arc<Self>) -> Result<()> {
        let loss = self.live().attachment.loss;
        let is_detached = matches!(loss, Some(Loss::Detached | Loss::CancelledByPerson));
        if is_detached {
            Box::pin(self.attach()).await?;
        }
        if let Some(error) = self.live().attachment.error() {
            return Err(error.into());
        }
        self.unmute().await;
        if !std::mem::replace(&mut self.live().attachment.awake, true) {
            self.post(&None, &emulation::SetFocusEmulationEnabled { enabled: true });
            // Without a screencast a hidden tab draws one frame a second, and input waits for frames.
            self.post(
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
        let probe = async { Box::pin(self.send(&None, &page::GetFrameTree {}, PATIENCE)).await };
        tokio::select! {
            biased;
            ready = self.guarded(self.until(|live| live.frames.top().map(|_| Ok(()))), PATIENCE) => ready,
            Err(refusal) = probe, if is_detached => Err(refusal),
        }
    }

    async fn attach(self: &Arc<Self>) -> Result<()> {
        let tab_id = self.id;
        self.ask_extension(&RestoreDiscardedTab { tab_id }).await?;
        let attach = Attach { tab_id, events: Event::METHODS.to_vec() };
        match self.ask_extension(&attach).await {
            Err(failure) if matches!(failure.browser(), Some(BrowserError::ForeignFrame)) => {
                self.ask_extension(&RemoveForeignFrames { tab_id }).await.map_err(|_| failure)?;
                self.ask_extension(&attach).await?;
            }
            attached => attached?,
        }
        self.update(|live| {
            (live.attachment.loss, live.attachment.is_barred) = (None, false);
            live.attachment.count += 1;
            live.network.start_recording();
            live.console.start_recording(live.watching.ownership == Ownership::Given);
        });
        self.start_session(&None);
        self.restore_emulation(self.ask_extension(&ReadDiscardedTabSize { tab_id }).await?);
        Ok(())
    }

    /// Switches on what we listen to, in the tab's own session or a cross-site frame's.
    fn start_session(self: &Arc<Self>, session: &Session) {
        self.post(session, &page::Enable {});
        // The tracker's binding is defined only where the runtime is enabled.
        self.post(session, &runtime::Enable {});
        // Before the frames, for which a navigation waits. Otherwise the next document might start without it.
        self.install_tracker(session);
        self.read_frames(session);
        self.post(session, &page::SetLifecycleEventsEnabled { enabled: true });
        self.post(session, &performance::Enable {});
        self.record_logs(session);
        self.attach_to_children(session);
    }

    /// Chrome holds each new frame, worker and worklet until it is told to run, even one that the filter leaves
    /// unattached. So the filter leaves out only the workers that several tabs share, which Chrome does not hold.
    fn attach_to_children(&self, session: &Session) {
        let excluded = ["service_worker", "shared_worker", "browser", "tab"].map(Some);
        let filter =
            excluded.into_iter().chain([None]).map(|r#type| target::Filter { r#type, exclude: r#type.is_some() });
        self.post(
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
                self.live().frames.worker_started(parent, session, &child.target_info.url);
                self.post(session, &runtime::Enable {});
                self.record_logs(session);
                self.attach_to_children(session);
            }
            _ => {}
        }
        self.post(session, &runtime::RunIfWaitingForDebugger {});
    }

    pub(super) fn record_logs(&self, session: &Session) {
        self.post(session, &runtime::EnableLog {});
        self.post(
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
        self.send_then(session, &page::GetFrameTree {}, move |live, got| live.frames.adopt(&owner, got.frame_tree));
    }

    /// Lets the tab be as slow and cheap as any hidden one. Its logs go on.
    fn rest(self: &Arc<Self>) {
        if std::mem::take(&mut self.live().attachment.awake) {
            self.tell_scripts(&StopWatching {});
            self.post(&None, &page::StopScreencast {});
            self.post(&None, &emulation::SetFocusEmulationEnabled { enabled: false });
        }
    }

    fn shows_permitted_site(&self) -> bool {
        let live = self.live();
        live.frames.top_document().is_none_or(|top| live.watching.permits(Some(&top.site)))
    }

    /// Stops recording at once, and takes the debugger off until an agent's next call. That finds its viewport as it
    /// left it. A tab whose dialog waits for an agent keeps the debugger, which alone can answer it.
    pub(super) fn leave_to_person(self: &Arc<Self>) {
        let uses = {
            let live = &mut *self.live();
            if live.dialogs.unanswered().is_some() {
                return;
            }
            live.watching.end();
            live.attachment.uses
        };
        let tab = self.clone();
        tokio::spawn(async move {
            let _once = tab.waking.lock().await;
            if tab.live().attachment.uses == uses {
                tab.take_debugger_off().await;
            }
        });
    }

    /// Leaves the tab as the agent found it: no debugger, and no dialog of the agent's making.
    pub async fn detach(self: &Arc<Self>) {
        let _once = self.waking.lock().await;
        self.live().downloads.disown();
        self.dismiss_abandoned_dialog().await;
        self.forget_emulation();
        self.take_debugger_off().await;
    }

    async fn take_debugger_off(self: &Arc<Self>) {
        if matches!(self.live().attachment.loss, None | Some(Loss::Crashed)) {
            self.rest();
            // The page answers in order, so this marks the end of the commands above.
            drop(self.send(&None, &page::GetFrameTree {}, Duration::from_millis(250)).await);
            self.lose(Loss::Detached);
        }
        // Even where Chrome has dropped the debugger, this brings back other extensions' frames.
        drop(self.ask_extension(&Detach { tab_id: self.id }).await);
    }

    pub(crate) fn lose(&self, loss: Loss) {
        self.forget_held_input();
        self.forget_choosers();
        self.update(|live| {
            live.attachment.loss = Some(loss);
            live.attachment.awake = false;
            live.frames.lost(loss == Loss::Detached);
            live.flood = Default::default();
            live.dialogs.closed();
            live.network.abandon(|_| true);
        });
    }
}
