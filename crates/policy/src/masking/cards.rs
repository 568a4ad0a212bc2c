//! Finds card numbers. One in ten long numbers passes the Luhn check by chance, so the surrounding text decides whether
//! a number is a card or a record id.

use std::{collections::HashSet, ops::Range};

use super::{
    Findings, is_word_byte,
    labels::{Label, LabelReader, Place},
    run_end,
};

const LENGTHS: Range<usize> = 14..20;
const GROUPINGS: [&[usize]; 4] = [&[4, 4, 4, 4, 3], &[4, 4, 4, 4], &[4, 6, 5], &[4, 6, 4]];
const SEPARATORS: [&str; 5] = [" ", "-", "+", "%20", "\u{a0}"];

#[derive(Default)]
pub(super) struct CardFinder {
    /// The numbers that could be cards.
    cards: Vec<Range<usize>>,
    /// The numbers that are as long as cards, but fail the check.
    others: Vec<Range<usize>>,
}

impl CardFinder {
    /// Checks a word that starts with a digit.
    pub(super) fn consider(&mut self, text: &str, word: Range<usize>, found: &mut Findings) {
        let digits = word.start..run_end(text, word.start, |byte| byte.is_ascii_digit());
        if digits.len() == 4 {
            let mut numbers = GROUPINGS.iter().filter_map(|groups| grouped(text, word.start, groups));
            self.cards.extend(numbers.find(|number| is_card_number(&text[number.clone()].replace("%20", ""))));
        } else if digits == word && LENGTHS.contains(&digits.len()) {
            let before = &text[..digits.start];
            if !is_card_number(&text[digits.clone()]) {
                self.others.push(digits);
            } else if !before.ends_with(['/', '#', '.']) {
                if before.trim_end_matches(' ').ends_with("\":") {
                    found.numbers.push(digits.clone());
                }
                self.cards.push(digits);
            }
        }
    }

    /// `name` is the text's own column or key, if it has one.
    pub(super) fn finish(self, text: &str, name: &str, found: &mut Findings) {
        if self.cards.is_empty() {
            return;
        }
        // A number with no known label is an id if others of its length in the same place are not cards.
        let mut labels = LabelReader::default();
        let places_of_ids: HashSet<(Place, usize)> =
            self.others.iter().map(|number| (labels.read(text, number, name).1, number.len())).collect();
        let (mut labels, mut id_end) = (LabelReader::default(), 0);
        for number in self.cards {
            let (label, place) = labels.read(text, &number, name);
            let before = text[..number.start].trim_end_matches(' ');
            match label {
                _ if number.end <= id_end => {}
                Some(Label::Id) => id_end = number.end,
                Some(Label::Card) => found.secrets.push(number),
                None if !text[number.clone()].contains(|c: char| !c.is_ascii_digit())
                    && places_of_ids.contains(&(place, number.len())) => {}
                // It starts a value, whose key may be that of an id or a cursor.
                None if before.is_empty() || before.ends_with([':', '=', '"', '\'']) => found.by_format.push(number),
                None => found.secrets.push(number),
            }
        }
    }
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

/// Whether the digits have a card network's prefix and length, and pass the Luhn check. The page script has the same
/// check in `card-numbers.ts`.
fn is_card_number(number: &str) -> bool {
    let digits: Vec<u32> = number.chars().filter_map(|c| c.to_digit(10)).collect();
    let prefix = digits.iter().take(4).fold(0, |prefix, digit| prefix * 10 + digit);
    let is_issued = matches!(
        (prefix, digits.len()),
        (4000..=4999, 16 | 19)
            | (2200..=2720 | 5100..=5599, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3528..=3589 | 6000..=6999, 16 | 19)
    );
    let luhn_value = |(place, digit): (usize, &u32)| if place % 2 == 0 { *digit } else { digit * 2 % 10 + digit / 5 };
    is_issued && digits.iter().rev().enumerate().map(luhn_value).sum::<u32>() % 10 == 0
}
