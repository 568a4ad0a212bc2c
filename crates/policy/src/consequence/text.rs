//! Reduces a text to the concepts, amounts and counts that it mentions.

use super::{
    tokens::{CURRENCY_SIGNS, fold, is_unspaced, join, tokens},
    vocabulary::{Concept, Concepts, terms_at, word_is},
};

/// A larger number is more often an id or a year than a count.
const MAX_COUNT: u32 = 999;
const QUOTES: [(char, char); 6] = [('"', '"'), ('„', '“'), ('“', '”'), ('«', '»'), ('「', '」'), ('‘', '’')];

#[derive(Debug, Clone, Default)]
pub struct Text {
    concepts: Concepts,
    /// In an unspaced script, two letters count as a word.
    pub word_count: usize,
    /// How many words are not in the vocabulary.
    pub unknown_words: usize,
    /// It names a sum of money that is not zero.
    pub has_amount: bool,
    /// It holds a number that could be a count of two or more.
    pub has_number: bool,
    /// Such a number is followed by a noun or is in brackets, as in "3 files" or "Delete (3)".
    pub has_count: bool,
    /// Its last word has a plural ending, such as "s".
    pub ends_in_plural: bool,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let folded = fold(&without_quotations(text));
        let mut text = Self::default();
        let words = text.read_numbers(&folded);
        text.ends_in_plural = ends_in_plural(&words);
        text.read_words(&join(words));
        text.add_implied_concepts();
        text
    }

    pub fn has(&self, concept: Concept) -> bool {
        self.concepts.contains(concept)
    }

    pub fn has_any(&self, concepts: &[Concept]) -> bool {
        concepts.iter().any(|&concept| self.has(concept))
    }

    /// Whether every word is in the vocabulary, so that no unknown object can change what its verb means.
    pub fn is_plain(&self) -> bool {
        self.unknown_words == 0
    }

    /// Whether its verb and noun can be taken to belong together, because it says little else or is a question.
    pub fn is_focused(&self) -> bool {
        self.unknown_words <= 2 || self.has(Concept::Question)
    }

    /// Whether none of its words is in the vocabulary, as in another language.
    pub fn is_unknown(&self) -> bool {
        self.concepts.is_empty() && self.word_count > 0
    }

    /// What the two texts mention together.
    pub fn and(&self, other: &Self) -> Self {
        let mut concepts = self.concepts;
        concepts |= other.concepts;
        Self {
            concepts,
            word_count: self.word_count + other.word_count,
            unknown_words: self.unknown_words + other.unknown_words,
            has_amount: self.has_amount || other.has_amount,
            has_number: self.has_number || other.has_number,
            has_count: self.has_count || other.has_count,
            ends_in_plural: other.ends_in_plural,
        }
    }

    /// These hold only if their parts are in one sentence, so they are added before sentences are combined.
    fn add_implied_concepts(&mut self) {
        use Concept::*;
        let is_irreversible = self.has(Not) && self.has(Undo);
        let is_denied = self.has(Not) && !is_irreversible;
        let loses_many = self.has(Deletion) && (self.has_count || self.has(All) || (self.has(Cascade) && !is_denied));
        let requests_access = self.has(Wants) && self.has_any(&[Rights, AccessMention]);
        for (concept, holds) in
            [(Irreversible, is_irreversible), (BulkLoss, loses_many), (AccessRequest, requests_access)]
        {
            if holds {
                self.concepts |= concept.into();
            }
        }
    }

    /// Notes the amounts and counts, and returns the words that are left without them.
    fn read_numbers<'a>(&mut self, text: &'a str) -> Vec<&'a str> {
        let is_currency = |token: &str| CURRENCY_SIGNS.contains(token) || word_is(token, Concept::Currency);
        let (mut words, mut previous) = (Vec::new(), None);
        for (token, rest) in tokens(text) {
            if token.starts_with(char::is_numeric) {
                self.word_count += 1;
                let next = tokens(rest).next().map(|(next, _)| next);
                if previous.into_iter().chain(next).any(is_currency) {
                    self.has_amount |= token.contains(|digit| ('1'..='9').contains(&digit));
                } else if token.parse().is_ok_and(|count| (2..=MAX_COUNT).contains(&count))
                    && !next.is_some_and(|next| word_is(next, Concept::Unit))
                {
                    self.has_number = true;
                    self.has_count |= rest.trim_start().starts_with(|next: char| next.is_alphabetic() || next == ')');
                }
            } else if token.starts_with(char::is_alphabetic) {
                words.push(token);
            }
            previous = Some(token);
        }
        words
    }

    fn read_words(&mut self, line: &str) {
        let mut is_known = vec![false; line.len()];
        let mut ignored_until = 0;
        for (start, _) in line.char_indices() {
            if start < ignored_until {
                continue;
            }
            let terms = terms_at(&line[start..]);
            if let Some((length, _)) = terms.iter().rfind(|(_, concepts)| concepts.contains(Concept::Ignore)) {
                // The space that ends the phrase also starts the next word.
                ignored_until = start + line[start..start + length].trim_end().len();
                continue;
            }
            for (length, concepts) in terms {
                self.concepts |= concepts;
                is_known[start..start + length].fill(true);
            }
        }
        let (mut halves, mut unknown_halves) = (0_usize, 0_usize);
        for (start, letter) in line.char_indices() {
            let weight = match letter {
                // Hiragana mostly spells endings and particles.
                '\u{3040}'..='\u{309f}' => 0,
                _ if is_unspaced(letter) => 1,
                _ if letter.is_alphabetic() && line[start + letter.len_utf8()..].starts_with(' ') => 2,
                _ => 0,
            };
            halves += weight;
            unknown_halves += if is_known[start] { 0 } else { weight };
        }
        self.word_count += halves.div_ceil(2);
        self.unknown_words = unknown_halves.div_ceil(2);
    }
}

fn ends_in_plural(words: &[&str]) -> bool {
    let Some(last) = words.last().filter(|word| word.len() > 3) else { return false };
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| last.ends_with(ending));
    // In a longer phrase, a Russian or Italian word with one of these endings is too often not a plural.
    (words.len() == 2 && ends_in(&["ы", "и", "ов", "ия", "hi", "di", "li", "ni", "ri", "si", "ti", "vi", "zi"]))
        || (ends_in(&["s"]) && !ends_in(&["ss", "us", "is", "alias", "canvas", "acces"]))
}

/// What a page quotes is usually the name of one of the person's things, and says nothing about the action.
fn without_quotations(text: &str) -> String {
    let mut text = text.to_owned();
    for (open, close) in QUOTES {
        while let Some((before, rest)) = text.split_once(open)
            && let Some((_, after)) = rest.split_once(close)
        {
            text = format!("{before} {after}");
        }
    }
    text
}
