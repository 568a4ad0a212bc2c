//! Records what one call does, so that it can become a step of a macro or a section of a report.

pub mod screenshot;

use std::sync::Arc;

use futures_util::future::join;
use parking_lot::Mutex;
use screenshot::Screenshot;
use tabwright_browser::{
    Document, Element, Page, Target,
    dom::{self, locators},
    navigation::NavigationResult,
    network::Request,
    settle::Settled,
    text::shortened,
};
use tabwright_protocol::page::{Point, Rect, locators::RecordedLocator, notices::Notice};
use tabwright_state::{TabHandle, TabId};

use super::{
    format::{Action, roles::Roles},
    outcome::observed::{Observed, Watch},
};
use crate::{
    action::CallObserver,
    dispatch::{ArgumentRole, Arguments, ParsedCall, RecordAs},
};

const MAX_REQUESTS: usize = 30;
/// A drag takes two coordinates, and no call takes more.
const MAX_COORDINATES: usize = 2;
const PASSIVE_ACTIONS: [&str; 6] = ["wait", "scroll", "scroll_to", "hover", "screenshot", "zoom"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A call that the agent made directly, outside a workflow.
    Single,
    /// A workflow's step. Its changes to the page are reported at the end of the workflow.
    Step,
    /// A workflow's step that gets its own screenshot and receipt, for a report.
    StepWithScreenshot,
}

/// Called when a call succeeds, to add it to the agent's recent actions.
pub type OnSuccess = Box<dyn Fn(Action, StepRecord) + Send + Sync>;

pub struct StepRecorder {
    mode: Mode,
    /// The call as a macro step, or `None` if such a call does not belong in a macro.
    action: Option<Action>,
    /// Refs whose elements the tool does not report through `target_found`, so they are looked up before it runs.
    unreported_refs: Vec<Target>,
    uses_ref: bool,
    has_coordinates: bool,
    /// The call only waits, scrolls or points, so nothing that follows is its outcome.
    is_passive: bool,
    on_success: OnSuccess,
    record: Mutex<StepRecord>,
    /// The page's messages, if they were read together with its changes.
    notices: Mutex<Option<Vec<Notice>>>,
    /// Targets that have been found, but whose locators have not been recorded yet.
    pending_targets: Mutex<Vec<(Target, Element)>>,
}

/// What was observed while one call ran.
#[derive(Clone, Default)]
pub struct StepRecord {
    pub tab: Option<TabId>,
    pub url_before: String,
    pub url_after: String,
    /// A locator for the element that each selector or ref resolved to.
    pub found: Vec<(Target, RecordedLocator)>,
    /// Locators for the elements at the call's coordinates, in the order that they were used.
    pub at_coordinates: Vec<RecordedLocator>,
    /// The texts that were typed into credential fields.
    pub secrets: Vec<String>,
    /// At least one of `secrets` was not a card detail, which suggests that the step signs in.
    pub typed_password: bool,
    pub target: Option<StepTarget>,
    pub screenshot: Option<Arc<Screenshot>>,
    pub requests: Vec<String>,
    /// The step's changes to the page have not been reported, so the run's receipt must cover them.
    pub receipt_is_deferred: bool,
    pub loaded_a_page: bool,
    pub was_healed: bool,
    /// A request that the step caused got a 401 response.
    pub was_unauthorized: bool,
    /// An extraction returned rows, but stopped early or doubts that they are right.
    pub is_incomplete: bool,
    /// The status of the page that the step loaded.
    pub page_status: Option<u16>,
    pub enters_value: bool,
    /// It enters a value, and does not submit it.
    pub only_fills: bool,
    /// The tab's state before the step.
    pub watch: Option<Arc<Watch>>,
    /// What came of the step, if it acted on the page.
    pub observed: Option<Observed>,
    /// Why Chrome did not send the form that the step submitted.
    pub form_refusal: Option<String>,
}

impl StepRecord {
    pub fn is_in_dialog(&self) -> bool {
        self.found.iter().map(|(_, found)| found).chain(&self.at_coordinates).any(|found| found.in_dialog)
    }
}

/// Where a step acted, in CSS pixels of the viewport.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct StepTarget {
    pub point: Point,
    pub bounds: Rect,
}

impl StepRecorder {
    /// `arguments` are what the history will keep. They can differ from the call's, so that secret inputs stay out.
    pub fn new(mode: Mode, call: &ParsedCall, arguments: Arguments, on_success: OnSuccess) -> Self {
        let tool = call.declaration;
        let action = match &call.record_as {
            RecordAs::Visit(url) => Some(Action::visit(url.as_str())),
            RecordAs::StepIfSaved if !arguments.contains_key("output_file") => None,
            RecordAs::Step | RecordAs::StepIfSaved if tool.is_step => Some(Action::new(tool.name, arguments)),
            _ => None,
        };
        let (mut refs, mut has_coordinates) = (Vec::new(), false);
        if let Some(Action { arguments, .. }) = &action {
            let role = |name: &String| (tool.argument_role)(&[name], arguments);
            has_coordinates = arguments.keys().any(|name| matches!(role(name), Some(ArgumentRole::Coordinate { .. })));
            refs = Roles::of_tool(tool, arguments).refs();
        }
        let given = &call.arguments;
        let role = |name: &str| (tool.argument_role)(&[name], given);
        let enters_value = given.keys().any(|name| match role(name) {
            Some(ArgumentRole::FieldValue | ArgumentRole::TypedText) => true,
            _ => (tool.argument_role)(&[name, "value"], given) == Some(ArgumentRole::FieldValue),
        });
        let submits = given.iter().any(|(name, value)| match role(name) {
            Some(ArgumentRole::TypedText) => value.as_str().is_some_and(|text| text.ends_with('\n')),
            _ => name == "submit" && value == true,
        });
        let is_passive = given.get("action").is_some_and(|action| PASSIVE_ACTIONS.iter().any(|name| action == name));
        let record =
            Mutex::new(StepRecord { enters_value, only_fills: enters_value && !submits, ..StepRecord::default() });
        let (notices, pending_targets) = Default::default();
        Self {
            mode,
            action,
            uses_ref: !refs.is_empty(),
            unreported_refs: if tool.reports_targets { Vec::new() } else { refs },
            has_coordinates,
            is_passive,
            on_success,
            record,
            notices,
            pending_targets,
        }
    }

    pub fn record(&self) -> StepRecord {
        self.record.lock().clone()
    }

    async fn watch_notices(&self, page: &Page, frames: Vec<Document>) {
        let StepRecord { watch: Some(watch), only_fills: false, .. } = self.record() else { return };
        // The answer to a dialog continues the action that opened it.
        if !watch.watches_notices() && page.dialog().is_none() {
            let mut watch = Arc::unwrap_or_clone(watch);
            watch.watch_notices(page, frames).await;
            self.record.lock().watch = Some(Arc::new(watch));
        }
    }

    /// Searching a large page for unique selectors is slow, so a single call gets only a fingerprint there.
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

    fn uses_ref(&self) -> bool {
        self.uses_ref
    }

    fn wants_position(&self) -> bool {
        self.mode != Mode::Single && self.record.lock().target.is_none()
    }

    fn tab_entered(&self, tab: &TabHandle) {
        let mut record = self.record.lock();
        (record.tab, record.url_before) = (Some(tab.id), tab.info.url.clone());
    }

    async fn before_tool(&self, page: &Page) {
        let recorded = record_locators(page, &self.unreported_refs).await;
        let watch = (self.action.is_some() && !self.is_passive).then(|| Arc::new(Watch::begin(page)));
        let mut record = self.record.lock();
        record.found.extend(recorded);
        record.watch = watch;
    }

    fn target_found(&self, target: &Target, element: &Element) {
        let is_known = self.record.lock().found.iter().any(|(known, _)| known == target);
        if !is_known && (self.action.is_some() || self.mode != Mode::Single) {
            self.pending_targets.lock().push((target.clone(), element.clone()));
        }
    }

    async fn examine_targets(&self, page: &Page) {
        let pending_targets = std::mem::take(&mut *self.pending_targets.lock());
        let frames = pending_targets.iter().map(|(_, element)| element.document.clone()).collect();
        let recording = async {
            for (target, element) in pending_targets {
                let locator = self.locator_of(page, &element).await;
                self.record.lock().found.extend(locator.map(|locator| (target, locator)));
            }
        };
        // Calls that are made together travel as one command.
        join(recording, self.watch_notices(page, frames)).await;
    }

    async fn before_input(&self, page: &Page, element: &Element, point: Point, bounds: Rect, is_pointer: bool) {
        if self.has_coordinates && is_pointer && self.record.lock().at_coordinates.len() < MAX_COORDINATES {
            let locator = self.locator_of(page, element).await;
            self.record.lock().at_coordinates.extend(locator);
        }
        if self.wants_position() {
            let screenshot = if self.mode == Mode::StepWithScreenshot { Screenshot::of(page).await } else { None };
            let mut record = self.record.lock();
            (record.target, record.screenshot) = (Some(StepTarget { point, bounds }), screenshot);
        }
    }

    fn secret_typed(&self, text: &str, is_card: bool) {
        let mut record = self.record.lock();
        record.secrets.push(text.to_owned());
        record.typed_password |= !is_card;
    }

    fn settled(&self, page: &Page, navigation: Option<&NavigationResult>, settled: &Settled) {
        let mut record = self.record.lock();
        record.receipt_is_deferred = self.defers_receipt();
        record.loaded_a_page |= navigation.is_some_and(|navigation| navigation.is_new_document);
        record.page_status = navigation.filter(|navigation| navigation.is_new_document).and_then(|it| it.status);
        record.url_after = page.top().map(|top| top.url).unwrap_or_default();
        record.was_unauthorized = settled.requests.iter().any(|request| request.status() == Some(401));
        if self.mode != Mode::Single {
            let requests = settled.requests.iter().filter(|request| request.is_document_or_api_call());
            record.requests = requests.take(MAX_REQUESTS).map(request_line).collect();
        }
    }

    fn form_refused(&self, reason: &str) {
        self.record.lock().form_refusal = Some(reason.to_owned());
    }

    async fn while_reading_changes(&self, page: &Page) {
        let watch = self.record.lock().watch.clone().filter(|watch| watch.watches_notices());
        if let Some(watch) = watch {
            let notices = watch.read_notices(page).await;
            *self.notices.lock() = Some(notices);
        }
    }

    /// Reading the page's messages now costs a round trip, so it is done only after a request that changed something.
    async fn after_action(&self, page: &Page) {
        let StepRecord { watch: Some(watch), only_fills, .. } = self.record() else { return };
        let mut observed = watch.observe(page);
        let already_read = self.notices.lock().take();
        match already_read {
            Some(notices) => observed.notices = notices,
            None if observed.wrote() && !only_fills => observed.notices = watch.read_notices(page).await,
            None => {}
        }
        self.record.lock().observed = Some(observed);
    }

    fn result_judged(&self, page: &Page, is_incomplete: bool, was_unauthorized: bool) {
        let mut record = self.record.lock();
        record.url_after = page.top().map(|top| top.url).unwrap_or_default();
        (record.is_incomplete, record.was_unauthorized) = (is_incomplete, was_unauthorized);
    }

    fn succeeded(&self) {
        if let Some(action) = self.action.clone() {
            (self.on_success)(action, StepRecord { screenshot: None, ..self.record() });
        }
    }
}

/// The query is left out, because cutting the line could leave half of a credential that masking would miss.
fn request_line(request: &Request) -> String {
    let first = request.redirects.first().unwrap_or(&request.exchange);
    let path = first.url.split(['?', '#']).next().unwrap_or_default();
    format!("{} {} {}", first.method, shortened(path, 200), request.result())
}
