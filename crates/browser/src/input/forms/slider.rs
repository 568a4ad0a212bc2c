//! Sliders and spin buttons that pages draw themselves. They are stepped with the arrow keys.

use tabwright_protocol::page::input::AwaitFrames;

use super::{Entry, Filled, Open};
use crate::{
    Result,
    input::{Chord, Hands, Stroke, Subject},
};

const MOST_PRESSES: f64 = 1_000.0;

impl Hands<'_> {
    pub(super) async fn slide(&self, open: &Open, range: (Option<f64>, Option<f64>), entry: &Entry) -> Result<Filled> {
        let (min, max) = (range.0.unwrap_or(f64::MIN), range.1.unwrap_or(f64::MAX));
        let given = open.only(&entry.values)?.trim().parse::<f64>().ok();
        let wanted = given.filter(|wanted| (min..=max).contains(wanted)).ok_or_else(|| match range {
            (Some(min), Some(max)) => open.takes(&format!("a number from {min} to {max}")),
            _ => open.takes("a number"),
        })?;
        self.focus(&mut Subject::from(open.element.clone())).await?;

        let mut now = open.field.value.shown.parse().unwrap_or(range.0.unwrap_or_default());
        for (more, less) in [("PageUp", "PageDown"), ("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")] {
            // Page keys are worth trying only over a long way; elsewhere they would scroll the page.
            if more == "PageUp" && (wanted - now).abs() < 100.0 {
                continue;
            }
            let toward = |now: f64| Chord::known(if wanted > now { more } else { less });
            let Some(after) = self.step_slider(open, &toward(now), u32::from(now != wanted)).await? else { break };
            let step = (after - std::mem::replace(&mut now, after)).abs();
            if step > 0.0 {
                let presses = ((wanted - now).abs() / step).round().min(MOST_PRESSES) as u32;
                now = self.step_slider(open, &toward(now), presses).await?.unwrap_or(now);
                if more != "PageUp" {
                    break;
                }
            }
        }
        self.read_back(&open.element, open.reading(Some(&wanted.to_string()))).await
    }

    async fn step_slider(&self, open: &Open, key: &Chord, presses: u32) -> Result<Option<f64>> {
        let document = &open.element.document;
        for _ in 0..presses {
            if !self.send_keys(document, self.key_events(key, Stroke::Press)).await? {
                return Ok(None);
            }
        }
        self.page.call(document, &AwaitFrames { count: presses.min(1) }).await?;
        Ok(self.read(&open.element, &open.reading(None)).await?.and_then(|value| value.shown.parse().ok()))
    }
}
