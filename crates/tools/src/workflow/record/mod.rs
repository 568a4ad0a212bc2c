//! What one call notes as it runs, so that it can become a macro's step or a page of a report.

pub mod screenshot;

use std::sync::Arc;

use parking_lot::Mutex;
use screenshot::Still;
use tabwright_browser::{Arrival, Element, Page, Settled, Target};
use tabwright_protocol::page::{Point, Rect, locators::RecordedLocator};
use tabwright_state::{TabHandle, TabId};

use super::{
    format::{Action, Arguments, inputs::SELECTORS},
    run::validate::step_tools,
};
use crate::{dispatch::context::Call, json::for_each_text};

/// These only look, so they are no part of "what the agent did" unless they write a file.
const LOOKING_TOOLS: [&str; 5] =
    ["read_page", "find", "get_page_text", "read_console_messages", "read_network_requests"];
const LOOKING_ACTIONS: [&str; 4] = ["screenshot", "zoom", "get", "list"];
const MAX_REQUESTS: usize = 30;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// An agent's own call.
    #[default]
    Single,
    /// A workflow's step, whose changes to the page are told with the whole.
    Step,
    /// A step with a picture and a receipt of its own.
    Filmed,
}

#[derive(Default)]
pub struct Take {
    mode: Mode,
    /// The call as a step, if it belongs in a macro of the agent's recent actions.
    pub action: Option<Action>,
    notes: Mutex<Notes>,
    /// Targets that were found before the action began.
    unportrayed: Mutex<Vec<(Target, Element)>>,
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

impl Take {
    pub fn single(tool: &str, arguments: &Arguments) -> Arc<Self> {
        Self::of(Mode::Single, tool, arguments)
    }

    pub fn of(mode: Mode, tool: &str, arguments: &Arguments) -> Arc<Self> {
        let turns_pages = ["url_template", "next", "scroll"].iter().any(|key| arguments.contains_key(*key));
        let only_looks = LOOKING_TOOLS.contains(&tool)
            || (tool == "extract" && !turns_pages)
            || arguments
                .get("action")
                .and_then(|action| action.as_str())
                .is_some_and(|action| LOOKING_ACTIONS.contains(&action));
        let action = match (tool, arguments.get("url")) {
            ("tabs_create", Some(url)) => Some(Action::visit(url.clone())),
            _ if arguments.contains_key("job") || (only_looks && !arguments.contains_key("output_file")) => None,
            _ => step_tools()
                .any(|known| known.name == tool)
                .then(|| Action { tool: tool.into(), arguments: arguments.clone() }),
        };
        Arc::new(Self { mode, action, ..Self::default() })
    }

    pub fn notes(&self) -> Notes {
        self.notes.lock().clone()
    }

    pub fn defers_receipt(&self) -> bool {
        self.mode == Mode::Step
    }

    pub fn entered(&self, handle: &TabHandle) {
        let mut notes = self.notes.lock();
        (notes.tab, notes.url_before) = (Some(handle.id), handle.info.url.clone());
    }

    pub fn typed_secret(&self, text: &str, is_card: bool) {
        let mut notes = self.notes.lock();
        notes.secrets.push(text.to_owned());
        notes.typed_password |= !is_card;
    }

    pub fn extracted(&self, page: &Page, is_incomplete: bool, was_turned_away: bool) {
        let mut notes = self.notes.lock();
        notes.url_after = page.top().map(|top| top.url).unwrap_or_default();
        (notes.is_incomplete, notes.was_turned_away) = (is_incomplete, was_turned_away);
    }

    pub fn settled(&self, page: &Page, arrival: Option<&Arrival>, settled: &Settled) {
        let mut notes = self.notes.lock();
        notes.receipt_is_deferred = self.defers_receipt();
        notes.loaded_a_page |= arrival.is_some_and(|arrival| arrival.is_new_document);
        notes.url_after = page.top().map(|top| top.url).unwrap_or_default();
        notes.was_turned_away = settled.requests.iter().any(|request| request.status() == Some(401));
        if self.mode != Mode::Single {
            let requests = settled.requests.iter().filter(|request| request.is_api_call() || request.is_document());
            // Without the query, so that no half of a credential is left by a cut.
            let line = |request: &tabwright_browser::network::Request| {
                let first = request.redirects.first().unwrap_or(&request.exchange);
                let path = first.url.split(['?', '#']).next().unwrap_or_default();
                format!("{} {} {}", first.method, tabwright_browser::text::shortened(path, 200), request.result())
            };
            notes.requests = requests.take(MAX_REQUESTS).map(line).collect();
        }
    }

    fn has_argument(&self, key: &str) -> bool {
        self.action.as_ref().is_some_and(|action| action.arguments.contains_key(key))
    }
}

impl Action {
    pub fn visit(url: serde_json::Value) -> Self {
        Self { tool: "navigate".into(), arguments: Arguments::from_iter([("url".into(), url)]) }
    }
}

/// The refs among a call's selectors.
pub fn refs_in(arguments: &Arguments) -> Vec<Target> {
    let mut refs = Vec::new();
    for_each_text(&mut arguments.clone().into(), |key, text| {
        refs.extend(
            Some(Target::new(&*text)).filter(|target| SELECTORS.contains(&key) && target.reference().is_some()),
        );
    });
    refs
}

// All of this is bookkeeping: a failure costs the macro a locator, and the call nothing.
impl Call {
    async fn portrait_of(&self, element: &Element) -> Option<RecordedLocator> {
        self.page().ok()?.portray(element, self.take.mode != Mode::Single).await.ok()
    }

    /// An action has found its target, and has sent no input to it yet.
    pub(crate) async fn note_found(&self, target: &Target, element: &Element) {
        let is_known = self.take.notes.lock().found.iter().any(|(known, _)| known == target);
        if !is_known && (self.take.action.is_some() || self.take.mode != Mode::Single) {
            self.take.unportrayed.lock().push((target.clone(), element.clone()));
        }
        // Until the action begins, this can wait and go along with its other preparations.
        if self.gate.has_acted() {
            self.portray_found().await;
        }
    }

    pub(crate) async fn portray_found(&self) {
        let found = std::mem::take(&mut *self.take.unportrayed.lock());
        for (target, element) in found {
            let portrait = self.portrait_of(&element).await;
            self.take.notes.lock().found.extend(portrait.map(|portrait| (target, portrait)));
        }
    }

    /// For the tools that find their elements without `Hands`.
    pub(crate) async fn note_refs(&self) {
        let Some(action) =
            self.take.action.as_ref().filter(|action| !matches!(&*action.tool, "computer" | "form_input"))
        else {
            return;
        };
        let found = self.portray_refs(refs_in(&action.arguments)).await;
        self.take.notes.lock().found.extend(found);
    }

    pub async fn portray_refs(&self, refs: Vec<Target>) -> Vec<(Target, RecordedLocator)> {
        let mut found = Vec::new();
        for target in refs {
            let portrait = async {
                let page = self.page().ok()?;
                page.portray(&page.resolve(&target).await.ok()?, true).await.ok()
            };
            found.extend(portrait.await.map(|portrait| (target, portrait)));
        }
        found
    }

    /// Input is about to go to `element`.
    pub(crate) async fn note_aim(&self, element: &Element, at: Option<(Point, Rect)>) {
        let (Ok(page), Ok(handle), take) = (self.page(), self.tab(), &self.take) else { return };
        let wanted = ["start_coordinate", "coordinate"].iter().filter(|key| take.has_argument(key)).count();
        if wanted > 0
            && at.is_some()
            && take.notes.lock().pointed.len() < 2
            && let Some(portrait) = self.portrait_of(element).await
        {
            take.notes.lock().pointed.push(portrait);
        }

        let is_first = take.mode != Mode::Single && take.notes.lock().spot.is_none();
        let spot = match at {
            Some((point, bounds)) => StepTarget { point, bounds },
            None if is_first || handle.info.active => {
                let Ok(Some(bounds)) = page.bounds_of(element).await else { return };
                StepTarget { point: bounds.centre(), bounds }
            }
            None => return,
        };
        if is_first {
            let still = if take.mode == Mode::Filmed { Still::of(self).await } else { None };
            let mut notes = take.notes.lock();
            (notes.spot, notes.still) = (Some(spot), still);
        }
        page.move_cursor(spot.point, handle.info.active);
    }
}
