//! The person's "Ask first" list. Pressing a control that holds one of its words needs their confirmation.

use std::fmt;

use serde::Deserialize;

use super::tokens::{fold, is_unspaced, join, tokens};

const MAX_CHARS: usize = 60;

/// A word or a phrase. Matching ignores case, accents and punctuation.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ListedWord(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} cannot be listed. Give a word or a phrase of up to {MAX_CHARS} characters")]
pub struct InvalidWord(String);

impl ListedWord {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_in(&self, text: &str) -> bool {
        let line = |text| join(tokens(&fold(text)).map(|(token, _)| token));
        let listed = line(&self.0);
        let words = &listed["^ ".len()..listed.len() - " $".len()];
        let boundary = |is_unspaced| if is_unspaced { "" } else { " " };
        let (before, after) = (boundary(words.starts_with(is_unspaced)), boundary(words.ends_with(is_unspaced)));
        line(text).contains(&format!("{before}{words}{after}"))
    }
}

impl TryFrom<String> for ListedWord {
    type Error = InvalidWord;

    fn try_from(typed: String) -> Result<Self, InvalidWord> {
        let word = typed.trim();
        let is_usable = word.contains(char::is_alphabetic) && word.chars().count() <= MAX_CHARS;
        if is_usable { Ok(Self(word.into())) } else { Err(InvalidWord(typed)) }
    }
}

impl fmt::Display for ListedWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
