//! Key names, and the events that a US keyboard makes for them.

use std::{ops::BitOr, str::FromStr};

use crate::{cdp::input::DispatchKeyEvent, text::quoted};

const IS_MAC: bool = cfg!(target_os = "macos");

/// A set of modifier keys, stored as the bits that DevTools uses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Modifiers(u8);

impl Modifiers {
    pub const NONE: Self = Self(0);
    const ALT: Self = Self(1);
    const CONTROL: Self = Self(2);
    const META: Self = Self(4);
    const SHIFT: Self = Self(8);
    /// The platform's modifier for editing shortcuts.
    const COMMAND: Self = if IS_MAC { Self::META } else { Self::CONTROL };
    const KEYS: [(Self, &str, u8); 4] =
        [(Self::CONTROL, "Control", 17), (Self::ALT, "Alt", 18), (Self::SHIFT, "Shift", 16), (Self::META, "Meta", 91)];

    pub(super) fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    pub(super) fn bits(self) -> u8 {
        self.0
    }

    fn contains(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn from_name(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().as_str() {
            "alt" | "option" | "opt" => Self::ALT,
            "ctrl" | "control" => Self::CONTROL,
            "cmd" | "command" | "mod" | "controlormeta" => Self::COMMAND,
            "meta" | "super" | "win" | "windows" => Self::META,
            "shift" => Self::SHIFT,
            _ => return None,
        })
    }

    /// Lists each modifier in the set with the key that produces it.
    pub(super) fn keys(self) -> impl DoubleEndedIterator<Item = (Self, Key)> {
        Self::KEYS.into_iter().filter(move |(modifier, ..)| self.contains(*modifier)).map(
            |(modifier, name, key_code)| {
                (modifier, Key { name: name.into(), code: format!("{name}Left"), key_code, text: None, location: 1 })
            },
        )
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownKey {
    #[error(
        "{} is no key; use one character, Enter, Tab, Escape, Backspace, Delete, Space, ArrowUp, Home, PageDown, \
         F1 and the like, or the type action for text", quoted(.0, 20)
    )]
    Key(String),
    #[error("{} is no modifier; use ctrl, shift, alt, cmd or meta, joined by +", quoted(.0, 20))]
    Modifier(String),
}

impl FromStr for Modifiers {
    type Err = UnknownKey;

    fn from_str(text: &str) -> Result<Self, UnknownKey> {
        text.split(['+', ',', ' ']).filter(|name| !name.is_empty()).try_fold(Self::NONE, |all, name| {
            Ok(all | Self::from_name(name).ok_or_else(|| UnknownKey::Modifier(name.into()))?)
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Key {
    pub name: String,
    code: String,
    key_code: u8,
    text: Option<char>,
    location: u8,
}

/// Each key's name, its aliases in lower case, and its Windows key code.
const NAMED_KEYS: [(&str, &str, u8); 17] = [
    ("Backspace", "", 8),
    ("Tab", "", 9),
    ("Enter", "return kpenter", 13),
    ("Pause", "", 19),
    ("CapsLock", "", 20),
    ("Escape", "esc", 27),
    ("PageUp", "pgup prior", 33),
    ("PageDown", "pgdn next", 34),
    ("End", "", 35),
    ("Home", "", 36),
    ("ArrowLeft", "left", 37),
    ("ArrowUp", "up", 38),
    ("ArrowRight", "right", 39),
    ("ArrowDown", "down", 40),
    ("Insert", "ins", 45),
    ("Delete", "del", 46),
    ("ContextMenu", "menu", 93),
];

/// Each key's plain and shifted characters, its `code`, and its Windows key code, which is not the ASCII value.
const PUNCTUATION: [(char, char, &str, u8); 12] = [
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

fn printable_keys() -> impl Iterator<Item = (char, char, String, u8)> {
    let letters = ('A'..='Z').map(|upper| (upper.to_ascii_lowercase(), upper, format!("Key{upper}"), upper as u8));
    let digits = ('0'..='9').zip(")!@#$%^&*(".chars()).map(|(n, shifted)| (n, shifted, format!("Digit{n}"), n as u8));
    letters
        .chain(digits)
        .chain(PUNCTUATION.map(|(plain, shifted, code, key_code)| (plain, shifted, code.into(), key_code)))
}

/// Modifiers and at most one other key, as in `cmd+shift+z`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chord {
    pub(super) modifiers: Modifiers,
    pub(super) key: Option<Key>,
}

impl Chord {
    /// Parses chords that are separated by spaces.
    pub fn sequence(text: &str) -> Result<Vec<Self>, UnknownKey> {
        if text == " " { Ok(vec![Self::for_typing(' ')]) } else { text.split_whitespace().map(str::parse).collect() }
    }

    pub(crate) fn from_name(name: &str) -> Self {
        name.parse().expect("a key that this module names")
    }

    pub(super) fn unidentified() -> Self {
        Self { modifiers: Modifiers::NONE, key: Some(Key::unidentified()) }
    }

    pub(super) fn for_typing(character: char) -> Self {
        Self::from_character(character, Modifiers::NONE)
    }

    fn from_character(mut character: char, mut modifiers: Modifiers) -> Self {
        let (mut code, mut key_code) = (String::new(), 0);
        if let Some(key) = printable_keys().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&character)) {
            if modifiers.contains(Modifiers::SHIFT) || character != key.0 {
                (character, modifiers) = (key.1, modifiers | Modifiers::SHIFT);
            }
            (code, key_code) = (key.2, key.3);
        }
        Self {
            modifiers,
            key: Some(Key { name: character.into(), code, key_code, text: Some(character), location: 0 }),
        }
    }

    /// Returns the chord that results when `more` modifiers are also held. For example, Shift turns `a` into `A`.
    pub fn with(&self, more: Modifiers) -> Self {
        let modifiers = self.modifiers | more;
        match self.key.as_ref().and_then(|key| key.text).filter(|text| *text != '\r') {
            Some(character) => Self::from_character(character, modifiers),
            None => Self { modifiers, key: self.key.clone() },
        }
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.key.as_ref().is_some_and(|key| key.name == name)
    }

    pub fn is_printable(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.text_with(self.modifiers).is_some_and(|text| text != '\r'))
    }
}

impl FromStr for Chord {
    type Err = UnknownKey;

    fn from_str(text: &str) -> Result<Self, UnknownKey> {
        let last_start = text.char_indices().last().map_or(0, |(at, _)| at);
        let (held, name) = text.split_at(text[..last_start].rfind('+').map_or(0, |at| at + 1));
        let modifiers: Modifiers = held.parse()?;
        if let Some(last) = Modifiers::from_name(name) {
            return Ok(Self { modifiers: modifiers | last, key: None });
        }
        if let [character] = name.chars().collect::<Vec<_>>()[..] {
            // In `ctrl+A`, the capital letter does not imply Shift.
            let character = if held.is_empty() { character } else { character.to_ascii_lowercase() };
            return Ok(Self::from_character(character, modifiers));
        }
        let spelling = name.to_lowercase().replace('_', "");
        let by_code = printable_keys().find(|key| key.2.to_lowercase() == spelling).map(|key| key.0);
        if let Some(character) = by_code.or((spelling == "plus").then_some('+')) {
            return Ok(Self::from_character(character, modifiers));
        }
        let function = spelling.strip_prefix('f').and_then(|n| n.parse::<u8>().ok()).filter(|n| (1..=24).contains(n));
        let (name, key_code) = NAMED_KEYS
            .iter()
            .find(|(name, aliases, _)| {
                name.to_lowercase() == spelling || aliases.split_whitespace().any(|o| o == spelling)
            })
            .map(|(name, _, key_code)| (name.to_string(), *key_code))
            .or(function.map(|n| (format!("F{n}"), 111 + n)))
            .ok_or_else(|| UnknownKey::Key(name.into()))?;
        let text = (name == "Enter").then_some('\r');
        Ok(Self { modifiers, key: Some(Key { code: name.clone(), name, key_code, text, location: 0 }) })
    }
}

impl Key {
    fn text_with(&self, modifiers: Modifiers) -> Option<char> {
        self.text.filter(|_| modifiers.without(Modifiers::SHIFT) == Modifiers::NONE)
    }

    /// The editing command to send with a shortcut. On macOS the system's menus and key bindings handle these
    /// shortcuts, and DevTools' key events bypass both.
    fn editing_command(&self, modifiers: Modifiers) -> Option<&'static str> {
        let shift = modifiers.contains(Modifiers::SHIFT);
        let held = modifiers.without(Modifiers::SHIFT);
        let editing = held == Modifiers::COMMAND || held == Modifiers::CONTROL;
        let moving = IS_MAC && held == Modifiers::META;
        Some(match (self.code.as_str(), shift) {
            ("KeyA", false) if editing => "selectAll",
            ("KeyC", false) if editing => "copy",
            ("KeyX", false) if editing => "cut",
            ("KeyV", false) if editing => "paste",
            ("KeyZ", false) if editing => "undo",
            ("KeyZ", true) | ("KeyY", false) if editing => "redo",
            ("ArrowLeft", false) if moving => "moveToBeginningOfLine",
            ("ArrowLeft", true) if moving => "moveToBeginningOfLineAndModifySelection",
            ("ArrowRight", false) if moving => "moveToEndOfLine",
            ("ArrowRight", true) if moving => "moveToEndOfLineAndModifySelection",
            ("ArrowUp", false) if moving => "moveToBeginningOfDocument",
            ("ArrowUp", true) if moving => "moveToBeginningOfDocumentAndModifySelection",
            ("ArrowDown", false) if moving => "moveToEndOfDocument",
            ("ArrowDown", true) if moving => "moveToEndOfDocumentAndModifySelection",
            ("Backspace", false) if moving => "deleteToBeginningOfLine",
            _ => return None,
        })
    }

    pub fn down(&self, modifiers: Modifiers) -> DispatchKeyEvent {
        let text = self.text_with(modifiers).map(String::from);
        let r#type = if text.is_some() { "keyDown" } else { "rawKeyDown" };
        DispatchKeyEvent {
            r#type,
            text,
            commands: Vec::from_iter(self.editing_command(modifiers)),
            ..self.up(modifiers)
        }
    }

    pub fn up(&self, modifiers: Modifiers) -> DispatchKeyEvent {
        DispatchKeyEvent {
            r#type: "keyUp",
            modifiers: modifiers.0,
            key: self.name.clone(),
            code: self.code.clone(),
            windows_virtual_key_code: self.key_code,
            location: self.location,
            ..Default::default()
        }
    }

    /// The key that on-screen keyboards report when they insert text.
    pub fn unidentified() -> Self {
        Self { name: "Unidentified".into(), code: String::new(), key_code: 0, text: None, location: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn down(text: &str) -> (String, String, u8, u8, Option<String>) {
        let Chord { modifiers, key } = text.parse().unwrap();
        let event = key.unwrap().down(modifiers);
        (event.key, event.code, event.windows_virtual_key_code, event.modifiers, event.text)
    }

    #[test]
    fn characters_get_their_keys_code_not_their_own() {
        assert_eq!(down("."), (".".into(), "Period".into(), 190, 0, Some(".".into())));
        assert_eq!(down("%"), ("%".into(), "Digit5".into(), 53, 8, Some("%".into())));
        assert_eq!(down("shift+a"), ("A".into(), "KeyA".into(), 65, 8, Some("A".into())));
        assert_eq!(down("é"), ("é".into(), String::new(), 0, 0, Some("é".into())));
    }

    #[test]
    fn chords_print_nothing_and_may_end_in_a_plus() {
        assert_eq!(down("Control+A"), ("a".into(), "KeyA".into(), 65, 2, None));
        assert_eq!(down("ctrl++"), ("+".into(), "Equal".into(), 187, 10, None));
    }

    #[test]
    fn names_have_the_spellings_that_models_use() {
        for (spelling, name) in [("Return", "Enter"), ("Page_Down", "PageDown"), ("space", " "), ("f12", "F12")] {
            assert_eq!(down(spelling).0, name);
        }
        assert_eq!("hello".parse::<Chord>(), Err(UnknownKey::Key("hello".into())));
        assert_eq!("hyper+a".parse::<Chord>(), Err(UnknownKey::Modifier("hyper".into())));
    }
}
