//! The part of the DevTools protocol that we use. Replies and events name only the fields that we read, and tolerate
//! the rest, since Chrome renames and adds fields between versions.

pub mod cookies;
pub mod css;
pub mod debugger;
pub mod demonstration;
pub mod dom;
pub mod emulation;
mod event;
pub mod fetch;
pub mod heap;
pub mod input;
pub mod inspect;
pub mod listeners;
pub mod network;
pub mod overlay;
pub mod page;
pub mod performance;
pub mod print;
pub mod runtime;
pub mod screen;
pub mod target;
pub mod tracing;
pub mod web_mcp;

pub(crate) use event::Event;

/// Marks a `Call` as a DevTools command.
pub struct DevTools;

/// A reply that holds nothing we read.
pub type Done = serde::de::IgnoredAny;

/// A DevTools session: `None` for the tab's own, or the id of a cross-site frame's or a worker's.
pub type Session = Option<std::sync::Arc<str>>;

/// Declares commands as `"Domain.method" Name { parameters } => Reply;`. Chrome takes `null` as "not given".
macro_rules! commands {
    ($($(#[$doc:meta])* $method:literal $name:ident { $($field:ident: $type:ty),* $(,)? } => $reply:ty;)+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Default, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl tabwright_protocol::Call<$crate::cdp::DevTools> for $name {
            const METHOD: &'static str = $method;
            type Reply = $reply;
        }
    )+};
}
pub(crate) use commands;

/// Declares replies and events. A missing field takes its default.
macro_rules! received {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }
    )+};
}
pub(crate) use received;
