//! Text reduced to words, and lists of terms to look for in it.

use std::sync::OnceLock;

use super::vocabulary::{CURRENCIES, FILLERS, NOT_COUNTED};

const CURRENCY_SIGNS: &str = "$€£¥￥₹₩₽₺₪₫₿";
/// Stand in the words for a currency, and for a number of things that is two or more.
const CURRENCY: &str = "¤";
const COUNT: &str = "#";
/// A larger number is more often an id or a year than a count.
const MAX_COUNT: u32 = 999;

/// Terms separated by `|`. Each matches whole words, except in scripts that are written without spaces. A term can
/// start with `^` or end with `$` to match only at that end of the text, and end with `*` to allow any ending.
pub(super) struct Terms {
    source: &'static str,
    needles: OnceLock<Vec<String>>,
}

impl Terms {
    pub const fn new(source: &'static str) -> Self {
        Self { source, needles: OnceLock::new() }
    }

    fn needles(&self) -> &[String] {
        self.needles.get_or_init(|| self.source.split('|').map(needle).collect())
    }

    fn has_word(&self, word: &str) -> bool {
        let line = format!(" {word} ");
        self.needles().iter().any(|needle| line.starts_with(needle) || line[1..].starts_with(needle))
    }
}

/// What a line of `Text` holds where the term matches.
fn needle(term: &str) -> String {
    let core = folded(term.trim_matches(['^', '$', '*']));
    let space_unless_unspaced = |letter: Option<char>| if letter.is_some_and(is_unspaced) { "" } else { " " };
    let before = if term.starts_with('^') { "^ " } else { space_unless_unspaced(core.chars().next()) };
    let after = match term.chars().last() {
        Some('$') => " $",
        Some('*') => "",
        last => space_unless_unspaced(last),
    };
    format!("{before}{core}{after}")
}

/// Chinese and Japanese have no spaces, and Korean joins endings to its words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// In lower case and without accents, which capitals often lack.
fn folded(text: &str) -> String {
    let plain = |letter| match letter {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' => 'o',
        'ù'..='ü' => 'u',
        'ё' => 'е',
        other => other,
    };
    text.chars().flat_map(char::to_lowercase).map(plain).collect()
}

/// Splits off the next word, number or currency sign.
fn next_token(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(|letter: char| !letter.is_alphanumeric() && !CURRENCY_SIGNS.contains(letter));
    let first = text.chars().next()?;
    let length = if first.is_numeric() {
        let end = text.find(|letter: char| !letter.is_numeric() && !".,".contains(letter)).unwrap_or(text.len());
        text[..end].trim_end_matches(['.', ',']).len()
    } else if first.is_alphabetic() {
        let ends_word = |letter: char| !letter.is_alphabetic() || is_unspaced(letter) != is_unspaced(first);
        text.find(ends_word).unwrap_or(text.len())
    } else {
        first.len_utf8()
    };
    Some(text.split_at(length.max(first.len_utf8())))
}

/// Whether the number counts things, as in "3 files" or "Delete (3)", to judge by what follows it.
fn is_count(number: &str, rest: &str) -> bool {
    let is_before_noun = rest.trim_start().starts_with(char::is_alphabetic)
        && next_token(rest).is_some_and(|(noun, _)| !NOT_COUNTED.has_word(noun));
    number.parse().is_ok_and(|count| (2..=MAX_COUNT).contains(&count)) && (is_before_noun || rest.starts_with(')'))
}

fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

fn line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    ["^"].into_iter().chain(words).chain(["$"]).collect::<Vec<_>>().join(" ")
}

pub(super) struct Text {
    /// `^`, every word, and `$`, separated by spaces.
    whole: String,
    /// The same without numbers and filler words, so that "Place your order" matches `place order`.
    gist: String,
    pub word_count: usize,
    /// It names a sum of money that is not zero.
    pub has_amount: bool,
    /// It names a number of things that is two or more.
    pub has_count: bool,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let text = folded(text);
        let (mut words, mut rest) = (Vec::new(), text.as_str());
        while let Some((token, after)) = next_token(rest) {
            let is_currency = CURRENCY_SIGNS.contains(token) || CURRENCIES.has_word(token);
            let is_count = words.last() != Some(&CURRENCY)
                && is_count(token, after)
                && next_token(after).is_none_or(|(next, _)| !CURRENCIES.has_word(next));
            words.push(match token {
                _ if is_currency => CURRENCY,
                _ if is_count => COUNT,
                word => word,
            });
            rest = after;
        }
        let is_sum = |word: &str| is_number(word) && word.contains(|digit| ('1'..='9').contains(&digit));
        let matters = |word: &&str| ![CURRENCY, COUNT].contains(word) && !is_number(word) && !FILLERS.has_word(word);
        Self {
            whole: line(words.iter().copied()),
            gist: line(words.iter().copied().filter(matters)),
            word_count: words.len(),
            has_amount: words.windows(2).any(|pair| pair.contains(&CURRENCY) && pair.iter().any(|word| is_sum(word))),
            has_count: words.contains(&COUNT),
        }
    }

    pub fn has(&self, terms: &Terms) -> bool {
        terms.needles().iter().any(|needle| self.whole.contains(needle) || self.gist.contains(needle))
    }

    /// Whether it holds the other's words, together and in order.
    pub fn has_phrase(&self, phrase: &Self) -> bool {
        phrase.word_count > 0 && self.whole.contains(&needle(phrase.whole.trim_matches(['^', '$', ' '])))
    }
}
