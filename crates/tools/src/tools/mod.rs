//! The tools. To add one, write its file in one of the folders, and add its line to `tools!` in that folder's `mod.rs`.

/// Declares each tool's module, and a function that lists the tools in this order.
macro_rules! tools {
    ($($module:ident::$tool:ident,)+) => {
        $(pub(super) mod $module;)+

        pub fn tools() -> Vec<crate::dispatch::Declaration> {
            vec![$(crate::dispatch::Declaration::of::<$module::$tool>()),+]
        }
    };
}

mod data;
mod devtools;
mod extract;
mod input;
mod page;
#[cfg(test)]
mod reference;
mod run_script;
mod tabs;
mod workflow;

use std::sync::LazyLock;

use crate::dispatch::{Declaration, Registry};

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let programs = vec![Declaration::of::<workflow::Workflow>(), Declaration::of::<run_script::RunScript>()];
    let extract = vec![Declaration::of::<extract::Extract>()];
    let groups = [tabs::tools(), page::tools(), input::tools(), programs, devtools::tools(), extract, data::tools()];
    Registry(groups.into_iter().flatten().collect())
});

/// A count with its noun, such as `1 tab` or `3 tabs`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
