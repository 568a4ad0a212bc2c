//! What a call's input has already done, for a failure that comes afterwards.

#[derive(Default)]
pub(crate) struct Delivered {
    pub presses: u32,
    pub keys: usize,
    pub characters: usize,
}

impl Delivered {
    pub fn in_words(&self) -> Option<String> {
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
