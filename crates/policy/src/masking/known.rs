//! Particular values, such as a stored secret that an agent has typed.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Findings, MARK, cut::ELLIPSIS, is_handle, is_word_byte};

const MIN_BYTES: usize = 3;
/// A shorter start of a value gives little away, and is often the start of a word too.
const MIN_CUT_BYTES: usize = 4;

/// What `encodeURIComponent` escapes.
const URI_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

#[derive(Clone)]
pub(super) struct KnownValue {
    text: String,
    reach: Reach,
}

/// The likelier a value is to occur by chance, the fewer places it is masked in. Masking every "summer" would both
/// spoil the page and give the password away.
#[derive(Clone, Copy)]
enum Reach {
    Anywhere,
    WholeWord,
    /// Only in quotes, after `=`, or as the whole text.
    WholeValue,
}

impl KnownValue {
    pub(super) fn spellings(value: &str) -> Vec<Self> {
        if value.len() < MIN_BYTES || is_handle(value) || MARK.contains(value) {
            return Vec::new();
        }
        let is_wordlike = value.chars().all(char::is_alphabetic);
        let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
        let reach = match value.len() {
            8.. if !is_wordlike && !is_number => Reach::Anywhere,
            12.. => Reach::WholeWord,
            6.. if !is_wordlike => Reach::WholeWord,
            _ => Reach::WholeValue,
        };
        let html = value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let mut spellings = vec![
            value.to_owned(),
            // As a page draws it.
            value.split_whitespace().collect::<Vec<_>>().join(" "),
            in_json(value),
            in_json(&in_json(value)),
            html.replace('"', "&quot;"),
            html,
            utf8_percent_encode(value, URI_COMPONENT).to_string(),
            url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        ];
        spellings.retain(|text| text.len() >= MIN_BYTES);
        spellings.sort();
        spellings.dedup();
        spellings.into_iter().map(|text| Self { text, reach }).collect()
    }

    pub(super) fn find(&self, text: &str, found: &mut Findings) {
        self.find_cut(text, found);
        for (start, value) in text.match_indices(&self.text) {
            let end = start + value.len();
            let (before, after) = (text[..start].bytes().next_back(), text[end..].bytes().next());
            let is_masked = match self.reach {
                Reach::Anywhere => true,
                Reach::WholeWord => !before.is_some_and(is_word_byte) && !after.is_some_and(is_word_byte),
                Reach::WholeValue => matches!(
                    (before, after),
                    (None, None)
                        | (Some(b'"'), Some(b'"' | b'\\'))
                        | (Some(b'='), None | Some(b'&' | b'"' | b' ' | b'\n'))
                ),
            };
            if is_masked {
                found.secrets.push(start..end);
            }
        }
    }

    /// Its start, where the rest was cut off.
    fn find_cut(&self, text: &str, found: &mut Findings) {
        let head = &self.text[..self.text.ceil_char_boundary(MIN_CUT_BYTES)];
        let mut from = 0;
        while let Some(start) = text[from..].find(head).map(|offset| from + offset) {
            let shared = text[start..].chars().zip(self.text.chars()).take_while(|(seen, own)| seen == own);
            from = start + shared.map(|(letter, _)| letter.len_utf8()).sum::<usize>();
            if text[from..].starts_with(ELLIPSIS) {
                found.secrets.push(start..from);
            }
        }
    }
}

fn in_json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
