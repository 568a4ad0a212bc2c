//! Words that the person has listed, so that a control which holds one waits for them.

use std::fmt;

use serde::Deserialize;

use super::text::Text;

const MAX_CHARS: usize = 60;

/// A word or a phrase. Case, accents and punctuation do not count.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ListedWord(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} cannot be listed. Give a word or a phrase of up to {MAX_CHARS} characters")]
pub struct BadWord(String);

impl ListedWord {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_in(&self, text: &str) -> bool {
        Text::new(text).has_phrase(&Text::new(&self.0))
    }
}

impl TryFrom<String> for ListedWord {
    type Error = BadWord;

    fn try_from(typed: String) -> Result<Self, BadWord> {
        let word = typed.trim();
        let is_usable = word.contains(char::is_alphabetic) && word.chars().count() <= MAX_CHARS;
        if is_usable { Ok(Self(word.into())) } else { Err(BadWord(typed)) }
    }
}

impl fmt::Display for ListedWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
