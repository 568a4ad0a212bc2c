//! What the page script reports of the person's input while they record a macro.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript, input::SecretKind, locators::RecordedLocator};
use crate::calls::calls;

calls!(DemonstrationCalls for PageScript {
    WatchPerson => PersonEvents,
});

/// Starts or continues reporting the person's input. The page script stops by itself unless this is repeated, so that a
/// hub that dies leaves nothing listening.
#[derive(Debug, Serialize, TS)]
pub struct WatchPerson {
    /// When the recording began, in milliseconds since 1970. It also identifies the recording.
    pub since: i64,
    /// The DevTools binding through which events are sent at once, since the page may be about to unload.
    pub binding: &'static str,
    pub stop: bool,
}

/// The events since the last `WatchPerson`. The binding carries the same, so one event may arrive several times.
#[derive(Debug, Deserialize, TS)]
pub struct PersonEvents {
    pub since: i64,
    /// Identifies the document's copy of the page script.
    pub source: String,
    /// Each with its number, which rises within one source.
    pub events: Vec<(u32, PersonEvent)>,
    /// A code editor whose text can be read only once the hub has found its model.
    pub editor: Option<NodeId>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct PersonTarget {
    /// The same for one element throughout a recording.
    pub id: String,
    pub recorded: RecordedLocator,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PersonEvent {
    /// Sent as the button goes down, before the page can react.
    Click {
        target: PersonTarget,
        modifiers: Option<String>,
    },
    /// The last two clicks were one double click.
    DoubleClick,
    RightClick {
        target: PersonTarget,
    },
    Hover {
        target: PersonTarget,
    },
    /// The press on that element turned out not to be a click.
    Retract {
        id: String,
    },
    Drag {
        from: PersonTarget,
        to: PersonTarget,
    },
    /// Sent again with the same `edit` as the value changes.
    Fill {
        target: PersonTarget,
        edit: u32,
        values: Vec<String>,
        kind: FillKind,
        secret: Option<SecretKind>,
    },
    /// An option of a list that the page draws itself. `field` is the dropdown or text box that the list belongs to.
    Choose {
        option: PersonTarget,
        label: String,
        field: Option<PersonTarget>,
    },
    Key {
        target: Option<PersonTarget>,
        keys: String,
    },
    Upload {
        target: PersonTarget,
        is_drop: bool,
    },
    PickerCancelled,
    /// The focus moved into a frame with this `src`.
    EnteredFrame {
        url: String,
    },
    /// The page's own script is going back or forward.
    PageTraversed,
    Missed {
        gap: Gap,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FillKind {
    /// The whole value of a one-line field, a date or a slider.
    Line,
    /// The whole text of a text area or an editor.
    Text,
    /// What was added at the end of such a text.
    Append,
    /// The labels of the chosen options.
    Choice,
    Toggle,
}

/// Something that the person did, or may have done, of which no step could be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Gap {
    OtherSite,
    OtherFrame,
    OtherTab,
    TooEarly,
    Interrupted,
    Position,
    Drag,
    Typing,
    Editor,
    FilledByScript,
    TooLong,
    TooManySteps,
    Unreadable,
}
