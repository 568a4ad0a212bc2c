use tabwright_browser::{
    Result,
    error::PartialFailure,
    input::{
        Input,
        drag::{self, DragOptions},
        mouse::{self, Button, ClickOptions},
        scroll::{self, ScrollOptions, ScrollResult},
        target::{self, PointerTarget},
    },
};
use tabwright_protocol::page::input::Side;

use super::{Action, Computer, Direction, Position};
use crate::{arguments::bad_combination, response::Reply};

const DEFAULT_TICKS: f64 = 3.0;

impl Computer {
    pub(super) async fn use_pointer(
        &self,
        input: &Input<'_>,
        target: Option<PointerTarget>,
        start: Option<PointerTarget>,
    ) -> Result<Reply> {
        let drag = DragOptions { duration: self.duration(), modifiers: self.modifiers()? };
        let side = self.position.map(|position| match position {
            Position::Before => Side::Before,
            Position::After => Side::After,
        });
        let onto = self.position.map_or("to".to_owned(), |position| position.to_string());
        Ok(Reply::saying(match (self.action, target, start) {
            (Action::Scroll, target, _) => self.scroll(input, target).await?,
            (Action::MouseDown, target, _) => {
                format!("holding the button on {}", drag::mouse_down(input, target, drag.modifiers).await?)
            }
            (Action::MouseUp, target, _) => {
                format!("released the button on {}", drag::mouse_up(input, target, side, drag).await?)
            }
            (Action::ScrollTo, Some(PointerTarget::Element(mut found)), _) => {
                scroll::into_view(input, &mut found).await?;
                format!("scrolled to {}", found.element)
            }
            (Action::Hover, Some(mut target), _) => {
                format!("hovered over {}", mouse::hover(input, &mut target).await?)
            }
            (Action::LeftClickDrag, Some(mut to), Some(mut from)) => {
                let [source, destination] = drag::drag_and_drop(input, &mut from, &mut to, side, drag).await?;
                format!("dragged {source} {onto} {destination}")
            }
            (_, Some(target), _) => self.click(input, target).await?,
            (action, None, _) => return Err(bad_combination(format!("{action} needs ref or coordinate."))),
        }))
    }

    async fn click(&self, input: &Input<'_>, mut target: PointerTarget) -> Result<String> {
        let (verb, button, count) = match self.action {
            Action::RightClick => ("right-clicked", Button::Right, 1),
            Action::MiddleClick => ("middle-clicked", Button::Middle, 1),
            Action::DoubleClick => ("double-clicked", Button::Left, 2),
            Action::TripleClick => ("triple-clicked", Button::Left, 3),
            _ => ("clicked", Button::Left, 1),
        };
        if let (Action::LeftClick, PointerTarget::Element(option)) = (self.action, &target)
            && let Some(select) = tabwright_browser::input::forms::choose_native_option(input, &option.element).await?
        {
            return Ok(format!("chose {} in {select}", option.element));
        }
        let times = self.repeat.unwrap_or(1);
        let click = ClickOptions { button, count, modifiers: self.modifiers()?, is_last: times == 1 };
        let first = mouse::click(input, &mut target, click).await?;
        for done in 1..times {
            let again = async {
                target::find_again(input, &mut target).await?;
                mouse::click(input, &mut target, click).await
            };
            again
                .await
                .map_err(|cause| PartialFailure::after(Some(format!("{verb} {done} of {times} times")), cause))?;
        }
        Ok(if times == 1 { format!("{verb} {first}") } else { format!("{verb} {first} {times} times") })
    }

    async fn scroll(&self, input: &Input<'_>, target: Option<PointerTarget>) -> Result<String> {
        let direction = self.scroll_direction.unwrap_or_default();
        let pixels = self.scroll_amount.unwrap_or(DEFAULT_TICKS) * scroll::TICK_PIXELS;
        let distance = match direction {
            Direction::Up | Direction::Left => -pixels,
            Direction::Down | Direction::Right => pixels,
            Direction::Top => f64::NEG_INFINITY,
            Direction::Bottom => f64::INFINITY,
        };
        let vertical = !matches!(direction, Direction::Left | Direction::Right);
        let options = ScrollOptions { vertical, distance, modifiers: self.modifiers()? };
        if scroll::over_pdf(input, target.as_ref(), options).await? {
            return Ok("turned the wheel over the PDF; a screenshot shows where it is now".to_owned());
        }
        let scrolled = scroll::by(input, target, options).await?;
        let Some(ScrollResult { scroller, position }) = scrolled else {
            return Ok("turned the wheel; nothing there has a scrollbar that way".to_owned());
        };
        let what = scroller.map_or("the page".to_owned(), |scroller| scroller.to_string());
        let at = format!("{:.0} of {:.0} px", position.at, position.max);
        Ok(if position.moved > 0.0 {
            format!("scrolled {what} to {at}")
        } else {
            format!("{what} did not move from {at}")
        })
    }
}
