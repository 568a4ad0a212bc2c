//! Replaces credentials in any text with [`MARK`], in time linear in its length.
//!
//! Each submodule finds one kind of credential and reports its byte ranges. This module replaces those ranges.

mod cards;
mod formats;
mod keys;
mod known;
mod labels;
mod markup;
mod pairs;
mod truncated;

use std::{borrow::Cow, ops::Range};

use keys::Key;
use known::KnownValue;

pub use known::escape_html;

pub const MARK: &str = "[masked]";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Masked<'a> {
    pub text: Cow<'a, str>,
    /// How many marks were added. Those already in the text are not counted.
    pub count: usize,
}

/// Masks credentials that are recognized by their key or format. A [`Masker`] can also mask specific values.
pub fn mask(text: &str) -> Masked<'_> {
    Masker::default().mask(text)
}

/// Whether a field, parameter or storage key of this name holds a credential whatever its value.
pub fn is_credential_name(name: &str) -> bool {
    matches!(Key::of(name), Key::Secret | Key::Authorization | Key::Cookie | Key::SetCookie)
}

/// Masks a cookie's whole value, whatever its name, because any cookie may hold the session.
pub fn mask_cookie(value: &str) -> Masked<'_> {
    apply(value, Findings { secrets: std::iter::once(0..value.len()).collect(), ..Findings::default() })
}

#[derive(Clone, Default)]
pub struct Masker {
    known: Vec<KnownValue>,
}

impl Masker {
    /// Creates a masker that also masks these values, both as given and as encoded in URLs, JSON and HTML.
    pub fn knowing<S: AsRef<str>>(values: impl IntoIterator<Item = S>) -> Self {
        Self { known: values.into_iter().flat_map(|value| KnownValue::encodings(value.as_ref())).collect() }
    }

    pub fn mask<'a>(&self, text: &'a str) -> Masked<'a> {
        apply(text, self.find(text, ""))
    }

    /// Masks a value whose name is given separately, such as a storage entry, a form field or a table cell.
    pub fn mask_named<'a>(&self, name: &str, value: &'a str) -> Masked<'a> {
        let mut found = self.find(value, name);
        pairs::check_value(Key::of(name), value, 0..value.len(), &mut found);
        apply(value, found)
    }

    /// Masks an HTTP header's value. Cookie names and the authorisation scheme stay readable.
    pub fn mask_header<'a>(&self, name: &str, value: &'a str) -> Masked<'a> {
        if Key::of(name) == Key::Cookie && !value.contains('=') {
            mask_cookie(value)
        } else {
            self.mask_named(name, value)
        }
    }

    fn find(&self, text: &str, name: &str) -> Findings {
        let mut found = Findings::default();
        pairs::find(text, &mut found);
        markup::find(text, &mut found);
        formats::find(text, name, &mut found);
        truncated::find(text, &mut found);
        for value in &self.known {
            value.find(text, &mut found);
        }
        found
    }
}

#[derive(Default)]
struct Findings {
    /// Ranges that are always masked.
    secrets: Vec<Range<usize>>,
    /// Ranges that are JSON numbers. If one is masked, its mark is quoted so that the JSON stays valid.
    numbers: Vec<Range<usize>>,
    /// Ranges that only look like credentials. They are masked unless they lie inside one of `identifiers`.
    by_format: Vec<Range<usize>>,
    /// The values of keys such as `id` and `cursor`.
    identifiers: Vec<Range<usize>>,
}

fn apply(text: &str, mut found: Findings) -> Masked<'_> {
    found.identifiers.sort_by_key(|range| range.start);
    found.numbers.sort_by_key(|range| range.start);
    let is_identifier = |range: &Range<usize>| {
        let after = found.identifiers.partition_point(|identifier| identifier.start <= range.start);
        found.identifiers[..after].last().is_some_and(|identifier| identifier.end >= range.end)
    };
    let mut ranges = found.secrets;
    ranges.extend(found.by_format.into_iter().filter(|range| !is_identifier(range)));
    let mut ranges: Vec<_> = ranges.into_iter().flat_map(|range| around_refs(text, range)).collect();
    ranges.retain(|range| !range.is_empty() && !text[range.start..].starts_with(MARK));
    if ranges.is_empty() {
        return Masked { text: Cow::Borrowed(text), count: 0 };
    }
    ranges.sort_by_key(|range| range.start);

    let (mut masked, mut copied, mut count) = (String::with_capacity(text.len()), 0, 0);
    for range in ranges {
        if range.start >= copied {
            let is_number = found.numbers.binary_search_by_key(&range.start, |number| number.start).is_ok();
            let quote = if is_number { "\"" } else { "" };
            masked.extend([&text[copied..range.start], quote, MARK, quote]);
            count += 1;
        }
        copied = copied.max(range.end);
    }
    masked.push_str(&text[copied..]);
    Masked { text: Cow::Owned(masked), count }
}

/// Splits a range so that it leaves out refs. An outline writes a link as `[text]ref_9`, so a credential at the end of
/// the text seems to continue into the ref, which the agent needs.
fn around_refs(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), range.start);
    for (offset, mark) in text[range.clone()].match_indices("]ref_") {
        let digits = range.start + offset + mark.len();
        let end = run_end(text, digits, |byte| byte.is_ascii_digit()).min(range.end);
        if end > digits {
            parts.push(start..range.start + offset);
            start = end;
        }
    }
    parts.push(start..range.end);
    parts
}

/// Returns the index of the first byte from `start` that fails `test`, or the text's length.
fn run_end(text: &str, start: usize, test: impl Fn(u8) -> bool) -> usize {
    text.as_bytes()[start..].iter().position(|&byte| !test(byte)).map_or(text.len(), |length| start + length)
}

fn is_word_byte(byte: u8) -> bool {
    static WORD_BYTES: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
            byte += 1;
        }
        table
    };
    WORD_BYTES[usize::from(byte)]
}

/// Whether a value looks machine-generated: it is long, has no spaces, and has digits or many capitals.
fn is_opaque(value: &str, min_length: usize) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    value.len() >= min_length
        && value.bytes().all(|byte| is_word_byte(byte) || b".~+/=%:|!*$@\\".contains(&byte))
        && !value.contains("://")
        && !value.contains("::")
        && !is_handle(value)
        && !is_date(value)
        && (has(u8::is_ascii_digit) || value.bytes().filter(u8::is_ascii_uppercase).count() * 4 > value.len().max(20))
}

/// Whether the value is one of Tabwright's own ids, such as `ref_12`. Agents need these unmasked.
fn is_handle(value: &str) -> bool {
    value.split_once('_').is_some_and(|(kind, number)| {
        ["ref", "op", "req", "run", "job"].contains(&kind) && number.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Whether the value starts with an ISO 8601 date, such as `2026-01-31`.
fn is_date(value: &str) -> bool {
    let fits = |(byte, shape): (u8, u8)| if shape == b'0' { byte.is_ascii_digit() } else { byte == shape };
    value.len() >= 10 && value.bytes().zip(*b"0000-00-00T00:").all(fits)
}
