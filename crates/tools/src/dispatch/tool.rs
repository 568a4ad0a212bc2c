//! A tool is one declaration. Its schema, annotations, guards and reference entry all come from it.

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tabwright_browser::Result;
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;
use url::Url;

use super::context::Call;
use crate::{
    arguments::{self, Schema, Shared},
    response::{output::Format, reply::Reply},
    tools::ALL,
};

/// Implemented by the tool's arguments. The comments on its fields go to the reference and to argument errors.
pub trait Tool: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const NAME: &'static str;
    /// All that an agent is told of the tool. Every agent pays for each word in each conversation.
    const DESCRIPTION: &'static str;
    /// The smallest sets that hold it; `all` holds every tool.
    const SETS: &'static [ToolSet] = &[];
    /// True if no arguments make it change anything.
    const READ_ONLY: bool = false;
    /// Arguments that the dispatcher takes care of.
    const SHARED: &'static [Shared] = &[];
    /// True if it watches `caller.cancel` itself, to save its work. Otherwise cancelling drops it.
    const WINDS_DOWN: bool = false;
    /// True if it shows a tab's logs, which are withheld unless the page has said what its credential fields hold.
    const SHOWS_LOGS: bool = false;

    /// What the call will touch. It also checks what types cannot, before anything has happened.
    fn scope(&self) -> Result<Scope>;

    /// What `output_file` may end in. Any other ending is refused before anything has happened.
    fn formats(&self) -> &'static [Format] {
        Format::TEXT
    }

    fn run(self, call: &Call) -> impl Future<Output = Result<Reply>> + Send;
}

/// What the dispatcher makes ready, and checks, before a tool runs.
#[derive(Debug, Clone)]
pub enum Scope {
    /// No one tab.
    Hub,
    /// A tab's page, attached and admitted.
    Page(Effect),
    /// A tab's logs or dialog, which need no answer from its page.
    Tab(Effect),
    /// A tab that is about to be sent elsewhere, so its page need not work. With a URL, one is opened if the agent has none.
    Leaving { for_url: Option<Url> },
}

/// A call with its arguments read.
pub(crate) trait Prepared: Send + Sync {
    fn scope(&self) -> Result<Scope>;
    fn formats(&self) -> &'static [Format];
    fn run(self: Box<Self>, call: &Call) -> BoxFuture<'_, Result<Reply>>;
}

impl<T: Tool> Prepared for T {
    fn scope(&self) -> Result<Scope> {
        Tool::scope(self)
    }

    fn formats(&self) -> &'static [Format] {
        Tool::formats(self)
    }

    fn run(self: Box<Self>, call: &Call) -> BoxFuture<'_, Result<Reply>> {
        Box::pin(Tool::run(*self, call))
    }
}

type Prepare = fn(Map<String, Value>) -> Result<Box<dyn Prepared>>;

/// A tool with its type erased, as the registry holds it.
pub(crate) struct Declaration {
    pub name: &'static str,
    pub description: &'static str,
    pub sets: &'static [ToolSet],
    pub read_only: bool,
    pub shared: &'static [Shared],
    pub winds_down: bool,
    pub shows_logs: bool,
    pub schema: fn() -> Schema,
    pub prepare: Prepare,
}

impl Declaration {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            sets: T::SETS,
            read_only: T::READ_ONLY,
            shared: T::SHARED,
            winds_down: T::WINDS_DOWN,
            shows_logs: T::SHOWS_LOGS,
            schema: || Schema::of::<T>(T::SHARED),
            prepare: |arguments| Ok(Box::new(arguments::read::<T>(arguments)?)),
        }
    }

    pub fn in_set(set: ToolSet) -> impl Iterator<Item = &'static Self> {
        ALL.iter().copied().flatten().filter(move |tool| set == ToolSet::All || tool.sets.contains(&set))
    }
}

/// A tool as MCP lists it.
pub struct ToolSpec {
    pub name: &'static str,
    pub description: &'static str,
    pub input_schema: Map<String, Value>,
    pub read_only: bool,
}

pub fn catalog(set: ToolSet) -> Vec<ToolSpec> {
    let spec = |tool: &Declaration| ToolSpec {
        name: tool.name,
        description: tool.description,
        input_schema: (tool.schema)().for_clients(),
        read_only: tool.read_only,
    };
    Declaration::in_set(set).map(spec).collect()
}
