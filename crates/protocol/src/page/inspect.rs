//! Calls that explain an element's layout and styles, and those for the person who points at one.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript, Rect, outline::ElementDescription};
use crate::calls::calls;

calls!(ElementCalls for PageScript {
    ExplainLayout => Layout,
    ReadComputedStyles => ComputedStyles,
    ShowPickPrompt => (),
    TakePointed => Option<ElementDescription>,
});

#[derive(Debug, Serialize, TS)]
pub struct ExplainLayout {
    pub node: NodeId,
}

#[derive(Debug, Deserialize, TS)]
#[ts(rename = "ElementLayout")]
pub struct Layout {
    /// The tag, id and first classes, such as `button#pay.primary`.
    pub tag: String,
    /// In its own frame's viewport. `None` if it is not laid out.
    pub bounds: Option<Rect>,
    /// Its display, and its position, padding, border and margin where it has any.
    pub facts: Vec<String>,
    pub obstacles: Vec<LayoutObstacle>,
}

/// Something that hides, clips or covers an element.
#[derive(Debug, Deserialize, TS)]
pub struct LayoutObstacle {
    /// Such as `hidden by display: none`. It reads on with the culprit, if there is one.
    pub effect: String,
    /// The other element that is the cause, and its tag.
    pub culprit: Option<(ElementDescription, String)>,
    /// The properties, of the culprit or else of the element, that have this effect.
    pub properties: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct ReadComputedStyles {
    pub node: NodeId,
    /// The properties whose longhands are wanted.
    pub names: Vec<String>,
    /// The properties whose values are wanted.
    pub asked: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct ComputedStyles {
    /// Logical properties are given as the physical ones that they mean for this element.
    #[ts(type = "Record<string, string[]>")]
    pub longhands: HashMap<String, Vec<String>>,
    #[ts(type = "Record<string, string>")]
    pub values: HashMap<String, String>,
    pub animated: Vec<String>,
    /// The tags of its ancestors, nearest first.
    pub ancestors: Vec<String>,
}

/// Shows a banner for a few seconds, during which no mouse press reaches the page. `None` removes it.
#[derive(Debug, Serialize, TS)]
pub struct ShowPickPrompt {
    pub text: Option<String>,
}

/// Takes the element that the extension's context menu marked with this token, if it is in this document.
#[derive(Debug, Serialize, TS)]
pub struct TakePointed {
    pub token: String,
}
