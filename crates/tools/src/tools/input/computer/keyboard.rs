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

use super::{Action, Computer, subject_of};
use crate::{dispatch::ToolContext, response::Reply};

impl Computer {
    pub(super) async fn use_keyboard(
        &self,
        context: &ToolContext,
        hands: &Input<'_>,
        place: Option<PointerTarget>,
    ) -> Result<Reply> {
        let mut subject = subject_of(place);
        if self.action == Action::SelectText {
            return self.select_text(hands, subject).await;
        }
        if let Some(subject) = &mut subject {
            keyboard::focus(hands, subject).await?;
        }
        match self.action {
            Action::Type => Ok(typed(keyboard::type_text(hands, self.text.as_deref().unwrap_or_default()).await?)),
            Action::KeyDown => self.strike(context, hands, KeyAction::Down, "holding").await,
            Action::KeyUp => self.strike(context, hands, KeyAction::Up, "released").await,
            _ => self.strike(context, hands, KeyAction::Press, "pressed").await,
        }
    }

    async fn strike(&self, context: &ToolContext, hands: &Input<'_>, stroke: KeyAction, verb: &str) -> Result<Reply> {
        let (chords, times) = (self.chords()?, self.repeat.unwrap_or(1) as usize);
        let total = chords.len() * times;
        let mut spells_secret = false;
        for (done, chord) in chords.iter().cycle().take(total).enumerate() {
            let so_far = || (done > 0).then(|| format!("{verb} {done} of {total} keys"));
            let struck =
                keyboard::press(hands, chord, stroke).await.map_err(|cause| PartialFailure::after(so_far(), cause))?;
            if struck.in_secret_field && chord.is_printable() && !std::mem::replace(&mut spells_secret, true) {
                context.observer.secret_typed(self.text.as_deref().unwrap_or_default(), false);
            }
            // The rest was meant for the page that was there.
            if struck.interrupted && done + 1 < total {
                let stopped =
                    format!("{verb} only {} of {total} keys: the page then left or opened a dialog", done + 1);
                return Ok(Reply::saying(stopped));
            }
        }
        let keys = if spells_secret { MARK.into() } else { shortened(self.text.as_deref().unwrap_or_default(), 80) };
        let repeats = if times > 1 { format!(" {times} times") } else { String::new() };
        Ok(Reply::saying(format!("{verb} {keys}{repeats}")))
    }

    async fn select_text(&self, hands: &Input<'_>, mut within: Option<ActionTarget>) -> Result<Reply> {
        let text = self.text.as_deref().filter(|text| !text.is_empty());
        let found = keyboard::select_text(hands, within.as_mut(), text).await?;
        let what = text.map_or("all text".to_owned(), |text| quoted(text, 80));
        let place = within.map(|subject| format!(" in {}", subject.element)).unwrap_or_default();
        let which = if found > 1 { format!(", the first of {found}") } else { String::new() };
        Ok(Reply::saying(format!("selected {what}{place}{which}")))
    }
}

fn typed(TypeResult { field, value }: TypeResult) -> Reply {
    let reply = Reply::saying(format!("typed into {field}"));
    match value.filter(|value| !matches!(value.value_match, ValueMatch::Same | ValueMatch::Contains)) {
        Some(value) => reply.note(format!("the page did not keep it as typed; it holds {}", quoted(&value.shown, 200))),
        None => reply,
    }
}
