//! One thing that the person did, and the tool call that does the same.

use serde_json::{Value, json};
use tabwright_browser::{demonstration::Move, dialog::DialogAnswer};
use tabwright_protocol::page::{
    demonstration::{FillKind, Gap, PersonTarget},
    input::SecretKind,
};

use crate::workflow::format::Action;

/// The tool of a step that could not be recorded. A run stops there, and so cannot skip the step and say `done`.
pub const ASK_USER: &str = "ask_user";
pub const GAP_PREFIX: &str = "Not recorded: ";

#[derive(Debug, Clone)]
pub enum Act {
    /// `action` is the `computer` tool's.
    Pointer {
        action: &'static str,
        target: PersonTarget,
        modifiers: Option<String>,
    },
    Drag {
        from: PersonTarget,
        to: Box<PersonTarget>,
    },
    Fill(Fill),
    Key {
        target: Option<PersonTarget>,
        keys: String,
    },
    Upload {
        target: PersonTarget,
        is_drop: bool,
    },
    Move {
        to: Move,
        force: bool,
    },
    /// The answer to a dialog that no single step opened.
    Answer(Answer),
    Gap(Gap),
}

#[derive(Debug, Clone)]
pub struct Fill {
    pub target: PersonTarget,
    /// The page script's number for the edit. There is none for a choice from a list that the page draws.
    pub edit: Option<u32>,
    pub values: Vec<String>,
    pub kind: FillKind,
    pub secret: Option<SecretKind>,
    pub pick: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub message: String,
    pub answer: DialogAnswer,
    pub is_secret: bool,
}

/// A value that the person entered.
pub struct Entered<'a> {
    /// What the person saw the field called.
    pub label: String,
    pub text: &'a str,
    pub kind: EnteredKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EnteredKind {
    /// It is the whole argument, so later steps that mention it can follow its input.
    Whole,
    Part,
    Secret,
    /// A file's path, which no page is told.
    File,
}

/// Decides how a call names its elements, and what stands for its values.
pub trait Spelling {
    fn target(&mut self, target: &PersonTarget) -> Value;

    fn value(&mut self, entered: Entered) -> String;
}

impl Act {
    pub fn click(target: PersonTarget, modifiers: Option<String>) -> Self {
        Self::Pointer { action: "left_click", target, modifiers }
    }

    /// The element of a plain left click.
    pub fn clicked(&self) -> Option<&PersonTarget> {
        if let Self::Pointer { action: "left_click", target, modifiers: None } = self { Some(target) } else { None }
    }

    pub fn takes_dialog_answer(&self) -> bool {
        matches!(self, Self::Pointer { .. } | Self::Drag { .. } | Self::Fill(_) | Self::Key { .. })
    }

    pub fn is_fill(&self) -> bool {
        matches!(self, Self::Fill(_))
    }

    /// Whether anything that follows can be its outcome.
    pub fn has_effects(&self) -> bool {
        !matches!(self, Self::Pointer { action: "hover", .. } | Self::Move { .. } | Self::Gap(_))
    }

    pub fn has_target(&self) -> bool {
        !matches!(self, Self::Key { target: None, .. } | Self::Move { .. } | Self::Answer(_) | Self::Gap(_))
    }

    /// `answer` is for the dialog that the act opened.
    pub fn to_call(&self, answer: Option<&Answer>, spelling: &mut impl Spelling) -> Action {
        let (tool, arguments) = match self {
            Self::Pointer { action, target, modifiers } => {
                ("computer", json!({"action": action, "ref": spelling.target(target), "modifiers": modifiers}))
            }
            Self::Drag { from, to } => (
                "computer",
                json!({"action": "left_click_drag", "start_ref": spelling.target(from), "ref": spelling.target(to)}),
            ),
            Self::Fill(fill) => ("form_input", fill.arguments(spelling)),
            Self::Key { target, keys } => {
                let target = target.as_ref().map(|target| spelling.target(target));
                ("computer", json!({"action": "key", "text": keys, "ref": target}))
            }
            Self::Upload { target, is_drop } => {
                let path = spelling.value(Entered { label: "file".into(), text: "", kind: EnteredKind::File });
                let method = is_drop.then_some("drop");
                ("upload_file", json!({"ref": spelling.target(target), "paths": [path], "method": method}))
            }
            Self::Move { to, force } => {
                let url = match to {
                    Move::To(url) => url,
                    Move::Back => "back",
                    Move::Reload => "reload",
                };
                ("navigate", json!({"url": url, "force": force.then_some(true)}))
            }
            Self::Answer(answer) => ("dialog", json!({"action": answer.verb(), "text": answer.text(spelling)})),
            Self::Gap(gap) => (ASK_USER, json!({"message": format!("{GAP_PREFIX}{}", describe(*gap))})),
        };
        let Value::Object(mut arguments) = arguments else { unreachable!("each arm writes an object") };
        arguments.retain(|_, value| !value.is_null());
        if let Some(answer) = answer {
            arguments.insert("dialog".into(), answer.text(spelling).unwrap_or(answer.verb().into()).into());
        }
        Action::new(tool, arguments)
    }
}

impl Fill {
    pub fn label(&self) -> String {
        let fingerprint = self.target.recorded.locator.fingerprint.as_ref();
        let names = fingerprint.into_iter().flat_map(|it| [Some(&it.name), it.attributes.get("name")]).flatten();
        names.into_iter().find(|name| name.contains(char::is_alphanumeric)).map_or("text".into(), Clone::clone)
    }

    fn arguments(&self, spelling: &mut impl Spelling) -> Value {
        let mut entered = |text: &str, kind| spelling.value(Entered { label: self.label(), text, kind });
        let value = match (&self.values[..], self.kind) {
            ([only], _) if only.trim().is_empty() => json!(only),
            ([only], _) if self.secret.is_some() => json!(entered(only, EnteredKind::Secret)),
            ([only], FillKind::Toggle) => json!(only),
            // The line break or space before added text belongs to the macro, since a table's cells are trimmed.
            ([only], FillKind::Append) => {
                let (space, text) = only.split_at(only.len() - only.trim_start().len());
                let kind = if space.is_empty() { EnteredKind::Whole } else { EnteredKind::Part };
                json!(format!("{space}{}", entered(text, kind)))
            }
            ([only], _) => json!(entered(only, EnteredKind::Whole)),
            (several, _) => json!(several),
        };
        let label = format!("{} choice", self.label());
        let pick = self.pick.as_ref().map(|text| spelling.value(Entered { label, text, kind: EnteredKind::Whole }));
        json!({
            "ref": spelling.target(&self.target),
            "value": value,
            "append": (self.kind == FillKind::Append).then_some(true),
            "pick": pick,
        })
    }
}

impl Answer {
    fn verb(&self) -> &'static str {
        if self.answer == DialogAnswer::Dismiss { "dismiss" } else { "accept" }
    }

    fn text(&self, spelling: &mut impl Spelling) -> Option<String> {
        let DialogAnswer::Accept(Some(text)) = &self.answer else { return None };
        let kind = if self.is_secret { EnteredKind::Secret } else { EnteredKind::Part };
        (!text.is_empty()).then(|| spelling.value(Entered { label: self.message.clone(), text, kind }))
    }
}

fn describe(gap: Gap) -> &'static str {
    match gap {
        Gap::OtherSite => "what was done on a site that is not allowed",
        Gap::OtherFrame => "what was done in a frame of a site that is not allowed",
        Gap::OtherTab => "what was done in a new tab",
        Gap::TooEarly => "a click or key that came before the recorder had reached the new page",
        Gap::Interrupted => "what led to another page while Chrome had interrupted the recording",
        Gap::Position => "a click on a spot that is no control, such as a canvas or the background",
        Gap::Drag => "a drag",
        Gap::Typing => "typing outside a field",
        Gap::Editor => "a change in an editor whose text cannot be read",
        Gap::FilledByScript => "a password or card that was filled in for you, as by a password manager",
        Gap::TooLong => "a text of more than 200,000 characters",
        Gap::TooManySteps => "everything from here on, since a macro has at most 200 steps",
        Gap::Unreadable => "an action that the recorder could not read",
    }
}
