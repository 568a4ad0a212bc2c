//! Validates the arguments of each action. An argument that the action would ignore is refused, because the agent
//! expects it to have an effect.

use std::time::Duration;

use tabwright_browser::{
    Result,
    input::{Chord, Modifiers},
};

use super::{Action, Computer};
use crate::arguments::{bad_combination, check_range, invalid};

const MAX_DURATION_SECONDS: f64 = 30.0;
const MAX_REPEATS: u32 = 100;
const MAX_KEYS: usize = 1_000;
const MAX_TEXT_BYTES: usize = 200_000;
const MAX_LINES: usize = 1_000;

impl Action {
    /// Returns the required arguments, with alternatives joined by ` or `, and the optional ones, separated by spaces.
    fn arguments(self) -> (&'static [&'static str], &'static str) {
        use Action::*;
        match self {
            LeftClick | RightClick | MiddleClick | DoubleClick | TripleClick => {
                (&["ref or coordinate"], "modifiers repeat")
            }
            Hover => (&["ref or coordinate"], ""),
            LeftClickDrag => (&["start_ref or start_coordinate", "ref or coordinate"], "modifiers duration position"),
            MouseDown => (&[], "ref coordinate modifiers"),
            MouseUp => (&[], "ref coordinate modifiers duration position"),
            Type => (&["text"], "ref"),
            Key => (&["text"], "ref modifiers repeat"),
            KeyDown | KeyUp => (&["text"], "ref modifiers"),
            SelectText => (&["ref or text"], ""),
            Scroll => (&[], "ref coordinate modifiers scroll_direction scroll_amount"),
            ScrollTo => (&["ref"], ""),
            Wait => (&["duration"], ""),
            Screenshot => (&[], "ref region full_page device_pixels cursor marks"),
            Zoom => (&["region or ref"], "device_pixels marks"),
        }
    }
}

impl Computer {
    pub(super) fn check(&self) -> Result<()> {
        let given = [
            ("ref", self.r#ref.is_some()),
            ("coordinate", self.coordinate.is_some()),
            ("start_ref", self.start_ref.is_some()),
            ("start_coordinate", self.start_coordinate.is_some()),
            ("region", self.region.is_some()),
            ("text", self.text.as_ref().is_some_and(|text| !text.is_empty())),
            ("modifiers", self.modifiers.as_ref().is_some_and(|held| !held.is_empty())),
            ("duration", self.duration.is_some()),
            ("scroll_direction", self.scroll_direction.is_some()),
            ("scroll_amount", self.scroll_amount.is_some()),
            ("repeat", self.repeat.is_some_and(|times| times != 1)),
            ("position", self.position.is_some()),
            ("full_page", self.full_page),
            ("device_pixels", self.device_pixels),
            ("cursor", self.cursor),
            ("marks", self.marks),
        ];
        let given: Vec<_> = given.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect();
        let (action, (needed, optional)) = (self.action, self.action.arguments());
        if let Some(missing) = needed.iter().find(|names| !names.split(" or ").any(|name| given.contains(&name))) {
            return Err(bad_combination(format!("{action} needs {missing}.")));
        }
        let taken: Vec<_> =
            needed.iter().flat_map(|names| names.split(" or ")).chain(optional.split_whitespace()).collect();
        if let Some(unused) = given.iter().find(|name| !taken.contains(name)) {
            return Err(bad_combination(format!("{action} does not take {unused}. It takes: {}.", taken.join(", "))));
        }
        for exclusive in [
            &["ref", "coordinate", "region", "full_page"][..],
            &["start_ref", "start_coordinate"],
            &["full_page", "marks"],
        ] {
            if let [one, other, ..] = exclusive.iter().filter(|name| given.contains(name)).collect::<Vec<_>>()[..] {
                return Err(bad_combination(format!("Give {one} or {other}, not both.")));
            }
        }
        if self.r#ref.is_none() && (self.nth.is_some() || self.position.is_some()) {
            return Err(bad_combination("nth and position go with ref. Give ref too."));
        }
        self.check_values()
    }

    fn check_values(&self) -> Result<()> {
        let text = self.text.as_deref().unwrap_or_default();
        if !(0.0..=MAX_DURATION_SECONDS).contains(&self.duration.unwrap_or_default()) {
            return Err(invalid("duration", format!("it is in seconds, from 0 to {MAX_DURATION_SECONDS}")));
        }
        check_range("repeat", self.repeat, 1..=MAX_REPEATS)?;
        if self.scroll_amount.is_some_and(|ticks| ticks <= 0.0 || ticks > 10_000.0) {
            return Err(invalid("scroll_amount", "it counts ticks of 100 pixels, above 0 and up to 10000"));
        }
        if self.region.is_some_and(|[x0, y0, x1, y1]| x1 <= x0 || y1 <= y0) {
            return Err(invalid("region", "it is [x0, y0, x1, y1], the top left corner and then the bottom right"));
        }
        if text.len() > MAX_TEXT_BYTES || text.matches(['\n', '\t']).count() > MAX_LINES {
            let limits =
                format!("it can be {MAX_TEXT_BYTES} bytes and {MAX_LINES} lines at most; form_input takes more");
            return Err(invalid("text", limits));
        }
        if matches!(self.action, Action::Key | Action::KeyDown | Action::KeyUp)
            && !(1..=MAX_KEYS).contains(&(self.chords()?.len() * self.repeat.unwrap_or(1) as usize))
        {
            return Err(invalid("text", format!("it must name from 1 to {MAX_KEYS} keys, repeats included")));
        }
        self.modifiers().map(drop)
    }

    pub(super) fn modifiers(&self) -> Result<Modifiers> {
        self.modifiers.as_deref().unwrap_or_default().parse().map_err(|unknown| invalid("modifiers", unknown))
    }

    pub(super) fn chords(&self) -> Result<Vec<Chord>> {
        let chords = Chord::sequence(self.text.as_deref().unwrap_or_default()).map_err(|key| invalid("text", key))?;
        let modifiers = self.modifiers()?;
        Ok(chords.iter().map(|chord| chord.with(modifiers)).collect())
    }

    pub(super) fn duration(&self) -> Duration {
        Duration::from_secs_f64(self.duration.unwrap_or_default())
    }
}
