//! The ids by which agents refer to tabs, groups and windows.
//!
//! Chrome's own ids are long, collide between profiles and are reused after a browser restart. Agents therefore see
//! public ids, which all come from one stored counter.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! public_ids {
    ($($name:ident),+) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}
public_ids!(TabId, GroupId, WindowId);
