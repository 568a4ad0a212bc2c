use tabwright_browser::{Element, Page, Target, navigation::NavigationResult, settle::Settled};
use tabwright_protocol::page::{Point, Rect};
use tabwright_state::TabHandle;

/// Follows one call as it runs. Workflows implement it to record macros and reports, so that no other code needs to
/// know of those. An observer's failures never fail the call.
#[async_trait::async_trait]
pub trait CallObserver: Send + Sync {
    /// True for a workflow's step, whose changes to the page are reported once, at the end of the workflow.
    fn defers_receipt(&self) -> bool;

    /// Whether the call names an element by a ref.
    fn uses_ref(&self) -> bool;

    /// Whether the next `before_input` should be given a position even if that costs a round trip.
    fn wants_position(&self) -> bool;

    fn tab_entered(&self, tab: &TabHandle);

    async fn before_tool(&self, page: &Page);

    /// The action has found an element, and has sent it no input yet.
    fn target_found(&self, target: &Target, element: &Element);

    /// The last chance to examine the elements given to `target_found` before the action changes them.
    async fn examine_targets(&self, page: &Page);

    /// Input is about to go to `element`. `is_pointer` says that the mouse goes to `point`; for keys, `point` is the
    /// centre of `bounds`.
    async fn before_input(&self, page: &Page, element: &Element, point: Point, bounds: Rect, is_pointer: bool);

    /// Text went into a password, card or code field.
    fn secret_typed(&self, text: &str, is_card: bool);

    fn settled(&self, page: &Page, navigation: Option<&NavigationResult>, settled: &Settled);

    /// Chrome did not send a form, because one of its fields is invalid.
    fn form_refused(&self, _reason: &str) {}

    /// Called only for a script's call, at the moment when the page's changes are read, so that whatever this asks of
    /// the page travels in the same command.
    async fn while_reading_changes(&self, _page: &Page) {}

    /// The action has settled, and its receipt is written.
    async fn after_action(&self, _page: &Page) {}

    /// For a tool that succeeds with a result that may be partial. `was_unauthorized` means that it met a 401.
    fn result_judged(&self, page: &Page, is_incomplete: bool, was_unauthorized: bool);

    fn succeeded(&self);
}
