//! Counts the input that a call has sent, so that a later failure can report it.

#[derive(Default)]
pub(crate) struct SentInput {
    pub presses: u32,
    pub keys: usize,
    pub characters: usize,
}

impl SentInput {
    pub fn summary(&self) -> Option<String> {
        let counts = [
            (self.presses as usize, "press of the mouse button", "presses of the mouse button"),
            (self.characters, "character of text", "characters of text"),
            (self.keys, "key", "keys"),
        ];
        let parts = counts.into_iter().filter(|(count, ..)| *count > 0);
        let parts: Vec<_> =
            parts.map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many })).collect();
        (!parts.is_empty()).then(|| format!("sent {}", parts.join(" and ")))
    }
}
