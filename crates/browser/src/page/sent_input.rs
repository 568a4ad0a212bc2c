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
        let worded = counts.into_iter().filter(|(count, ..)| *count > 0);
        let worded: Vec<_> =
            worded.map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many })).collect();
        (!worded.is_empty()).then(|| format!("sent {}", worded.join(" and ")))
    }
}
