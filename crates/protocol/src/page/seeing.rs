//! Reading a document: its outline, its changes, its text, and the elements that a selector names.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript};
use crate::calls::calls;

calls!(SeeingCalls for PageScript {
    DescribeElement => Described,
});

#[derive(Debug, Serialize, TS)]
pub struct DescribeElement {
    pub node: NodeId,
}

/// An element with the words that a reply uses for it.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct Described {
    pub node: NodeId,
    pub role: String,
    pub name: String,
    /// The element has no name, and `name` is a hint from its id, class or image.
    pub guessed: bool,
}
