//! Splits text into words, numbers and currency signs.

pub const CURRENCY_SIGNS: &str = "$＄€£¥￥₹₩₽₺₪₫₿₴₱฿";

/// Chinese and Japanese have no spaces, and Korean joins endings to its words and varies in its spacing.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Converts to lower case and drops accents, which capitals often lack.
pub fn fold(text: &str) -> String {
    let unaccented = |letter| match letter {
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
    text.chars().flat_map(char::to_lowercase).map(unaccented).collect()
}

/// Each word, number or currency sign, with the text that follows it.
pub fn tokens(text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::successors(next_token(text), |(_, rest)| next_token(rest))
}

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
        0
    };
    Some(text.split_at(length.max(first.len_utf8())))
}

/// Makes the line `^ first second $`, with no space between two words of an unspaced script.
pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let mut line = String::from("^");
    for word in words.into_iter().chain(["$"]) {
        if !(line.ends_with(is_unspaced) && word.starts_with(is_unspaced)) {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}
