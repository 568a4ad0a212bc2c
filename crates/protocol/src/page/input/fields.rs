//! Calls that describe a field, set a native one, and read its value back.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::page::{NodeId, Rect, outline::ElementDescription};

/// Finds the field that `node` refers to, and describes how to fill it.
#[derive(Debug, Serialize, TS)]
pub struct InspectField {
    pub node: NodeId,
    pub reveal: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub element: ElementDescription,
    pub kind: FieldKind,
    pub secret: Option<SecretKind>,
    pub read_only: bool,
    /// The field lacks the focus, and has a listener of its own for presses of the mouse.
    pub listens_for_press: bool,
    pub widget: Option<Widget>,
    pub value: FieldValue,
    pub bounds: Rect,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum FieldKind {
    Line,
    Number,
    Lines,
    Editor,
    /// A row of inputs that take one character each.
    Boxes {
        boxes: Vec<NodeId>,
    },
    /// A select, or a date, time, colour or range input, whose picker is Chrome's own.
    Native,
    Toggle {
        radio: bool,
    },
    /// A list whose options are already on the page.
    List {
        multiple: bool,
    },
    /// A list whose options appear when it is clicked.
    Dropdown,
    Slider {
        min: Option<f64>,
        max: Option<f64>,
    },
    File,
    /// A button or a link, which typed keys could activate.
    Pressable,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SecretKind {
    Password,
    Card,
    Code,
}

/// What a field is beyond its [`FieldKind`], if that changes how it is filled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Widget {
    /// A text field with a list of options. It may or may not keep text that is none of them.
    Combobox,
    /// A combobox whose suggestions start a search.
    SearchBox,
    /// A text field that may parse, round or limit its number when it is left.
    Number,
    Range,
    /// A hidden range input, which takes the keys for a slider that the page draws.
    DrawnSlider,
    /// The handle of a slider that has no ARIA role, and keeps its value in an input beside it.
    Handle,
    MixedCheckbox,
    /// A text field with a pointer cursor, such as a title, whose app may ignore it until it has been clicked.
    ClickToEdit,
    /// A table cell that is editable itself. Its grid may still keep only what is typed into an editor that it opens.
    EditableCell,
}

/// Sets a [`FieldKind::Native`] field by script.
#[derive(Debug, Serialize, TS)]
pub struct SetField {
    pub node: NodeId,
    pub values: Vec<String>,
    pub append: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "why", rename_all = "camelCase")]
pub enum ValueRefusal {
    Format { example: String },
    OneValueOnly,
    NoSuchOption { wanted: String, options: Vec<String> },
    SeveralOptions { wanted: String, options: Vec<String> },
    OptionDisabled { wanted: String },
}

/// Reads a field and compares it with the wanted value. The page script compares, so a secret value need not leave the
/// page.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ReadField {
    pub node: NodeId,
    /// Defaults to the value that `SetField` gave the field.
    pub wanted: Option<String>,
    pub commit: Commit,
    pub blur: Blur,
    pub reveal: bool,
}

/// Whether to fire `change` before reading, as leaving the field would.
#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Commit {
    No,
    Yes,
    /// Fires it unless the value is different from the wanted one, in which case the hub will try again.
    UnlessDifferent,
}

/// Whether to take the focus from a text field and give it back before reading, for apps that read a field when it is
/// left.
#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Blur {
    No,
    /// Unless the input has started work, which may bring suggestions.
    IfIdle,
    Now,
}

/// Why the app may not have the value that a field shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Caveat {
    /// The field is to be left once the page has settled.
    BlurDue,
    /// Leaving the field might close it, or its suggestions.
    NotBlurred,
    /// The editor handled no paste, so the text may be in its DOM and not in its model.
    OnlyShown,
    /// A combobox kept the text, and none of its options was chosen.
    NoOption,
    /// The select is a menu: it acted on the choice, and went back to its first option.
    Menu,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FieldValue {
    /// The value, shortened, and masked if it is a secret.
    pub shown: String,
    pub masked: bool,
    pub length: usize,
    pub value_match: ValueMatch,
    /// The value has changed since `InspectField`.
    pub changed: bool,
    /// Why the field's form would reject the value.
    pub validation_message: Option<String>,
    /// Only set by a read that was asked to commit or to blur.
    pub caveat: Option<Caveat>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ValueMatch {
    Same,
    /// The field holds the wanted text and more.
    Contains,
    /// The field holds the same letters and digits, with other punctuation, spacing or case.
    Reformatted,
    /// The field holds as much of the wanted text as `maxlength` allows.
    Cut,
    /// The field has made chips of the text. `shown` has them, and `length` counts only what is left as text.
    Chips,
    Different,
}

/// Moves a range input to one step short of `number`. Replies with the sign of the step that is left, or with `None`
/// if the input cannot hold the number.
#[derive(Debug, Serialize, TS)]
pub struct ApproachValue {
    pub node: NodeId,
    pub number: f64,
}

/// Finds the first submit button of the field's form.
#[derive(Debug, Serialize, TS)]
pub struct FindSubmitter {
    pub node: NodeId,
}

/// Replies with the text that names an `<option>` to `SetField`, if it belongs to a select whose list is Chrome's own.
#[derive(Debug, Serialize, TS)]
pub struct NameOption {
    pub node: NodeId,
}

/// Finds the one field that is meant by a name which several elements have, such as a field and its caption.
#[derive(Debug, Serialize, TS)]
pub struct PickField {
    pub nodes: Vec<NodeId>,
    pub name: String,
}
