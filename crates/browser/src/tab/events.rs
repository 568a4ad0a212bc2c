//! Hands each DevTools event to the part of the tab's state that it concerns.

use std::sync::Arc;

use tabwright_protocol::extension::debugger::DevToolsEvent;
use tokio::time::Instant;

use super::{
    Tab, attach::DetachCause, dialogs, downloads, emulation, event_queue::TabEvent, frames::LoadState, input,
    interception, page_tools, rate_limit, requests, state::TabState, tracker,
};
use crate::{
    cdp::{Event, Session, page},
    text::shortened,
};

impl Tab {
    pub(crate) fn receive(self: &Arc<Self>, event: DevToolsEvent) {
        rate_limit::count_event(self);
        if self.is_taken_by_tap(&event) {
            return;
        }
        let session: Session = event.session_id.map(Into::into);
        match Event::parse(&event.method, event.params.get()) {
            Ok(Some(parsed)) => self.dispatch(&session, parsed),
            Ok(None) => {}
            Err(cause) => tracing::warn!("unreadable {} event: {cause}", event.method),
        }
    }

    /// Handles the events that may need a command in response. The rest only change the state, in `TabState::apply`.
    fn dispatch(self: &Arc<Self>, session: &Session, event: Event) {
        match event {
            Event::Crashed(_) if session.is_none() => self.mark_detached(DetachCause::Crashed),
            Event::SessionAttached(child) => self.child_attached(session, child),
            Event::DownloadBegan(download) => {
                downloads::on_download_began(self, download.url, Some(&download.frame_id), None)
            }
            Event::ScriptParsed(script) => self.announced(session, script.source_map_url.len(), script),
            Event::StyleSheetAdded(added) => self.announced(session, added.header.source_map_url.len(), added.header),
            Event::NodePicked(picked) => {
                self.picker_ended(super::PickerEvent::Picked(session.clone(), picked.backend_node_id))
            }
            Event::PickCancelled(_) => self.picker_ended(super::PickerEvent::Cancelled),
            Event::DialogOpening(opening) => dialogs::on_opened(self, opening),
            Event::ChooserOpened(opened) => input::on_file_chooser_opened(self, opened),
            Event::DragIntercepted(drag) => input::on_drag_intercepted(self, drag),
            Event::FrameNavigated(navigated) => {
                let restored = navigated.r#type == "BackForwardCacheRestore";
                if navigated.frame.parent_id.is_none()
                    && self.update(|state| state.is_user_navigation(&navigated.frame))
                {
                    self.release_to_user();
                }
                self.update(|state| state.commit(session, navigated.frame));
                self.suspend_if_churning();
                if restored {
                    self.read_frames(session);
                    page_tools::watch(self, session);
                    emulation::restore_location(self, session);
                    self.update(|state| state.frames.restored());
                }
            }
            Event::RequestSent(sent) => {
                let is_api_call = matches!(sent.r#type.as_str(), "Fetch" | "XHR");
                self.update(|state| state.request_sent(session, *sent));
                if is_api_call {
                    rate_limit::count_api_call(self);
                }
            }
            Event::RequestPaused(paused) => interception::on_request_paused(self, session, *paused),
            Event::BindingCalled(call) => tracker::on_binding_called(self, session, &call),
            Event::LoadingFinished(finished) => {
                self.update(|state| state.network.on_finished(session, &finished));
                requests::cache_response_body(self, &finished.request_id);
            }
            event => self.update(|state| state.apply(session, event)),
        }
    }
}

impl TabState {
    fn commit(&mut self, session: &Session, frame: page::Frame) {
        self.network.abandon(|request| {
            (frame.parent_id.is_none() || request.frame == frame.id) && request.loader_id != frame.loader_id
        });
        self.causes.committed(&frame.id, frame.parent_id.is_none(), Instant::now());
        self.page_tools.document_ended(&frame.id, frame.parent_id.is_none());
        let action = self.causes.action.as_ref().and_then(|action| action.id.clone());
        match frame.parent_id {
            Some(_) => self.frame_churn.frame_loaded(&frame.url, self.frames.count(), action, Instant::now()),
            None => self.frame_churn = Default::default(),
        }
        self.frames.navigated(session, frame);
    }

    fn apply(&mut self, session: &Session, event: Event) {
        match event {
            Event::SessionDetached(child) => self.end_session(&Some(child.session_id)),
            Event::Crashed(_) => self.end_session(session),
            Event::FrameAttached(frame) => self.frames.attached(session, frame.frame_id, frame.parent_frame_id),
            // A swap moves the frame to another process, whose session then reports it.
            Event::FrameDetached(frame) if frame.reason == "swap" => {}
            Event::FrameDetached(frame) => {
                self.frames.detached(&frame.frame_id);
                self.page_tools.document_ended(&frame.frame_id, false);
                self.network.abandon(|request| request.frame == frame.frame_id);
            }
            Event::NavigationRequested(request) if request.disposition == "currentTab" => {
                let is_top = self.frames.get(&request.frame_id).is_some_and(|frame| frame.parent.is_none());
                self.recording.navigation.is_requested_by_page |= is_top;
                self.causes.navigation_requested(request.frame_id, &request.url, is_top, Instant::now());
                if let Some(line) = app_link_line(&request.url).filter(|_| self.causes.is_recent(Instant::now())) {
                    self.events.push(TabEvent::Line(line));
                }
            }
            Event::NavigationStarted(started) => {
                let Some(frame) = self.frames.get_mut(&started.frame_id) else { return };
                if !matches!(started.navigation_type.as_str(), "sameDocument" | "historySameDocument") {
                    frame.navigating_to = Some(started.url);
                    if frame.parent.is_none() {
                        self.recording.navigation.is_during_call = self.attachment.is_in_use();
                    }
                    self.causes.navigation_started(started.frame_id, frame.parent.is_none(), Instant::now());
                }
            }
            Event::NavigatedWithinDocument(navigated) => {
                if let Some(frame) = self.frames.get_mut(&navigated.frame_id) {
                    frame.url = navigated.url;
                    frame.same_document_navigations += 1;
                }
                self.causes.navigated_within_document(&navigated.frame_id);
            }
            Event::LoadingStopped(stopped) => {
                if let Some(frame) = self.frames.get_mut(&stopped.frame_id)
                    && !self.network.awaits_document(&stopped.frame_id)
                {
                    frame.navigating_to = None;
                    frame.loaded = LoadState::Load;
                }
            }
            Event::Lifecycle(step) => {
                let frame = self.frames.get_mut(&step.frame_id).filter(|frame| frame.loader_id == step.loader_id);
                match (frame, step.name.as_str()) {
                    (Some(frame), "DOMContentLoaded") => frame.loaded = frame.loaded.max(LoadState::DomContentLoaded),
                    (Some(frame), "load") => frame.loaded = LoadState::Load,
                    _ => {}
                }
            }
            Event::WindowOpen(_) => self.causes.window_requested(Instant::now()),
            Event::DialogClosed(_) => self.dialogs.closed(),
            Event::TraceCompleted(completed) => self.completed_trace = Some(completed),

            Event::ContextCreated(created) => self.frames.context_created(session, created.context),
            Event::ContextDestroyed(gone) => {
                self.frames.contexts_destroyed(session, Some(&gone.execution_context_unique_id));
            }
            Event::ContextsCleared(_) => self.frames.contexts_destroyed(session, None),
            Event::ConsoleCalled(call) => {
                let site = self.recorded_site(session, Some(call.execution_context_id));
                self.console.on_api_call(self.logger(site, session), call);
            }
            Event::ExceptionThrown(thrown) => {
                let site = self.recorded_site(session, Some(thrown.exception_details.execution_context_id));
                self.console.on_exception(self.logger(site, session), *thrown);
            }
            Event::LogEntryAdded(added) => {
                // Chrome does not say which frame its own log entries belong to, so check both the session's site and
                // the entry's URL.
                let site = self.frames.site_of_context(session, None);
                let is_permitted =
                    self.recording.permits_request(site.as_ref(), added.entry.url.as_deref().unwrap_or_default());
                self.console.on_log_entry(self.logger(site.filter(|_| is_permitted), session), added.entry);
            }

            Event::ToolsAdded(added) => self.page_tools.add(added.tools),
            Event::ToolsRemoved(removed) => self.page_tools.remove(removed.tools),
            Event::ToolResponded(response) if self.attachment.is_in_use() => self.page_tools.responded(*response),

            Event::RequestHeaders(extra) | Event::ResponseHeaders(extra) => self.network.add_extra_info(extra),
            Event::ResponseReceived(received) | Event::SocketOpened(received) => self.network.on_response(*received),
            Event::DataReceived(data) => self.data_received(&data),
            Event::LoadingFailed(failed) => {
                if let Some(request) = self.network.get(&failed.request_id).filter(|_| failed.canceled) {
                    self.downloads.load_cancelled(request);
                }
                // A download or a 204 ends a navigation without a new document, and this is the only event that says
                // so.
                if let Some(request) = self.network.on_failed(&failed)
                    && request.is_document()
                    && failed.canceled
                    && let frame_id = request.frame.clone()
                    && !self.network.awaits_document(&frame_id)
                    && let Some(frame) = self.frames.get_mut(&frame_id)
                {
                    frame.navigating_to = None;
                }
            }
            Event::Streamed(event) => self.server_event(session, event),
            Event::SocketCreated(socket) => self.socket_created(session, socket),
            Event::SocketSent(frame) => self.socket_frame(session, frame, true),
            Event::SocketReceived(frame) => self.socket_frame(session, frame, false),
            Event::SocketClosed(closed) => self.network.on_finished(session, &closed),
            Event::NavigationRequested(_)
            | Event::SessionAttached(_)
            | Event::RequestSent(_)
            | Event::RequestPaused(_)
            | Event::ToolResponded(_)
            | Event::BindingCalled(_)
            | Event::DownloadBegan(_)
            | Event::ScriptParsed(_)
            | Event::StyleSheetAdded(_)
            | Event::NodePicked(_)
            | Event::PickCancelled(_)
            | Event::DialogOpening(_)
            | Event::ChooserOpened(_)
            | Event::DragIntercepted(_)
            | Event::FrameNavigated(_)
            | Event::LoadingFinished(_) => {}
        }
    }

    /// The site of a script context, if what it logs may be recorded.
    fn recorded_site(&self, session: &Session, context_id: Option<i64>) -> Option<url::Url> {
        self.frames.site_of_context(session, context_id).filter(|site| self.recording.permits(Some(site)))
    }

    fn end_session(&mut self, session: &Session) {
        self.frames.session_ended(session);
        self.network.abandon(|request| request.session == *session);
    }
}

/// The line that reports a navigation to a scheme that Chrome hands to another program.
fn app_link_line(url: &str) -> Option<String> {
    const BROWSER_SCHEMES: [&str; 9] =
        ["http", "https", "about", "blob", "data", "file", "javascript", "chrome", "chrome-extension"];
    let url = url::Url::parse(url).ok().filter(|url| !BROWSER_SCHEMES.contains(&url.scheme()))?;
    Some(format!(
        "the page asked Chrome to open another program for a {}: link; only the person can allow that, by ask_user",
        shortened(url.scheme(), 40)
    ))
}
