//! The title of an agent's tab group. Chrome shows only its first 18 or so characters.

use std::fmt;

use tabwright_protocol::{
    extension::groups::{GroupColor, GroupInfo},
    status::Activity,
};

/// The extension knows it too, to say that no agent is active once the hub has gone.
const SEPARATOR: &str = " · ";
/// How many average letters Chrome has room for in front of the activity.
const MAX_TITLE_WIDTH: usize = 10;

/// What a group of ours says. One that the person has retitled has no label, and is left alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label<'a> {
    pub title: &'a str,
    pub activity: Activity,
}

impl<'a> Label<'a> {
    pub fn of(group: &'a GroupInfo) -> Option<Self> {
        let label = |title, activity: &str| Some(Self { title, activity: activity.parse().ok()? });
        // The person could well call a group of their own "active · projects", so the colour must fit too.
        let activity_first = group.title.split_once(SEPARATOR).and_then(|(activity, title)| label(title, activity));
        activity_first
            .filter(|label| !fits(label.title) && label.activity != Activity::Done && label.color() == group.color)
            .or_else(|| group.title.rsplit_once(SEPARATOR).and_then(|(title, activity)| label(title, activity)))
    }

    pub(crate) fn color(self) -> GroupColor {
        if self.activity == Activity::Active { GroupColor::Orange } else { GroupColor::Blue }
    }
}

/// The activity goes first where a long title would push it out of sight.
impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { title, activity } = self;
        if fits(title) { write!(f, "{title}{SEPARATOR}{activity}") } else { write!(f, "{activity}{SEPARATOR}{title}") }
    }
}

/// An agent's name, or if that is too long its first word, with the number that tells it from its namesakes.
pub(crate) fn short_name(name: &str) -> String {
    let first_word = name.split([' ', '-', '_']).next().unwrap_or_default();
    let short = match name.rsplit_once('-') {
        Some((_, number)) if number.parse::<u32>().is_ok() => format!("{first_word}-{number}"),
        _ => first_word.to_owned(),
    };
    if fits(name) || first_word.is_empty() || !fits(&short) { name.to_owned() } else { short }
}

fn fits(title: &str) -> bool {
    let width = |letter: char| if matches!(letter, 'M' | 'W' | '\u{2e80}'..) { 2 } else { 1 };
    title.chars().map(width).sum::<usize>() <= MAX_TITLE_WIDTH
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group(title: &str, color: GroupColor) -> GroupInfo {
        GroupInfo { id: 1, window_id: 1, title: title.into(), color, collapsed: false }
    }

    #[test]
    fn the_activity_is_always_in_sight() {
        for (name, shown) in [
            ("ada-2", "ada-2 · active"),
            ("Claude Code", "Claude · active"),
            ("claude-code-12", "claude-12 · active"),
            ("Supercalifragilistic", "active · Supercalifragilistic"),
            ("旅行の計画と予約", "active · 旅行の計画と予約"),
        ] {
            let title = short_name(name);
            let label = Label { title: &title, activity: Activity::Active };
            assert_eq!(label.to_string(), shown);
            assert_eq!(Label::of(&group(shown, label.color())), Some(label));
        }
    }

    #[test]
    fn a_group_of_the_persons_has_no_label() {
        for (title, color) in [("active · work", GroupColor::Orange), ("active · long projects", GroupColor::Green)] {
            assert_eq!(Label::of(&group(title, color)), None, "{title}");
        }
    }
}
