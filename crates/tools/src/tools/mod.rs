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
mod tabs;
mod workflow;

use std::sync::LazyLock;

use crate::dispatch::{Declaration, Registry};

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let (workflow, extract) = (Declaration::of::<workflow::Workflow>(), Declaration::of::<extract::Extract>());
    let groups =
        [tabs::tools(), page::tools(), input::tools(), vec![workflow], devtools::tools(), vec![extract], data::tools()];
    Registry(groups.into_iter().flatten().collect())
});
