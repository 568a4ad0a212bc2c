//! The list of tools, with their types erased.

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};
use tabwright_browser::Result;
use tabwright_protocol::agent::ToolSet;

use super::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext};
use crate::{
    arguments::{self, Format, Schema, Shared},
    response::Reply,
};

/// The object-safe part of `Tool`: a call whose arguments have been read.
pub(super) trait ErasedTool: Send + Sync {
    fn scope(&self) -> Result<Scope>;
    fn formats(&self) -> &'static [Format];
    fn record_as(&self) -> RecordAs;
    fn run(self: Box<Self>, context: &ToolContext) -> BoxFuture<'_, Result<Reply>>;
}

impl<T: Tool> ErasedTool for T {
    fn scope(&self) -> Result<Scope> {
        Tool::scope(self)
    }

    fn formats(&self) -> &'static [Format] {
        Tool::formats(self)
    }

    fn record_as(&self) -> RecordAs {
        Tool::record_as(self)
    }

    fn run(self: Box<Self>, context: &ToolContext) -> BoxFuture<'_, Result<Reply>> {
        Box::pin(Tool::run(*self, context))
    }
}

/// What a `Tool` declares. The trait documents each field.
pub struct Declaration {
    pub name: &'static str,
    pub description: &'static str,
    pub panel_wording: PanelWording,
    pub read_only: bool,
    pub destructive: bool,
    pub open_world: bool,
    pub(crate) sets: &'static [ToolSet],
    pub(crate) shared: &'static [Shared],
    pub(crate) schema: Schema,
    pub(crate) is_step: bool,
    pub(crate) reports_targets: bool,
    pub(crate) changes_current_tab: bool,
    pub(crate) script_result: Option<&'static str>,
    pub(crate) argument_role: fn(&[&str], &Arguments) -> Option<ArgumentRole>,
    pub(crate) split_into_steps: fn(&Arguments) -> Vec<Arguments>,
    pub(super) handles_cancellation: bool,
    pub(super) shows_logs: bool,
    pub(super) audit_detail: fn(&Arguments) -> String,
    pub(super) read_arguments: fn(Arguments) -> Result<Box<dyn ErasedTool>>,
}

impl Declaration {
    pub(crate) fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            panel_wording: T::PANEL_WORDING,
            read_only: T::READ_ONLY,
            destructive: T::DESTRUCTIVE,
            open_world: T::OPEN_WORLD,
            sets: T::SETS,
            shared: T::SHARED,
            schema: Schema::of::<T>(T::SHARED),
            is_step: T::IS_STEP,
            reports_targets: T::REPORTS_TARGETS,
            changes_current_tab: T::CHANGES_CURRENT_TAB,
            script_result: T::SCRIPT_RESULT,
            argument_role: T::argument_role,
            split_into_steps: T::split_into_steps,
            handles_cancellation: T::HANDLES_CANCELLATION,
            shows_logs: T::SHOWS_LOGS,
            audit_detail: T::audit_detail,
            read_arguments: |arguments| Ok(Box::new(arguments::read::<T>(arguments)?)),
        }
    }

    /// The JSON Schema that MCP clients are given.
    pub fn input_schema(&self) -> Map<String, Value> {
        self.schema.for_clients()
    }
}

/// In the order in which agents see them.
pub struct Registry(pub(crate) Vec<Declaration>);

impl Registry {
    pub fn in_set(&self, set: ToolSet) -> impl Iterator<Item = &Declaration> {
        self.0.iter().filter(move |tool| set == ToolSet::All || tool.sets.contains(&set))
    }

    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.0.iter().find(|tool| tool.name == name)
    }
}
