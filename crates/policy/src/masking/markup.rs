//! Finds credentials by their key in XML, and in JSON that has been escaped for a URL or an HTML attribute.

use super::{
    Findings, is_word_byte,
    keys::{Key, MAX_KEY_BYTES},
    pairs::check_value,
    run_end,
};

/// For each way of escaping JSON: the `":"` between a key and its string value, and the closing quote.
const ESCAPED_JSON: [(&str, &str); 2] = [("%22%3A%22", "%22"), ("&quot;:&quot;", "&quot;")];

pub(super) fn find(text: &str, found: &mut Findings) {
    for (separator, quote) in ESCAPED_JSON.into_iter().filter(|(separator, _)| text.contains(separator)) {
        for (at, _) in text.match_indices(separator) {
            let before = &text[text.ceil_char_boundary(at.saturating_sub(MAX_KEY_BYTES))..at];
            let start = at + separator.len();
            let end = text[start..].find(quote).map_or(start, |length| start + length);
            check_value(Key::of(before.rsplit(quote).next().unwrap_or(before)), text, start..end, found);
        }
    }
    let mut previous = 0;
    for (at, _) in text.match_indices('<') {
        let (opening, content) = text[previous..at].split_once('>').unwrap_or_default();
        if text[at..].starts_with("</") && !opening.starts_with("</") {
            let name = &text[at + 2..run_end(text, at + 2, |byte| is_word_byte(byte) || byte == b':')];
            if opening.strip_prefix('<').is_some_and(|opening| opening.starts_with(name)) {
                check_value(Key::of(name), text, at - content.len()..at, found);
            }
        }
        previous = at;
    }
}
