//! Records what one call does, so that it can become a step of a macro or a section of a report.

pub mod screenshot;

use std::sync::Arc;

use parking_lot::Mutex;
use screenshot::Still;
use tabwright_browser::{
    Element, Page, Target,
    dom::{self, locators},
    navigation::NavigationResult,
    network::Request,
    settle::Settled,
    text::shortened,
};
use tabwright_protocol::page::{Point, Rect, locators::RecordedLocator};
use tabwright_state::{TabHandle, TabId};

use super::format::{Action, roles::Roles};
use crate::{
    action::CallObserver,
    dispatch::{ArgumentRole, Arguments, ParsedCall, RecordAs},
};

const MAX_REQUESTS: usize = 30;
/// A drag has two.
const MAX_POINTED: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// One of the agent's own calls.
    Single,
    /// A workflow's step. Its changes to the page are reported at the end of the workflow.
    Step,
    /// A workflow's step that gets its own screenshot and receipt, for a report.
    StepWithScreenshot,
}

/// Takes a successful call, to keep among the agent's recent actions.
pub type OnSuccess = Box<dyn Fn(Action, Notes) + Send + Sync>;

pub struct StepRecorder {
    mode: Mode,
    /// The call as a step, if it belongs in a macro of the agent's recent actions.
    action: Option<Action>,
    /// Refs that the tool will not report, and that must be looked up before it runs.
    unreported_refs: Vec<Target>,
    has_coordinates: bool,
    on_success: OnSuccess,
    notes: Mutex<Notes>,
    /// Targets that have been found, and whose locators are not yet recorded.
    unexamined: Mutex<Vec<(Target, Element)>>,
}

#[derive(Clone, Default)]
pub struct Notes {
    pub tab: Option<TabId>,
    pub url_before: String,
    pub url_after: String,
    /// What each selector or ref turned out to be.
    pub found: Vec<(Target, RecordedLocator)>,
    /// What was at the coordinates that the call was given.
    pub pointed: Vec<RecordedLocator>,
    /// Texts that went into credential fields.
    pub secrets: Vec<String>,
    /// One of them was no card's.
    pub typed_password: bool,
    pub spot: Option<StepTarget>,
    pub still: Option<Arc<Still>>,
    pub requests: Vec<String>,
    /// What it changed in the page has not been told.
    pub receipt_is_deferred: bool,
    pub loaded_a_page: bool,
    pub was_healed: bool,
    /// A request that it caused was answered with 401.
    pub was_turned_away: bool,
    /// It gave rows, but broke off or has reason to doubt them.
    pub is_incomplete: bool,
}

/// Where a step acted, in CSS pixels of the viewport.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct StepTarget {
    pub point: Point,
    pub bounds: Rect,
}

impl StepRecorder {
    /// `arguments` are the call's arguments as they should be remembered.
    pub fn new(mode: Mode, call: &ParsedCall, arguments: Arguments, on_success: OnSuccess) -> Self {
        let tool = call.declaration;
        let action = match &call.record_as {
            RecordAs::Visit(url) => Some(Action::visit(url.as_str())),
            RecordAs::StepIfSaved if !arguments.contains_key("output_file") => None,
            RecordAs::Step | RecordAs::StepIfSaved if tool.is_step => {
                Some(Action { tool: tool.name.into(), arguments })
            }
            _ => None,
        };
        let (mut unreported_refs, mut has_coordinates) = (Vec::new(), false);
        if let Some(Action { arguments, .. }) = &action {
            let role = |name: &String| (tool.argument_role)(&[name], arguments);
            has_coordinates = arguments.keys().any(|name| matches!(role(name), Some(ArgumentRole::Coordinate { .. })));
            if !tool.reports_targets {
                unreported_refs = Roles::of_tool(tool, arguments).refs();
            }
        }
        let (notes, unexamined) = Default::default();
        Self { mode, action, unreported_refs, has_coordinates, on_success, notes, unexamined }
    }

    pub fn notes(&self) -> Notes {
        self.notes.lock().clone()
    }

    /// A single call must stay fast, so only a workflow's steps have their locators checked on a large page.
    async fn locator_of(&self, page: &Page, element: &Element) -> Option<RecordedLocator> {
        locators::record(page, element, self.mode != Mode::Single).await.ok()
    }
}

/// Records a locator for each ref that still names an element.
pub async fn record_locators(page: &Page, refs: &[Target]) -> Vec<(Target, RecordedLocator)> {
    let mut recorded = Vec::new();
    for target in refs {
        let Ok(element) = dom::resolve(page, target).await else { continue };
        recorded.extend(locators::record(page, &element, true).await.ok().map(|locator| (target.clone(), locator)));
    }
    recorded
}

#[async_trait::async_trait]
impl CallObserver for StepRecorder {
    fn defers_receipt(&self) -> bool {
        self.mode == Mode::Step
    }

    fn wants_position(&self) -> bool {
        self.mode != Mode::Single && self.notes.lock().spot.is_none()
    }

    fn tab_entered(&self, tab: &TabHandle) {
        let mut notes = self.notes.lock();
        (notes.tab, notes.url_before) = (Some(tab.id), tab.info.url.clone());
    }

    async fn before_tool(&self, page: &Page) {
        let recorded = record_locators(page, &self.unreported_refs).await;
        self.notes.lock().found.extend(recorded);
    }

    fn target_found(&self, target: &Target, element: &Element) {
        let is_known = self.notes.lock().found.iter().any(|(known, _)| known == target);
        if !is_known && (self.action.is_some() || self.mode != Mode::Single) {
            self.unexamined.lock().push((target.clone(), element.clone()));
        }
    }

    async fn examine_targets(&self, page: &Page) {
        let unexamined = std::mem::take(&mut *self.unexamined.lock());
        for (target, element) in unexamined {
            let locator = self.locator_of(page, &element).await;
            self.notes.lock().found.extend(locator.map(|locator| (target, locator)));
        }
    }

    async fn before_input(&self, page: &Page, element: &Element, point: Point, bounds: Rect, is_pointer: bool) {
        if self.has_coordinates && is_pointer && self.notes.lock().pointed.len() < MAX_POINTED {
            let locator = self.locator_of(page, element).await;
            self.notes.lock().pointed.extend(locator);
        }
        if self.wants_position() {
            let still = if self.mode == Mode::StepWithScreenshot { Still::of(page).await } else { None };
            let mut notes = self.notes.lock();
            (notes.spot, notes.still) = (Some(StepTarget { point, bounds }), still);
        }
    }

    fn secret_typed(&self, text: &str, is_card: bool) {
        let mut notes = self.notes.lock();
        notes.secrets.push(text.to_owned());
        notes.typed_password |= !is_card;
    }

    fn settled(&self, page: &Page, navigation: Option<&NavigationResult>, settled: &Settled) {
        let mut notes = self.notes.lock();
        notes.receipt_is_deferred = self.defers_receipt();
        notes.loaded_a_page |= navigation.is_some_and(|navigation| navigation.is_new_document);
        notes.url_after = page.top().map(|top| top.url).unwrap_or_default();
        notes.was_turned_away = settled.requests.iter().any(|request| request.status() == Some(401));
        if self.mode != Mode::Single {
            let requests = settled.requests.iter().filter(|request| request.is_document_or_api_call());
            notes.requests = requests.take(MAX_REQUESTS).map(request_line).collect();
        }
    }

    fn result_judged(&self, page: &Page, is_incomplete: bool, was_unauthorized: bool) {
        let mut notes = self.notes.lock();
        notes.url_after = page.top().map(|top| top.url).unwrap_or_default();
        (notes.is_incomplete, notes.was_turned_away) = (is_incomplete, was_unauthorized);
    }

    fn succeeded(&self) {
        if let Some(action) = self.action.clone() {
            (self.on_success)(action, Notes { still: None, ..self.notes() });
        }
    }
}

/// The query is left out, because cutting the line could leave half of a credential that masking would miss.
fn request_line(request: &Request) -> String {
    let first = request.redirects.first().unwrap_or(&request.exchange);
    let path = first.url.split(['?', '#']).next().unwrap_or_default();
    format!("{} {} {}", first.method, shortened(path, 200), request.result())
}
