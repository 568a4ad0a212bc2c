//! Looks up which concepts a text mentions, in all eleven languages at once, since pages often declare the wrong one.
//!
//! Each `.txt` file has entries of the form `concept: term, term, …`, which continue on indented lines. A term
//! matches whole words, except in Chinese, Japanese and Korean, and ignores case, accents, punctuation and numbers.
//! A `*` at either end allows more letters there. `^` and `$` match only at the start and the end of the text.

mod concept;

use std::sync::LazyLock;

pub use concept::{Concept, Concepts};

use super::tokens::{fold, is_unspaced, join, tokens};

/// Sorted, so that the terms with a common prefix stand together.
static TERMS: LazyLock<Vec<(String, Concepts)>> = LazyLock::new(|| {
    let files = [
        include_str!("de.txt"),
        include_str!("en.txt"),
        include_str!("es.txt"),
        include_str!("fr.txt"),
        include_str!("it.txt"),
        include_str!("ja.txt"),
        include_str!("ko.txt"),
        include_str!("nl.txt"),
        include_str!("pt.txt"),
        include_str!("ru.txt"),
        include_str!("zh.txt"),
    ];
    let mut terms = Vec::new();
    let mut concepts = Concepts::default();
    for mut line in files.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#')) {
        if let Some((name, rest)) = line.split_once(':') {
            concepts = name.parse::<Concept>().expect("the vocabulary names only known concepts").into();
            line = rest;
        }
        terms.extend(line.split(',').map(str::trim).filter(|term| !term.is_empty()).map(|t| (needle(t), concepts)));
    }
    terms.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    terms
});

/// The substring that a line made by [`join`] holds wherever the term matches.
fn needle(term: &str) -> String {
    let folded = fold(term);
    let line = join(tokens(&folded).map(|(word, _)| word).filter(|word| word.starts_with(char::is_alphabetic)));
    let start = match term.chars().next() {
        Some('^') => 0,
        Some(first) if first == '*' || is_unspaced(first) => "^ ".len(),
        _ => "^".len(),
    };
    let end = match term.chars().last() {
        Some('$') => 0,
        Some(last) if last == '*' || is_unspaced(last) => " $".len(),
        _ => "$".len(),
    };
    line[start..line.len() - end].to_owned()
}

/// The length and the concepts of each term that `text` starts with, shortest first.
pub fn terms_at(text: &str) -> Vec<(usize, Concepts)> {
    let (mut candidates, mut found) = (TERMS.as_slice(), Vec::new());
    for (index, byte) in text.bytes().enumerate() {
        candidates = &candidates[candidates.partition_point(|(term, _)| term.as_bytes()[index] < byte)..];
        candidates = &candidates[..candidates.partition_point(|(term, _)| term.as_bytes()[index] == byte)];
        while let Some((_, concepts)) = candidates.first().filter(|(term, _)| term.len() == index + 1) {
            found.push((index + 1, *concepts));
            candidates = &candidates[1..];
        }
        if candidates.is_empty() {
            break;
        }
    }
    found
}

/// Whether the word is a term of the concept or, in a script without spaces, starts with one.
pub fn word_is(word: &str, concept: Concept) -> bool {
    let line = format!(" {word} ");
    [&line, &line[1..]].into_iter().flat_map(terms_at).any(|(_, concepts)| concepts.contains(concept))
}
