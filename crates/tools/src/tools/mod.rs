//! One file for each tool, and one line in its folder's `mod.rs`.

macro_rules! tools {
    ($($module:ident::$tool:ident,)+) => {
        $(pub(crate) mod $module;)+

        pub const TOOLS: &[crate::dispatch::tool::Declaration] = &[$(crate::dispatch::tool::Declaration::of::<$module::$tool>()),+];
    };
}

pub mod data;
mod devtools;
mod extract;
pub mod input;
pub mod page;
#[cfg(test)]
mod reference;
mod tabs;
mod workflow;

use crate::dispatch::tool::Declaration;

/// In the order in which agents see them.
pub(crate) const ALL: &[&[Declaration]] = &[
    tabs::TOOLS,
    page::TOOLS,
    input::TOOLS,
    &[Declaration::of::<workflow::Workflow>()],
    devtools::TOOLS,
    &[Declaration::of::<extract::Extract>()],
    data::TOOLS,
];
