//! Calls that operate and judge the fields that a page builds itself.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::FieldValue;
use crate::page::{NodeId, outline::ElementDescription};

/// Finds the options of a list, or those that have appeared since `InspectField`.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FindOptions {
    pub node: NodeId,
    pub wanted: Vec<String>,
    /// If a virtual list has no exact match, it is then scrolled to this page, counting from 0.
    pub scroll_to_page: Option<u32>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// For each wanted text, the options that match it best.
    pub matches: Vec<Vec<ListOption>>,
    /// The options that are selected but were not asked for.
    pub extra_selected: Vec<ListOption>,
    pub labels: Vec<String>,
    /// The known labels that have a comma, in lower case.
    pub comma_labels: Vec<String>,
    /// What to click to open the list.
    pub opener: ElementDescription,
    /// The field's `aria-expanded`.
    pub expanded: Option<bool>,
    pub multiple: bool,
    /// The options say whether they are selected.
    pub has_state: bool,
    /// They say it with a check mark, and not with ARIA.
    pub has_marks: bool,
    /// Some options open a further list.
    pub is_nested: bool,
    /// The search box in the open list.
    pub filter: Option<ElementDescription>,
    pub scrolled: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListOption {
    pub element: ElementDescription,
    pub label: String,
    pub exact: bool,
    pub selected: bool,
    pub is_link: bool,
}

/// Finds a way to enter values that the field's kind does not settle, such as a date.
#[derive(Debug, Serialize, TS)]
pub struct PlanWidget {
    pub node: NodeId,
    pub values: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum WidgetPlan {
    Segments {
        segments: Vec<Segment>,
    },
    /// The values do not fit the field's segments.
    Format {
        example: String,
    },
    /// Type this text, which the field may parse only when it is left.
    ParsedText {
        text: String,
        is_date: bool,
    },
    Calendar,
    ColorPicker,
    Dropdown,
}

/// One part of a date or time, such as its month.
#[derive(Debug, Deserialize, TS)]
pub struct Segment {
    pub element: ElementDescription,
    /// `None` if it takes only the arrow keys.
    pub keys: Option<String>,
    pub number: f64,
}

/// Takes the focus from a field, as moving on would, and waits for the page's reaction.
#[derive(Debug, Serialize, TS)]
pub struct CommitField {
    pub node: NodeId,
    /// First sends the page an Enter that Chrome does not submit the form for.
    pub confirm: bool,
    pub refocus: bool,
}

/// Tries to close the open list of a field in a dialog with a press beside the field. Replies whether that closed it.
#[derive(Debug, Serialize, TS)]
pub struct CloseListInDialog {
    pub node: NodeId,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ReadWidget {
    pub node: NodeId,
    pub expected: Expected,
    pub reveal: bool,
}

/// With `exclusive`, nothing else may be selected.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Expected {
    Number { number: f64 },
    Color { color: String },
    Dates { dates: Vec<String> },
    List { wanted: Vec<String>, exclusive: bool },
    Dropdown { wanted: Vec<String>, labels: Vec<String>, exclusive: bool },
}

#[derive(Debug, Deserialize, TS)]
pub struct WidgetValue {
    pub value: FieldValue,
    pub verdict: Verdict,
    /// For each wanted option, whether it is chosen already.
    pub held: Vec<bool>,
    /// How many removable choices the field shows.
    pub chips: usize,
    /// The button that removes a choice which was not asked for.
    pub remover: Option<ElementDescription>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Holds,
    /// It also holds choices from before.
    HoldsMore,
    Lacks,
    /// Neither the field nor its options show what is chosen.
    Unknown,
}

/// Finds the next step towards a date in the calendar that has appeared since `PlanWidget`.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FindDay {
    pub node: NodeId,
    pub date: String,
    pub may_enter_year: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum CalendarStep {
    NoCalendar,
    Unavailable,
    EnteredYear,
    /// The button that turns towards the date, which is `distance` months away.
    Turn {
        element: ElementDescription,
        distance: i32,
    },
    Day {
        element: ElementDescription,
    },
}

/// Finds the two fields of a range, in an order in which neither has to pass the other. Empty if `node` is no range.
#[derive(Debug, Serialize, TS)]
pub struct FindRangeEnds {
    pub node: NodeId,
    pub values: [String; 2],
}

#[derive(Debug, Deserialize, TS)]
pub struct RangeEnd {
    pub element: ElementDescription,
    pub value: String,
}

/// Finds the input for a hex colour that has appeared since `PlanWidget`.
#[derive(Debug, Serialize, TS)]
pub struct FindColorInput {}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ColorInput {
    pub element: ElementDescription,
    pub omits_hash: bool,
}
