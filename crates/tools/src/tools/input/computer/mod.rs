mod arguments;
mod keyboard;
mod pointer;
mod screenshot;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result, Target,
    input::{
        Input,
        target::{self, ActionTarget, PointerTarget},
    },
    screenshot::coordinate_scale,
};
use tabwright_protocol::{agent::ToolSet, page::Point};
use tabwright_state::Effect;

use crate::{
    action::{IfUnchanged, action_options},
    arguments::{Format, Shared},
    dispatch::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext, argument_words},
    response::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct Computer {
    action: Action,
    /// The element: a ref, CSS, XPath, or its exact text or name. For a drag, where to drop.
    r#ref: Option<String>,
    /// Which match of `ref` to use, counting from 0.
    #[schemars(extend("emptyCountsWith" = ["ref"], "fillerWith" = []))]
    nth: Option<usize>,
    /// `[x, y]` in the pixels of a screenshot of the viewport, instead of `ref`.
    coordinate: Option<[f64; 2]>,
    /// The element to drag.
    start_ref: Option<String>,
    /// Where a drag starts, instead of `start_ref`.
    start_coordinate: Option<[f64; 2]>,
    /// `[x0, y0, x1, y1]` in the pixels of a screenshot of the viewport, for `zoom`.
    region: Option<[f64; 4]>,
    /// The text to type or select, or keys such as `cmd+a Backspace`. `cmd` is Command on macOS and Control elsewhere.
    text: Option<String>,
    /// Modifier keys to hold during the action: `ctrl`, `shift`, `alt`, `cmd` or `meta`, joined by `+`.
    modifiers: Option<String>,
    /// How long to wait, or how long a drag takes, in seconds. At most 30.
    duration: Option<f64>,
    /// `down` by default.
    #[schemars(extend("onlyWith" = ["action=scroll"]))]
    scroll_direction: Option<Direction>,
    /// How far to scroll, in ticks of 100 pixels. The default is 3.
    #[schemars(extend("onlyWith" = ["action=scroll"]))]
    scroll_amount: Option<f64>,
    /// How many times to click or to press the keys, at most 100. The target is looked up again for each click.
    repeat: Option<u32>,
    /// Drop on this side of `ref` instead of on its middle.
    #[schemars(extend("onlyWith" = ["action=left_click_drag", "action=mouse_up"]))]
    position: Option<Position>,
    /// Capture the whole page. A tall page is returned as tiles, or saved at full size with `output_file` (`.png` or
    /// `.jpg`).
    #[serde(default)]
    full_page: bool,
    /// Capture device pixels instead of CSS pixels, as far as the size limit allows.
    #[serde(default)]
    device_pixels: bool,
    /// Draw a pointer in the screenshot at the position of the last action.
    #[serde(default)]
    cursor: bool,
    /// Draw on the screenshot the ref of each link and control that is in the viewport.
    #[serde(default)]
    marks: bool,
    /// The answer to a confirm or prompt dialog that the action opens: `accept`, `dismiss`, or the text to enter.
    dialog: Option<String>,
    /// Your own name for the action, instead of `op_N`.
    opid: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Action {
    #[serde(alias = "click")]
    LeftClick,
    RightClick,
    MiddleClick,
    DoubleClick,
    TripleClick,
    #[serde(alias = "mouse_move")]
    Hover,
    LeftClickDrag,
    #[serde(alias = "left_mouse_down")]
    MouseDown,
    #[serde(alias = "left_mouse_up")]
    MouseUp,
    Type,
    Key,
    KeyDown,
    KeyUp,
    SelectText,
    Scroll,
    ScrollTo,
    Wait,
    Screenshot,
    Zoom,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Position {
    Before,
    After,
}

impl Tool for Computer {
    const NAME: &str = "computer";
    const DESCRIPTION: &str = "\
        Mouse, keyboard and screenshots. ref is a ref_N, CSS, XPath or exact text, and nth (from 0) picks among its \
        matches; coordinate is [x,y] on a viewport screenshot. Actions wait for their effects and report what \
        changed, so don't reread. type enters text at the caret; form_input replaces a value. key takes text like \
        \"cmd+a Backspace\"; modifiers is like \"ctrl+shift\". Drag from start_ref to ref, with position to drop \
        beside it. select_text selects text within ref. screenshot takes ref or full_page, and zoom a region \
        [x0,y0,x1,y1]; marks draws refs on either. dialog answers a confirm or prompt: accept, dismiss or text. duration \
        is in seconds, scroll_amount in 100px.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId, Shared::OutputFile];
    const SCRIPT_RESULT: Option<&str> = Some("Receipt");
    const PANEL_WORDING: PanelWording = &[
        ("left_click", "Click {}"),
        ("right_click", "Right-click {}"),
        ("middle_click", "Middle-click {}"),
        ("double_click", "Double-click {}"),
        ("triple_click", "Triple-click {}"),
        ("hover", "Point at {}"),
        ("left_click_drag", "Drag {}"),
        ("mouse_down", "Hold the mouse button {}"),
        ("mouse_up", "Release the mouse button {}"),
        ("type", "Type text {}"),
        ("key", "Press keys {}"),
        ("key_down", "Hold a key {}"),
        ("key_up", "Release a key {}"),
        ("select_text", "Select text {}"),
        ("scroll", "Scroll {}"),
        ("scroll_to", "Scroll {}"),
        ("wait", "Wait"),
        ("screenshot", "Take a screenshot {}"),
        ("zoom", "Take a screenshot {}"),
        ("", "Use the mouse or keyboard {}"),
    ];
    const IS_STEP: bool = true;
    const REPORTS_TARGETS: bool = true;

    fn scope(&self) -> Result<Scope> {
        use Action::*;
        self.check()?;
        // A wheel event over an element can change a number field or a slider. Scrolling the page itself only shows
        // more of it, so that counts as reading.
        let only_scrolls = self.action == Scroll && self.r#ref.is_none() && self.coordinate.is_none();
        let reads = matches!(self.action, Screenshot | Zoom | Wait | ScrollTo) || only_scrolls;
        Ok(Scope::Page(if reads { Effect::Reads } else { Effect::Acts }))
    }

    fn formats(&self) -> &'static [Format] {
        if matches!(self.action, Action::Screenshot | Action::Zoom) { &[Format::Png, Format::Jpeg] } else { &[] }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        use Action::*;
        let input = &context.actions()?.input();
        if matches!(self.action, Screenshot | Zoom) {
            return self.screenshot(context, input).await;
        }
        // Targets are found before the action begins, so that the action also watches their frames.
        let is_click = matches!(self.action, LeftClick | RightClick | MiddleClick | DoubleClick | TripleClick);
        let pointer_target = match self.target().filter(|_| is_click) {
            Some(target) => Some(target::find_unchecked(input, target).await?.into()),
            None => locate(context, input, self.target(), self.coordinate).await?,
        };
        let start = locate(context, input, self.start_ref.as_ref().map(Target::new), self.start_coordinate).await?;
        let precheck = async {
            match pointer_target {
                Some(PointerTarget::Element(element)) if is_click => {
                    Ok(Some(target::precheck_click(input, *element).await?.into()))
                }
                pointer_target => Ok(pointer_target),
            }
        };
        let act = async |pointer_target| {
            let reply = match self.action {
                Type | Key | KeyDown | KeyUp | SelectText => self.use_keyboard(context, input, pointer_target).await,
                Wait => {
                    context.gate.release_slot();
                    tokio::time::sleep(self.duration()).await;
                    Ok(Reply::saying(format!("waited {} s", self.duration().as_secs_f64())))
                }
                _ => self.use_pointer(input, pointer_target, start).await,
            }?;
            let refusal = input.take_form_error().map(|refusal| refusal.to_string());
            refusal.iter().for_each(|refusal| context.observer.form_refused(refusal));
            Ok(refusal.into_iter().fold(reply, Reply::note))
        };
        let if_unchanged = match self.action {
            Wait => IfUnchanged::Say,
            Scroll | ScrollTo | SelectText | KeyDown | KeyUp | MouseDown => IfUnchanged::KeepSilent,
            _ => IfUnchanged::Watch,
        };
        let options = action_options(self.opid.clone(), self.dialog.clone());
        context.actions()?.run(options, if_unchanged, precheck, |pointer_target| Box::pin(act(pointer_target))).await
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["action"])
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(matches!(self.action, Action::Screenshot | Action::Zoom))
    }

    fn argument_role(path: &[&str], arguments: &Arguments) -> Option<ArgumentRole> {
        let is = |action| arguments.get("action").is_some_and(|given| given == action);
        match path {
            ["ref" | "start_ref"] => Some(ArgumentRole::Target),
            ["start_coordinate"] => Some(ArgumentRole::Coordinate { target: "start_ref", nth: 0, any_element: false }),
            ["coordinate"] => Some(ArgumentRole::Coordinate {
                target: "ref",
                nth: usize::from(is("left_click_drag")),
                any_element: is("scroll"),
            }),
            ["text"] if is("type") => Some(ArgumentRole::TypedText),
            ["text"] => Some(ArgumentRole::Keys),
            ["region"] => Some(ArgumentRole::VisitOnly),
            ["dialog"] => Some(ArgumentRole::DialogAnswer),
            ["opid"] => Some(ArgumentRole::CallOnly),
            _ => None,
        }
    }
}

impl Computer {
    fn target(&self) -> Option<Target> {
        self.r#ref.clone().map(|selector| Target { selector, nth: self.nth })
    }
}

async fn locate(
    context: &ToolContext,
    input: &Input<'_>,
    target: Option<Target>,
    at: Option<[f64; 2]>,
) -> Result<Option<PointerTarget>> {
    Ok(match (target, at) {
        (Some(target), _) => Some(target::find(input, target).await?.into()),
        (None, Some([x, y])) => {
            let scale = coordinate_scale(context.page()?).await?;
            Some(PointerTarget::Point(Point { x: x / scale, y: y / scale }))
        }
        (None, None) => None,
    })
}

fn element_of(pointer_target: Option<PointerTarget>) -> Option<ActionTarget> {
    if let Some(PointerTarget::Element(element)) = pointer_target { Some(*element) } else { None }
}
