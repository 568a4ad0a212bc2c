//! Finds specific values, such as a stored secret that an agent has typed.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Findings, MARK, is_handle, is_word_byte, truncated::ELLIPSIS};

const MIN_BYTES: usize = 3;
/// A shorter prefix of a value reveals little, and often begins an ordinary word too.
const MIN_PREFIX_BYTES: usize = 4;
/// A receipt shows 60 characters of what a line said before.
const MAX_OLD_TEXT_BYTES: usize = 256;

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
    scope: MatchScope,
}

/// Where a value is masked. The likelier it is to occur by chance, the narrower its scope: masking every "summer" would
/// make the page hard to read, and would also reveal that this word is the password.
#[derive(Clone, Copy)]
enum MatchScope {
    Anywhere,
    WholeWord,
    /// Only in quotes, after `=`, or as the whole text.
    WholeValue,
}

impl KnownValue {
    pub(super) fn encodings(value: &str) -> Vec<Self> {
        if value.len() < MIN_BYTES || is_handle(value) || MARK.contains(value) {
            return Vec::new();
        }
        let is_wordlike = value.chars().all(char::is_alphabetic);
        let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
        let scope = match value.len() {
            8.. if !is_wordlike && !is_number => MatchScope::Anywhere,
            12.. => MatchScope::WholeWord,
            6.. if !is_wordlike => MatchScope::WholeWord,
            _ => MatchScope::WholeValue,
        };
        let html = escape_html(value);
        let mut encodings = vec![
            value.to_owned(),
            // Rendered text has its whitespace collapsed.
            value.split_whitespace().collect::<Vec<_>>().join(" "),
            in_json(value),
            in_json(&in_json(value)),
            // Quotes are escaped in an attribute, but not in an element's text.
            html.replace("&quot;", "\""),
            html,
            utf8_percent_encode(value, URI_COMPONENT).to_string(),
            url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        ];
        encodings.retain(|text| text.len() >= MIN_BYTES);
        encodings.sort();
        encodings.dedup();
        encodings.into_iter().map(|text| Self { text, scope }).collect()
    }

    pub(super) fn find(&self, text: &str, found: &mut Findings) {
        self.find_truncated(text, found);
        if self.text.contains(' ') && !matches!(self.scope, MatchScope::WholeValue) {
            self.find_cut_at_space(text, found);
            self.find_in_old_text(text, found);
        }
        for (start, value) in text.match_indices(&self.text) {
            let end = start + value.len();
            let (before, after) = (text[..start].bytes().next_back(), text[end..].bytes().next());
            let is_masked = match self.scope {
                MatchScope::Anywhere => true,
                MatchScope::WholeWord => !before.is_some_and(is_word_byte) && !after.is_some_and(is_word_byte),
                MatchScope::WholeValue => matches!(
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

    /// The page script cuts between words, and does not know a password that was entered on another page. This finds
    /// the later words of such a value after an ellipsis, and the whole of it when a line ends between two words.
    fn find_cut_at_space(&self, text: &str, found: &mut Findings) {
        for (space, _) in self.text.match_indices(' ') {
            let (head, tail) = (&self.text[..space], &self.text[space + 1..]);
            for (start, _) in text.match_indices(tail).take_while(|_| !head.is_empty() && !tail.is_empty()) {
                let before = text[..start].trim_end_matches([' ', '+']);
                if let Some(line) = before.strip_suffix('\n').map(str::trim_end).filter(|line| line.ends_with(head)) {
                    found.secrets.extend([line.len() - head.len()..line.len(), start..start + tail.len()]);
                } else if tail.len() >= MIN_PREFIX_BYTES && before.ends_with(ELLIPSIS) {
                    found.secrets.push(start..start + tail.len());
                }
            }
        }
    }

    /// A receipt's changed line ends with `(was …)`, which has only the words that differ from the new text. They may
    /// begin or end in the middle of the value.
    fn find_in_old_text(&self, text: &str, found: &mut Findings) {
        let spaces = || self.text.match_indices(' ').map(|(space, _)| space);
        for (at, opening) in text.match_indices("(was ") {
            let start = at + opening.len();
            let nearby = &text[start..text.floor_char_boundary(start + MAX_OLD_TEXT_BYTES)];
            let line = nearby.lines().next().unwrap_or_default();
            let closings = line.match_indices([')', ELLIPSIS]).map(|(end, _)| line[..end].trim_end_matches('"'));
            let tails = spaces().map(|space| &self.text[space + 1..]).filter(|tail| line.starts_with(tail));
            let mut parts: Vec<_> = tails.map(|tail| 0..tail.len()).collect();
            for old in closings {
                let heads = spaces().filter(|&space| old.ends_with(&self.text[..space]));
                parts.extend(heads.map(|length| old.len() - length..old.len()));
                parts.extend(self.text.contains(&format!(" {old} ")).then_some(0..old.len()));
            }
            parts.retain(|part| part.len() >= MIN_PREFIX_BYTES);
            found.secrets.extend(parts.into_iter().map(|part| start + part.start..start + part.end));
        }
    }

    /// Finds a prefix of the value that is followed by an ellipsis, as in truncated text.
    fn find_truncated(&self, text: &str, found: &mut Findings) {
        let head = &self.text[..self.text.ceil_char_boundary(MIN_PREFIX_BYTES)];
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

/// Escapes text for use in an HTML element or a double-quoted attribute.
pub fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn in_json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
