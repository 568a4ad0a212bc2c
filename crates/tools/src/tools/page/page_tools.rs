use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::{
    Fault, Result,
    page_tools::{self, CallOutcome, PageTool, PageToolError},
    text::quoted,
};
use tabwright_protocol::{ErrorCode, agent::ToolSet};
use tabwright_state::Effect;

use crate::{
    access::confirmations,
    action::IfUnchanged,
    arguments::{Shared, bad_combination},
    dispatch::{Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext, argument_words},
    response::Reply,
    tools::counted,
};

const NO_WEB_MCP: &str = "WebMCP is not available to this page. It needs https or localhost, and a Chrome that was \
    started with --enable-features=WebMCP or a site in its origin trial. Use the other tools.";

#[derive(Deserialize, JsonSchema)]
pub struct PageTools {
    /// The tool to call. Without it, the tools are listed.
    name: Option<String>,
    /// The tool's arguments, as its schema in the list describes them.
    input: Option<Map<String, Value>>,
}

#[derive(Debug, thiserror::Error)]
enum NoSuchTool {
    #[error("{NO_WEB_MCP}")]
    Unsupported,
    #[error("The page offers no tool {}. Call page_tools without arguments to list them.", quoted(.0, 60))]
    Unknown(String),
}

impl Fault for NoSuchTool {
    fn code(&self) -> ErrorCode {
        ErrorCode::NotFound
    }
}

#[derive(Debug, thiserror::Error)]
#[error("The tool was not called, because `input` lacks what its schema requires. Add these properties.")]
struct MissingInput(Vec<String>);

impl Fault for MissingInput {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }

    fn page_text(&self) -> Option<String> {
        Some(self.0.join(", "))
    }
}

impl Tool for PageTools {
    const NAME: &str = "page_tools";
    const DESCRIPTION: &str = "List or call the page's WebMCP tools.";
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars];
    const SCRIPT_RESULT: Option<&str> = Some("Receipt & { value?: unknown }");
    const PANEL_WORDING: PanelWording = &[("call", "Call the page's tool {}"), ("", "List the page's tools")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        match (&self.name, &self.input) {
            (Some(_), _) => Ok(Scope::Page(Effect::Acts)),
            (None, None) => Ok(Scope::Page(Effect::Reads)),
            (None, Some(_)) => Err(bad_combination("`input` needs the `name` of the tool to call.")),
        }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        // By the time that the page has answered this, it has also announced its tools.
        let is_supported = page.environment(&page.top()?).await?.has_web_mcp;
        let tools = page_tools::list(page);
        let is_unsupported = !is_supported && tools.is_empty();
        match self.name {
            None if is_unsupported => Ok(Reply::saying(NO_WEB_MCP)),
            None => Ok(listing(&tools, page_tools::is_list_incomplete(page))),
            Some(_) if is_unsupported => Err(NoSuchTool::Unsupported.into()),
            Some(name) => {
                let tool = tools.into_iter().find(|it| it.tool.name == name).ok_or(NoSuchTool::Unknown(name))?;
                call(context, tool, self.input.unwrap_or_default()).await
            }
        }
    }

    fn audit_detail(arguments: &Arguments) -> String {
        if arguments.contains_key("name") {
            format!("call {}", argument_words(arguments, &["name"]))
        } else {
            String::new()
        }
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(self.name.is_none())
    }
}

/// The line with which a navigation says that its page has tools.
pub fn hint(context: &ToolContext) -> Option<String> {
    let count = page_tools::list(context.page().ok()?).len();
    let is_offered = context.agent.identity.tools == ToolSet::All;
    (count > 0 && is_offered).then(|| format!("the page offers {}; see page_tools", counted(count, "tool")))
}

fn listing(tools: &[PageTool], is_incomplete: bool) -> Reply {
    let left_out = if is_incomplete { "; others are left out, being too many or too large" } else { "" };
    let reply = Reply::saying(format!("the page offers {}{left_out}", counted(tools.len(), "tool")));
    tools.chunk_by(|one, other| one.document.id == other.document.id).fold(reply, |reply, tools| {
        reply.page(tools[0].document.site.as_str(), tools.iter().map(describe).collect::<Vec<_>>().join("\n"))
    })
}

fn describe(listed: &PageTool) -> String {
    let tool = &listed.tool;
    let marks = [
        (tool.annotations.read_only, " (read-only)"),
        (tool.annotations.consequential, " (consequential)"),
        (listed.only_fills_form(), " (fills in a form)"),
    ];
    let marks: String = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
    let description = tool.description.split_whitespace().collect::<Vec<_>>().join(" ");
    let has_input = tool.input_schema.as_object().is_some_and(|schema| {
        schema.iter().any(|(key, value)| key != "type" && value.as_object().is_none_or(|fields| !fields.is_empty()))
    });
    let input = if has_input { format!("\n  input: {}", tool.input_schema) } else { String::new() };
    format!("{}{marks}: {description}{input}", tool.name)
}

async fn call(context: &ToolContext, called: PageTool, input: Map<String, Value>) -> Result<Reply> {
    let (page, gate, site) = (context.page()?, &context.gate, &called.document.site);
    gate.check_may_act(site.as_str())?;
    // Chrome does not check a call against the schema, and pages count on it that somebody does.
    let missing = missing_properties(&called.tool.input_schema, &input);
    if !missing.is_empty() {
        return Err(MissingInput(missing).into());
    }
    let masker = context.secrets.strict_masker();
    if let Some(confirmation) = confirmations::for_page_tool(gate, &called, &input, masker) {
        gate.confirm(context.tab()?.id(), site, confirmation, true).await?;
    }
    let calling = async {
        Ok(match page_tools::call(page, &called, input).await? {
            CallOutcome::Returned(output) if output["isError"] == true => {
                return Err(PageToolError::Failed(text_of(&output)).into());
            }
            CallOutcome::Returned(output) => {
                Reply::saying("returned").page(site.as_str(), text_of(&output)).field("value", output)
            }
            CallOutcome::FilledForm => Reply::saying("the tool only fills in its form, which has not been submitted"),
            CallOutcome::PageLeft => Reply::saying("the page was left before the tool returned"),
            CallOutcome::DialogOpened => Reply::saying("the tool waits on a dialog"),
        })
    };
    context.actions()?.run_simple(IfUnchanged::KeepSilent, calling).await
}

/// The required properties that are absent from `input` or from an object in it, such as `address.city`.
fn missing_properties(schema: &Value, input: &Map<String, Value>) -> Vec<String> {
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut missing: Vec<_> = required.filter(|name| !input.contains_key(*name)).map(str::to_owned).collect();
    for (name, value) in input {
        let Some(object) = value.as_object() else { continue };
        missing.extend(missing_properties(&schema["properties"][name], object).iter().map(|it| format!("{name}.{it}")));
    }
    missing
}

/// Many tools wrap their text as an MCP result does.
fn text_of(output: &Value) -> String {
    let is_wrapper = output.as_object().is_some_and(|it| it.keys().all(|key| key == "content" || key == "isError"));
    let parts = output["content"].as_array().filter(|_| is_wrapper);
    let texts: Option<Vec<_>> = parts.and_then(|parts| parts.iter().map(|part| part["text"].as_str()).collect());
    match (texts, output.as_str()) {
        (Some(texts), _) => texts.join("\n"),
        (None, Some(text)) => text.to_owned(),
        (None, None) => output.to_string(),
    }
}
