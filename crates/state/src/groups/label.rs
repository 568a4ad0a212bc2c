//! The label of an agent's tab group, such as "claude · active". Chrome shows only about 18 characters of it.

use std::fmt;

use tabwright_protocol::{
    extension::groups::{GroupColor, GroupInfo},
    status::Activity,
};

/// The extension relies on this too: when the hub goes away, it rewrites the labels to show that no agent is active.
const SEPARATOR: &str = " · ";
/// How many average letters Chrome has room for in front of the activity.
const MAX_TITLE_WIDTH: usize = 10;

/// Tabwright recognizes its own groups by their label. One that the person has renamed has none, and is left alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GroupLabel<'a> {
    pub title: &'a str,
    pub activity: Activity,
}

impl<'a> GroupLabel<'a> {
    pub fn of(group: &'a GroupInfo) -> Option<Self> {
        let label = |title, activity: &str| Some(Self { title, activity: activity.parse().ok()? });
        // The person might name a group of their own "active · projects", so the colour must match too.
        let activity_first = group.title.split_once(SEPARATOR).and_then(|(activity, title)| label(title, activity));
        activity_first
            .filter(|label| !fits(label.title) && label.activity != Activity::Done && label.color() == group.color)
            .or_else(|| group.title.rsplit_once(SEPARATOR).and_then(|(title, activity)| label(title, activity)))
    }

    pub(super) fn color(self) -> GroupColor {
        if self.activity == Activity::Active { GroupColor::Orange } else { GroupColor::Blue }
    }
}

/// The activity comes first if a long title would otherwise push it out of view.
impl fmt::Display for GroupLabel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { title, activity } = self;
        if fits(title) { write!(f, "{title}{SEPARATOR}{activity}") } else { write!(f, "{activity}{SEPARATOR}{title}") }
    }
}

/// Shortens a long agent name to its first word, and keeps the number that makes the name unique.
pub(super) fn short_name(name: &str) -> String {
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
    fn the_activity_is_always_visible() {
        for (name, shown) in [
            ("ada-2", "ada-2 · active"),
            ("Claude Code", "Claude · active"),
            ("claude-code-12", "claude-12 · active"),
            ("Supercalifragilistic", "active · Supercalifragilistic"),
            ("旅行の計画と予約", "active · 旅行の計画と予約"),
        ] {
            let title = short_name(name);
            let label = GroupLabel { title: &title, activity: Activity::Active };
            assert_eq!(label.to_string(), shown);
            assert_eq!(GroupLabel::of(&group(shown, label.color())), Some(label));
        }
    }

    #[test]
    fn the_persons_own_groups_have_no_label() {
        for (title, color) in [("active · work", GroupColor::Orange), ("active · long projects", GroupColor::Green)] {
            assert_eq!(GroupLabel::of(&group(title, color)), None, "{title}");
        }
    }
}
