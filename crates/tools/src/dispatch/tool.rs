//! The `Tool` trait. Everything that the dispatcher, the guards, workflows, the audit log and the reference need to
//! know about a tool is declared here, so none of them names a tool.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tabwright_browser::Result;
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;
use url::Url;

use super::ToolContext;
use crate::{
    arguments::{Format, Shared},
    response::Reply,
};

/// A call's arguments as the agent wrote them.
pub type Arguments = Map<String, Value>;

/// How the side panel describes a tool's calls, as pairs. The first pair applies whose first text is empty or is the
/// first word of the call's audit detail. In its second text, `{}` stands for the rest of the detail and `{path}` for
/// the URL's path. A wording says what was tried, and not that it happened.
pub type PanelWording = &'static [(&'static str, &'static str)];

/// Implemented by the struct of a tool's arguments. The comments on its fields appear in the tool reference and in
/// errors about arguments.
pub trait Tool: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const NAME: &'static str;
    /// All that an agent is told about the tool. Keep it short: every conversation pays for it in tokens.
    const DESCRIPTION: &'static str;
    const PANEL_WORDING: PanelWording;
    /// The tool sets that include it, besides `all`.
    const SETS: &'static [ToolSet] = &[];
    /// True if it changes nothing, whatever its arguments.
    const READ_ONLY: bool = false;
    /// False if it cannot delete or overwrite anything, whatever its arguments. MCP clients are told.
    const DESTRUCTIVE: bool = !Self::READ_ONLY;
    /// False if it neither reads a site nor sends anything to one. Codex asks the person before each call of a tool
    /// that is not read-only, unless both this and `DESTRUCTIVE` are false.
    const OPEN_WORLD: bool = true;
    /// The common arguments that it takes. The dispatcher reads them.
    const SHARED: &'static [Shared] = &[];
    /// True if it watches for cancellation itself, in order to save its work. Otherwise cancelling drops its future.
    const HANDLES_CANCELLATION: bool = false;
    /// True if it shows a tab's logs. The call then fails unless the page's credential fields can be read first.
    const SHOWS_LOGS: bool = false;
    /// True if it can be a step of a workflow. It must then give `argument_role` for every argument that has one.
    const IS_STEP: bool = false;
    /// True if it finds every target through `Actions::input`, which reports them to the macro recorder. Otherwise the
    /// recorder looks up the call's refs itself, before the tool runs.
    const REPORTS_TARGETS: bool = false;
    /// True if it can make another tab the agent's current one.
    const CHANGES_CURRENT_TAB: bool = false;
    /// The TypeScript type of what a script receives, with the types of `script/globals.d.ts`. It must list whatever
    /// the tool gives to `Reply::field`. With `None`, scripts cannot call the tool.
    const SCRIPT_RESULT: Option<&'static str> = Some("Reply");

    /// Says what the call will touch. This is also the place to validate arguments, since nothing has happened yet.
    fn scope(&self) -> Result<Scope>;

    fn run(self, context: &ToolContext) -> impl Future<Output = Result<Reply>> + Send;

    /// The formats that `output_file` may name. Any other is refused before the tool runs.
    fn formats(&self) -> &'static [Format] {
        Format::TEXT
    }

    /// What the audit log says about the call. It must never include a script or text that is typed.
    fn audit_detail(_arguments: &Arguments) -> String {
        String::new()
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(Self::READ_ONLY)
    }

    /// The role of the value at `path`, which is an argument's name and, for a nested value, its innermost key.
    fn argument_role(_path: &[&str], _arguments: &Arguments) -> Option<ArgumentRole> {
        None
    }

    /// The steps that one call becomes in an exported macro.
    fn split_into_steps(arguments: &Arguments) -> Vec<Arguments> {
        vec![arguments.clone()]
    }
}

/// What the dispatcher checks and prepares before a tool runs.
#[derive(Debug, Clone)]
pub enum Scope {
    /// No particular tab. The tool can still reach tabs through `ToolContext::tabs`, which makes the same checks.
    Hub,
    /// A tab's page, with the debugger attached and the site granted.
    Page(Effect),
    /// A tab's logs or dialog, which are available even while its page does not respond.
    Tab(Effect),
    /// A tab that is about to navigate, so its present page need not work. If there is a `url`, it must be granted,
    /// and a tab is opened for an agent that has none.
    Navigation { url: Option<Url> },
}

/// What a successful call adds to the agent's recent actions, from which it can export a macro.
#[derive(Debug, Clone, PartialEq)]
pub enum RecordAs {
    Step,
    /// The call only reads, so it is worth replaying only if it writes an output file.
    StepIfSaved,
    /// A navigation to this URL.
    Visit(String),
    Nothing,
}

impl RecordAs {
    pub fn step_unless(only_reads: bool) -> Self {
        if only_reads { Self::StepIfSaved } else { Self::Step }
    }
}

/// What an argument means to a workflow. The role decides how an input's value is escaped inside the argument, and
/// what becomes of the argument when a macro is exported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArgumentRole {
    /// A ref or selector, which a macro may replace with a recorded locator.
    Target,
    /// A ref or selector that must remain a string.
    Selector,
    /// A CSS or XPath selector, in which `text=` means nothing.
    Css,
    /// A coordinate that is given instead of the argument `target`. The pointer goes there as its `nth` position in
    /// the call. With `any_element`, it does not matter where in the element under it the pointer is.
    Coordinate {
        target: &'static str,
        nth: usize,
        any_element: bool,
    },
    /// An address that the call goes to.
    Url,
    /// Part of an address that the call waits for.
    UrlPart,
    /// Page text that the call waits for.
    ExpectedText,
    Script,
    /// The value that a field is set to.
    FieldValue,
    /// Text that is typed at the caret, and may spread over several fields.
    TypedText,
    /// Keys to press or text to select. They are secret only if they were seen to go into a credential field.
    Keys,
    /// A value that is always treated as a secret.
    SecretValue,
    /// The answer to a dialog.
    DialogAnswer,
    /// Means something only to this one call, so a macro leaves it out.
    CallOnly,
    /// Names something that exists only during this visit to the page, so the call cannot go into a macro.
    VisitOnly,
}

impl ArgumentRole {
    pub fn is_selector(self) -> bool {
        matches!(self, Self::Target | Self::Selector | Self::Css)
    }
}
