mod text;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    BrowserError, Element, Fault, Result, Target, dom,
    inspect::{
        self,
        pick::{self, Picked},
    },
    text::origin_of,
};
use tabwright_protocol::ErrorCode;
use tabwright_state::Effect;

use crate::{
    action::{pointed_reply, with_picture},
    arguments::{Shared, bad_combination, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext},
    response::Reply,
};

const MAX_PROPERTIES: usize = 20;
const MAX_PROPERTY_CHARS: usize = 100;
const PICK_TIMEOUT: Duration = Duration::from_mins(5);

#[derive(Deserialize, JsonSchema)]
pub struct Inspect {
    /// The element: a ref or any other selector. CSS also finds a hidden one.
    r#ref: Option<String>,
    /// Up to 20 CSS properties to explain in full, such as `color`, `margin` or `--brand`. By default, the most telling
    /// of those that the page sets.
    #[serde(default)]
    properties: Vec<String>,
    /// Instead of `ref`: ask the person to click the element, and wait up to five minutes.
    #[serde(default)]
    pick: bool,
}

#[derive(Debug, thiserror::Error)]
enum PickError {
    #[error("The person cancelled without pointing. Ask them in the conversation which element they mean.")]
    Cancelled,
    #[error("The person did not point in {} s. Tell them in the conversation what you need.", PICK_TIMEOUT.as_secs())]
    NoAnswer,
    #[error(
        "The person pointed into a frame of {0}, which this agent may not read. read_page with the frame's ref asks for access."
    )]
    NotGranted(String),
}

impl Fault for PickError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Cancelled => ErrorCode::Denied,
            Self::NoAnswer => ErrorCode::NeedsUser,
            Self::NotGranted(_) => ErrorCode::NeedsPermission,
        }
    }
}

impl Tool for Inspect {
    const NAME: &str = "inspect";
    const DESCRIPTION: &str = "An element's box, why it is hidden, CSS rules, listeners and component, with source lines. \
        pick: the person points at it.";
    const READ_ONLY: bool = true;
    const SHARED: &[Shared] = &[Shared::TabId];
    const PANEL_WORDING: PanelWording = &[("pick", "Ask you to point at something"), ("", "Inspect an element")];

    fn scope(&self) -> Result<Scope> {
        if self.pick == self.r#ref.as_ref().is_some_and(|selector| !selector.trim().is_empty()) {
            return Err(bad_combination("Give either a ref, or pick: true."));
        }
        let is_name = |name: &String| {
            let name = name.trim();
            (1..=MAX_PROPERTY_CHARS).contains(&name.len())
                && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
        };
        if self.properties.len() > MAX_PROPERTIES || !self.properties.iter().all(is_name) {
            return Err(invalid(
                "properties",
                format!("give up to {MAX_PROPERTIES} names, such as [\"color\", \"margin-top\"]"),
            ));
        }
        Ok(Scope::Page(Effect::Reads))
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let (element, reply) = match self.r#ref.filter(|_| !self.pick) {
            Some(selector) => (dom::resolve(page, &Target::new(selector)).await?, Reply::default()),
            None => Box::pin(ask_to_point(context)).await?,
        };
        let properties: Vec<_> = self.properties.iter().map(|name| css_name(name.trim())).collect();
        match Box::pin(inspect::inspect(page, &element, &properties)).await {
            Ok(inspection) => {
                Ok(reply.page(&element.document.url, text::describe(&context.secrets, &element, &inspection)))
            }
            // The person's note must not be lost with the element.
            Err(failure) if self.pick => Ok(reply.note(format!("it could not be inspected: {failure}"))),
            Err(failure) if matches!(failure.browser(), Some(BrowserError::NodeGone(_))) => {
                Err(dom::stale_element_error(page, &element).await)
            }
            Err(failure) => Err(failure),
        }
    }

    fn audit_detail(arguments: &Arguments) -> String {
        if arguments.get("pick").is_some_and(|pick| pick == true) { "pick".into() } else { String::new() }
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::Nothing
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["ref"]).then_some(ArgumentRole::Target)
    }
}

/// Also takes a name as JavaScript spells it, such as `backgroundColor`.
fn css_name(name: &str) -> String {
    if name.starts_with("--") {
        return name.to_owned();
    }
    let is_camel_case = name.starts_with(char::is_lowercase);
    name.chars()
        .flat_map(|c| (is_camel_case && c.is_uppercase()).then_some('-').into_iter().chain(c.to_lowercase()))
        .collect()
}

async fn ask_to_point(context: &ToolContext) -> Result<(Element, Reply)> {
    let page = context.page()?;
    let picked = match pick::take_pointed(page) {
        Some(pointed) => Picked::Sent(pointed),
        None => {
            let request = context.tabs().ask_to_point(&context.tab()?)?;
            context.report_progress(0, None, "waiting for the person to point".into());
            let prompt = format!("{} asks you to click the element that you mean. Esc cancels.", context.agent.label());
            tokio::select! {
                picked = pick::pick(page, &prompt) => picked?,
                () = request.declined() => Picked::Cancelled,
                () = tabwright_browser::time::sleep(PICK_TIMEOUT) => return Err(PickError::NoAnswer.into()),
            }
        }
    };
    // The person may have typed a password meanwhile.
    context.secrets.scan(page, context.tab()?.id()).run().await;
    match picked {
        Picked::Element(element) => {
            let reply = Reply::saying(format!("the person pointed at {element}"));
            let picture = pick::picture_of(page, &element).await;
            Ok((element, with_picture(reply, picture)))
        }
        Picked::Sent(pointed) => Ok((pointed.element.clone(), pointed_reply(pointed))),
        Picked::NotGranted(site) if page.gate().denies(site.as_str()) => {
            Err(PickError::NotGranted("a denied site".into()).into())
        }
        Picked::NotGranted(site) => Err(PickError::NotGranted(origin_of(site.as_str())).into()),
        Picked::Cancelled => Err(PickError::Cancelled.into()),
    }
}
