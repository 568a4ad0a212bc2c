//! Reads a tab's events as things that the person did.

use std::{collections::HashMap, sync::Arc};

use serde::de::DeserializeOwned;
use tabwright_protocol::{
    extension::debugger::DevToolsEvent,
    page::demonstration::{Gap, PersonEvent, PersonEvents},
};
use url::Url;

use crate::{
    cdp::{
        Session,
        demonstration::{JavascriptDialogClosed, NamedBindingCalled},
        page,
    },
    dialog::{DialogAnswer, DialogKind},
    gate::Gate,
    tab::Tab,
};

pub(super) const BINDING: &str = "tabwrightRecorder";
const MAX_TRAIL: usize = 50;

#[derive(Debug)]
pub enum Observation {
    Input(Box<PersonEvent>),
    /// The person used the address bar, a bookmark or a button of the browser.
    Moved(Move),
    /// The tab shows this URL now, for whatever reason.
    Arrived(String),
    Answered {
        kind: DialogKind,
        message: String,
        answer: DialogAnswer,
    },
    PickerOpened,
    Gap(Gap),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Move {
    To(String),
    Back,
    Reload,
}

pub(super) struct Observer {
    gate: Arc<dyn Gate>,
    since: i64,
    report: Box<dyn Fn(Observation) + Send + Sync>,
    /// The number of the last event from each copy of the page script.
    last_numbers: HashMap<String, u32>,
    /// The latest URLs of the top frame, the current one last.
    trail: Vec<String>,
    /// The navigation of the top frame that has started, and the URL that the page itself last asked for.
    started: Option<page::FrameStartedNavigating>,
    requested: Option<String>,
    page_traversed: bool,
    dialog: Option<page::JavascriptDialogOpening>,
    is_on_restricted_page: bool,
}

fn read<T: DeserializeOwned + Default>(event: &DevToolsEvent) -> T {
    serde_json::from_str(event.params.get()).unwrap_or_default()
}

impl Observer {
    pub fn new(gate: Arc<dyn Gate>, since: i64, url: String, report: Box<dyn Fn(Observation) + Send + Sync>) -> Self {
        let (last_numbers, started, requested, page_traversed, dialog, is_on_restricted_page) = Default::default();
        let trail = vec![url];
        Self {
            gate,
            since,
            report,
            last_numbers,
            trail,
            started,
            requested,
            page_traversed,
            dialog,
            is_on_restricted_page,
        }
    }

    pub fn gap(&self, gap: Gap) {
        (self.report)(Observation::Gap(gap));
    }

    fn permits(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| self.gate.permits(&url))
    }

    /// Returns whether the event is for the recording alone.
    pub fn on_event(&mut self, tab: &Tab, event: &DevToolsEvent) -> bool {
        let is_top = |frame: &str| tab.state().frames.get(frame).is_some_and(|frame| frame.parent.is_none());
        let session: Session = event.session_id.as_deref().map(Into::into);
        let is_permitted = |site: Option<Url>| site.is_some_and(|site| self.gate.permits(&site));
        match &*event.method {
            "Runtime.bindingCalled" => {
                let call: NamedBindingCalled = read(event);
                let site = tab.state().frames.site_of_context(&session, Some(call.execution_context_id));
                if call.name == BINDING && is_permitted(site) {
                    match serde_json::from_str(&call.payload) {
                        Ok(events) => self.on_input(tab, events),
                        Err(_) => self.gap(Gap::Unreadable),
                    }
                }
            }
            "Page.fileChooserOpened" => {
                let site = tab.state().frames.site_of(&read::<page::OfFrame>(event).frame_id);
                if is_permitted(site) {
                    (self.report)(Observation::PickerOpened);
                }
                return true;
            }
            "Page.javascriptDialogOpening" => {
                let opening: page::JavascriptDialogOpening = read(event);
                let site = tab.state().frames.site_of(&opening.frame_id);
                self.dialog = is_permitted(site).then_some(opening);
            }
            "Page.javascriptDialogClosed" => self.on_dialog_closed(read(event)),
            "Page.frameRequestedNavigation" => {
                let request: page::FrameRequestedNavigation = read(event);
                if is_top(&request.frame_id) {
                    self.requested = Some(request.url);
                }
            }
            "Page.frameStartedNavigating" => {
                let started: page::FrameStartedNavigating = read(event);
                if is_top(&started.frame_id) {
                    self.started = Some(started);
                }
            }
            "Page.frameNavigated" => {
                let frame = read::<page::FrameNavigated>(event).frame;
                if frame.parent_id.is_none() {
                    self.on_commit(frame.unreachable_url.unwrap_or(frame.url + &frame.url_fragment), true);
                }
            }
            "Page.navigatedWithinDocument" => {
                let navigated: page::NavigatedWithinDocument = read(event);
                if is_top(&navigated.frame_id) {
                    self.on_commit(navigated.url, false);
                }
            }
            _ => {}
        }
        false
    }

    pub fn on_input(&mut self, tab: &Tab, PersonEvents { since, source, events, .. }: PersonEvents) {
        let mut last = self.last_numbers.get(&source).copied().unwrap_or_default();
        for (number, event) in events.into_iter().filter(|_| since == self.since) {
            if number <= last {
                continue;
            }
            last = number;
            match event {
                PersonEvent::PageTraversed => self.page_traversed = true,
                PersonEvent::EnteredFrame { url } if !self.is_watched_frame(tab, &url) => self.gap(Gap::OtherFrame),
                PersonEvent::EnteredFrame { .. } => {}
                PersonEvent::Missed { gap } => self.gap(gap),
                event => (self.report)(Observation::Input(event.into())),
            }
        }
        if last > 0 {
            self.last_numbers.insert(source, last);
        }
    }

    /// A frame may have left its `src`, so a granted frame of that origin must really be there.
    fn is_watched_frame(&self, tab: &Tab, src: &str) -> bool {
        let mut frames = tab.state().frames.documents();
        frames.retain(|document| document.parent.is_some());
        let is_at_src = |site: &Url| Url::parse(src).is_ok_and(|src| src.origin() == site.origin());
        let (granted, others): (Vec<_>, Vec<_>) = frames.iter().partition(|frame| self.gate.permits(&frame.site));
        let has_parents_site =
            src.is_empty() || ["about:", "blob:", "javascript:"].iter().any(|it| src.starts_with(it));
        others.is_empty() || has_parents_site || granted.iter().any(|frame| is_at_src(&frame.site))
    }

    fn on_dialog_closed(&mut self, closed: JavascriptDialogClosed) {
        let Some(opening) = self.dialog.take() else { return };
        let kind = opening.r#type.parse().unwrap_or(DialogKind::Confirm);
        let answer = match closed.result {
            true => DialogAnswer::Accept((kind == DialogKind::Prompt).then_some(closed.user_input)),
            false => DialogAnswer::Dismiss,
        };
        (self.report)(Observation::Answered { kind, message: opening.message, answer });
    }

    /// A navigation is the person's if the page did not ask for it. That is decided only now, since the browser and the
    /// page report their parts in either order.
    fn on_commit(&mut self, url: String, is_new_document: bool) {
        let started =
            self.started.take_if(|started| is_new_document != started.navigation_type.ends_with("ameDocument"));
        let (mut moved, mut is_back) = (None, false);
        if let Some(started) = started {
            let kind = started.navigation_type;
            let is_traversal = kind.starts_with("history") || kind == "restore";
            is_back = is_traversal && self.trail.iter().nth_back(1) == Some(&url);
            let was_requested = self.requested.take().is_some_and(|requested| requested == started.url);
            let is_pages = std::mem::take(&mut self.page_traversed) && is_traversal || was_requested;
            moved = (!is_pages).then(|| match is_back {
                // A replay never visits a site that was not recorded, so it cannot go back from one.
                true if self.trail.last().is_some_and(|left| self.permits(left)) => Move::Back,
                true => Move::To(url.clone()),
                false if kind.starts_with("reload") => Move::Reload,
                // A redirect may have led elsewhere, but the step is to open what the person asked for.
                false => Move::To(if self.permits(&started.url) { started.url } else { url.clone() }),
            });
        }
        if is_back {
            self.trail.pop();
        } else if self.trail.last() != Some(&url) {
            self.trail.drain(..self.trail.len().saturating_sub(MAX_TRAIL));
            self.trail.push(url.clone());
        }
        if !self.permits(&url) {
            return self.gap(Gap::OtherSite);
        }
        moved.into_iter().for_each(|moved| (self.report)(Observation::Moved(moved)));
        (self.report)(Observation::Arrived(url));
    }

    /// The tab shows a page to which no debugger can attach, such as one of Chrome's own.
    pub fn failed_to_reattach(&mut self) {
        self.is_on_restricted_page = true;
        self.gap(Gap::OtherSite);
    }

    /// The tab may have gone elsewhere while the debugger was away. From a restricted page, that is the person opening
    /// an address. From any other it may have been a form that was sent, which opening the address would not repeat.
    pub fn reattached_at(&mut self, url: &str) {
        let was_restricted = std::mem::take(&mut self.is_on_restricted_page);
        if self.trail.last().is_some_and(|last| last != url) {
            let (url, navigation_type) = (url.to_owned(), "differentDocument".to_owned());
            self.started = was_restricted.then(|| page::FrameStartedNavigating {
                url: url.clone(),
                navigation_type,
                ..Default::default()
            });
            if !was_restricted {
                self.gap(Gap::Interrupted);
            }
            self.on_commit(url, true);
        }
    }
}
