//! Finds credentials by their format alone: API keys, JSON Web Tokens, bearer tokens, private keys and card numbers.

use std::ops::Range;

use super::{Findings, cards::CardFinder, is_opaque, is_word_byte, run_end};

/// The keys and tokens that are recognized here are all at least this long.
pub(super) const MIN_TOKEN_BYTES: usize = 20;

/// The prefixes that services give their API keys so that secret scanners can find them.
const PREFIXES: [&str; 22] = [
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxc-",
    "xoxs-",
    "xapp-",
    "npm_",
    "pypi-AgE",
    "shpat_",
    "hf_",
    "AIza",
];

pub(super) fn find(text: &str, name: &str, found: &mut Findings) {
    let mut cards = CardFinder::default();
    let mut end = 0;
    loop {
        let mut start = run_end(text, end, |byte| !is_word_byte(byte));
        if start == text.len() {
            return cards.finish(text, name, found);
        }
        end = run_end(text, start, is_word_byte);
        start += escape_length(text, start..end);
        let word = &text[start..end];
        match word.as_bytes().first() {
            Some(b'0'..=b'9') => cards.consider(text, start..end, found),
            _ if word == "Bearer" => found.secrets.extend(bearer_token(text, end)),
            _ if word == "ya29" => {
                found.by_format.extend(dotted_token(text, start, 1).inspect(|token| end = token.end))
            }
            _ if word == "-----BEGIN" => found.secrets.extend(private_key(text, end).inspect(|key| end = key.end)),
            Some(b'e') if word.starts_with("eyJ") => {
                found.by_format.extend(dotted_token(text, start, 2).inspect(|token| end = token.end));
            }
            _ if word.len() >= MIN_TOKEN_BYTES && is_issued_key(word) => found.by_format.push(start..end),
            _ => {}
        }
    }
}

/// The number of bytes at the start of a word that belong to an escape sequence, such as the `20` of `%20`.
fn escape_length(text: &str, word: Range<usize>) -> usize {
    match text.as_bytes()[..word.start].last() {
        Some(b'%') => word.len().min(2),
        Some(b'\\') => 1,
        _ => 0,
    }
}

fn is_issued_key(word: &str) -> bool {
    let is_aws_key = word.len() == 20
        && (word.starts_with("AKIA") || word.starts_with("ASIA"))
        && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    // A URL slug such as `sk-hynix-results-2024` has a key's prefix, but no long random segment.
    let is_random = |rest: &str| {
        let has_capitals = rest.bytes().filter(u8::is_ascii_uppercase).count() >= 5;
        is_opaque(rest, 12) && (has_capitals || rest.split(['-', '_']).any(|segment| is_opaque(segment, 12)))
    };
    is_aws_key || PREFIXES.iter().any(|prefix| word.strip_prefix(prefix).is_some_and(is_random))
}

/// Finds a token with at least `dots` dots, such as a JSON Web Token. Requiring the dots excludes paging cursors, which
/// are often encoded JSON too but have no signature.
fn dotted_token(text: &str, start: usize, dots: usize) -> Option<Range<usize>> {
    const MAX_PARTS: usize = 5;
    let (mut end, mut seen) = (run_end(text, start, is_word_byte), 0);
    while seen < MAX_PARTS && matches!(text.as_bytes()[end..], [b'.', next, ..] if is_word_byte(next)) {
        end = run_end(text, end + 1, is_word_byte);
        seen += 1;
    }
    (seen >= dots && end - start >= MIN_TOKEN_BYTES).then_some(start..end)
}

fn bearer_token(text: &str, word_end: usize) -> Option<Range<usize>> {
    let start = text[word_end..].starts_with(' ').then_some(word_end + 1)?;
    let end = run_end(text, start, |byte| is_word_byte(byte) || b".~+/=".contains(&byte));
    let token = text[start..end].trim_end_matches('.');
    is_opaque(token, 8).then_some(start..start + token.len())
}

/// Finds the body of a PEM private key, between its BEGIN and END lines.
fn private_key(text: &str, begin_end: usize) -> Option<Range<usize>> {
    let label_end = run_end(text, begin_end, |byte| byte.is_ascii_uppercase() || byte == b' ');
    let start = label_end + "-----".len();
    if !text[begin_end..label_end].contains("PRIVATE KEY") || !text[label_end..].starts_with("-----") {
        return None;
    }
    let is_body = |byte: u8| byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || b"+/=\\".contains(&byte);
    let body = start..run_end(text, start, is_body);
    // Prose that only mentions the BEGIN line is not followed by a long run of base64.
    text[body.clone()].split_ascii_whitespace().next().is_some_and(|line| line.len() >= MIN_TOKEN_BYTES).then_some(body)
}
