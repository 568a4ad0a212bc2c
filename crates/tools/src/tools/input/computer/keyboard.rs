use tabwright_browser::{Result, input::{Hands, Partway, Place, Stroke, Subject, Typed}, text::{quoted, shortened}};
use tabwright_policy::MARK;
use tabwright_protocol::page::input::ValueMatch;

use super::{Action, Computer, subject_of};
use crate::{dispatch::ToolContext, response::Reply};

impl Computer {
    pub(super) async fn use_keyboard(&self, context: &ToolContext, hands: &Hands<'_>, place: Option<Place>) -> Result<Reply> {
        let mut subject = subject_of(place);
        if self.action == Action::SelectText {
            return self.select_text(hands, subject).await;
        }
        if let Some(subject) = &mut subject {
            hands.focus(subject).await?;
        }
        match self.action {
            Action::Type => Ok(typed(hands.type_text(self.text.as_deref().unwrap_or_default()).await?)),
            Action::KeyDown => self.strike(context, hands, Stroke::Down, "holding").await,
            Action::KeyUp => self.strike(context, hands, Stroke::Up, "released").await,
            _ => self.strike(context, hands, Stroke::Press, "pressed").await,
        }
    }

    async fn strike(&self, context: &ToolContext, hands: &Hands<'_>, stroke: Stroke, verb: &str) -> Result<Reply> {
        let (chords, times) = (self.chords()?, self.repeat.unwrap_or(1) as usize);
        let total = chords.len() * times;
        let mut spells_secret = false;
        for (done, chord) in chords.iter().cycle().take(total).enumerate() {
            let so_far = || (done > 0).then(|| format!("{verb} {done} of {total} keys"));
            let struck = hands.strike(chord, stroke).await.map_err(|cause| Partway::after(so_far(), cause))?;
            if struck.in_secret_field && chord.prints() && !std::mem::replace(&mut spells_secret, true) {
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

    async fn select_text(&self, hands: &Hands<'_>, mut within: Option<Subject>) -> Result<Reply> {
        let text = self.text.as_deref().filter(|text| !text.is_empty());
        let found = hands.select_text(within.as_mut(), text).await?;
        let what = text.map_or("all text".to_owned(), |text| quoted(text, 80));
        let place = within.map(|subject| format!(" in {}", subject.element)).unwrap_or_default();
        let which = if found > 1 { format!(", the first of {found}") } else { String::new() };
        Ok(Reply::saying(format!("selected {what}{place}{which}")))
    }
}

fn typed(Typed { field, value }: Typed) -> Reply {
    let reply = Reply::saying(format!("typed into {field}"));
    match value.filter(|value| !matches!(value.value_match, ValueMatch::Same | ValueMatch::Contains)) {
        Some(value) => reply.note(format!("the page did not keep it as typed; it holds {}", quoted(&value.shown, 200))),
        None => reply,
    }
}
