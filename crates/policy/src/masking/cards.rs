//! Finds card numbers. One in ten long numbers passes the Luhn check by chance, so the surrounding text decides whether
//! a number is a card or a record id.

use std::ops::Range;

use super::{Findings, is_word_byte, run_end};

const LENGTHS: Range<usize> = 14..20;
const GROUPINGS: [&[usize]; 4] = [&[4, 4, 4, 4, 3], &[4, 4, 4, 4], &[4, 6, 5], &[4, 6, 4]];
const SEPARATORS: [&str; 5] = [" ", "-", "+", "%20", "\u{a0}"];
const CONTEXT_BYTES: usize = 40;
const CARD_WORDS: &[&str] =
    &["card", "cards", "cardnumber", "creditcard", "cc", "pan", "visa", "mastercard", "amex", "credit", "debit"];
const ID_WORDS: &[&str] = &[
    "id",
    "ids",
    "order",
    "invoice",
    "tracking",
    "ticket",
    "record",
    "serial",
    "reference",
    "transaction",
    "imei",
    "sku",
    "item",
];

#[derive(Default)]
pub(super) struct CardFinder {
    /// Valid card numbers that have no label to say what they are.
    unlabelled: Vec<Range<usize>>,
    /// For each length, whether the text has a number of that length that is not a valid card. If so, unlabelled
    /// numbers of the same length are taken to be ids too, as in a column of order numbers.
    id_lengths: [bool; LENGTHS.end],
}

impl CardFinder {
    /// Checks a word that starts with a digit.
    pub(super) fn consider(&mut self, text: &str, word: Range<usize>, found: &mut Findings) {
        let digits = word.start..run_end(text, word.start, |byte| byte.is_ascii_digit());
        if digits.len() == 4 {
            let mut numbers = GROUPINGS.iter().filter_map(|groups| grouped(text, word.start, groups));
            let card = numbers.find(|number| is_card_number(&text[number.clone()].replace("%20", "")));
            found.by_format.extend(card.filter(|_| label_before(text, word.start) != Some(Label::Id)));
        } else if digits == word && LENGTHS.contains(&digits.len()) {
            if !is_card_number(&text[digits.clone()]) {
                self.id_lengths[digits.len()] = true;
                return;
            }
            let before = &text[..digits.start];
            if before.ends_with(['/', '#', '.']) {
                return;
            }
            if before.trim_end_matches(' ').ends_with("\":") {
                found.numbers.push(digits.clone());
            }
            match label_before(text, digits.start) {
                Some(Label::Card) => found.by_format.push(digits),
                Some(Label::Id) => {}
                None => self.unlabelled.push(digits),
            }
        }
    }

    pub(super) fn finish(self, found: &mut Findings) {
        found.by_format.extend(self.unlabelled.into_iter().filter(|number| !self.id_lengths[number.len()]));
    }
}

#[derive(PartialEq)]
enum Label {
    Card,
    Id,
}

/// Finds the label of the number that starts at `number`. A word for an id counts only directly before it, while a word
/// for a card counts anywhere nearby on the same line.
fn label_before(text: &str, number: usize) -> Option<Label> {
    let context = &text[text.ceil_char_boundary(number.saturating_sub(CONTEXT_BYTES))..number];
    let line = context.rsplit('\n').next()?;
    let mut words = line.rsplit(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let is_among = |word: &str, known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(word));
    if words.clone().find(|word| !is_among(word, &["number", "no", "nr"])).is_some_and(|word| is_among(word, ID_WORDS))
    {
        return Some(Label::Id);
    }
    words.any(|word| is_among(word, CARD_WORDS)).then_some(Label::Card)
}

/// Matches a number that is written in groups of these sizes, with the same separator throughout.
fn grouped(text: &str, start: usize, groups: &[usize]) -> Option<Range<usize>> {
    let mut end = start + groups[0];
    let separator = SEPARATORS.into_iter().find(|separator| text[end..].starts_with(separator))?;
    for &size in &groups[1..] {
        let group = text[end..].starts_with(separator).then_some(end + separator.len())?;
        end = run_end(text, group, |byte| byte.is_ascii_digit());
        if end - group != size {
            return None;
        }
    }
    (!text.as_bytes().get(end).copied().is_some_and(is_word_byte)).then_some(start..end)
}

/// Whether the digits have a card network's prefix and length, and pass the Luhn check.
fn is_card_number(number: &str) -> bool {
    let digits: Vec<u32> = number.chars().filter_map(|c| c.to_digit(10)).collect();
    let prefix = digits.iter().take(4).fold(0, |prefix, digit| prefix * 10 + digit);
    let is_issued = matches!(
        (prefix, digits.len()),
        (4000..=4999, 16 | 19)
            | (2200..=2720 | 5100..=5599, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3528..=3589 | 6011 | 6200..=6299 | 6440..=6599, 16 | 19)
    );
    let luhn_value = |(place, digit): (usize, &u32)| if place % 2 == 0 { *digit } else { digit * 2 % 10 + digit / 5 };
    is_issued && digits.iter().rev().enumerate().map(luhn_value).sum::<u32>() % 10 == 0
}
