use tabwright_browser::{
    Result,
    error::PartialFailure,
    input::{
        Input,
        keyboard::{self, KeyAction, TypeResult},
        target::{ActionTarget, PointerTarget},
    },
    text::{quoted, shortened},
};
use tabwright_policy::MARK;
use tabwright_protocol::page::input::ValueMatch;

use super::{Action, Computer, element_of};
use crate::{dispatch::ToolContext, response::Reply};

impl Computer {
    pub(super) async fn use_keyboard(
        &self,
        context: &ToolContext,
        input: &Input<'_>,
        target: Option<PointerTarget>,
    ) -> Result<Reply> {
        let mut element = element_of(target);
        if self.action == Action::SelectText {
            return self.select_text(input, element).await;
        }
        if let Some(element) = &mut element {
            keyboard::focus(input, element).await?;
        }
        match self.action {
            Action::Type => Ok(typed(keyboard::type_text(input, self.text.as_deref().unwrap_or_default()).await?)),
            Action::KeyDown => self.press_keys(context, input, KeyAction::Down, "holding").await,
            Action::KeyUp => self.press_keys(context, input, KeyAction::Up, "released").await,
            _ => self.press_keys(context, input, KeyAction::Press, "pressed").await,
        }
    }

    async fn press_keys(
        &self,
        context: &ToolContext,
        input: &Input<'_>,
        key_action: KeyAction,
        verb: &str,
    ) -> Result<Reply> {
        let (chords, times) = (self.chords()?, self.repeat.unwrap_or(1) as usize);
        let total = chords.len() * times;
        let mut typed_secret = false;
        for (done, chord) in chords.iter().cycle().take(total).enumerate() {
            let so_far = || (done > 0).then(|| format!("{verb} {done} of {total} keys"));
            let pressed = keyboard::press(input, chord, key_action)
                .await
                .map_err(|cause| PartialFailure::after(so_far(), cause))?;
            if pressed.in_secret_field && chord.is_printable() && !std::mem::replace(&mut typed_secret, true) {
                context.observer.secret_typed(self.text.as_deref().unwrap_or_default(), false);
            }
            // The remaining keys were meant for the page as it was before it navigated or opened a dialog.
            if pressed.interrupted && done + 1 < total {
                let stopped =
                    format!("{verb} only {} of {total} keys: the page then left or opened a dialog", done + 1);
                return Ok(Reply::saying(stopped));
            }
        }
        let keys = if typed_secret { MARK.into() } else { shortened(self.text.as_deref().unwrap_or_default(), 80) };
        let repeats = if times > 1 { format!(" {times} times") } else { String::new() };
        Ok(Reply::saying(format!("{verb} {keys}{repeats}")))
    }

    async fn select_text(&self, input: &Input<'_>, mut within: Option<ActionTarget>) -> Result<Reply> {
        let text = self.text.as_deref().filter(|text| !text.is_empty());
        let found = keyboard::select_text(input, within.as_mut(), text).await?;
        let what = text.map_or("all text".to_owned(), |text| quoted(text, 80));
        let location = within.map(|target| format!(" in {}", target.element)).unwrap_or_default();
        let which = if found > 1 { format!(", the first of {found}") } else { String::new() };
        Ok(Reply::saying(format!("selected {what}{location}{which}")))
    }
}

fn typed(TypeResult { field, value }: TypeResult) -> Reply {
    let reply = Reply::saying(format!("typed into {field}"));
    match value.filter(|value| !matches!(value.value_match, ValueMatch::Same | ValueMatch::Contains)) {
        Some(value) => reply.note(format!("the page did not keep it as typed; it holds {}", quoted(&value.shown, 200))),
        None => reply,
    }
}
