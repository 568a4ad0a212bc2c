//! Finds credentials by their key, in URLs, form bodies, JSON (also inside a JSON string), HTML and headers.

use std::ops::Range;

use super::{
    Findings, MARK, is_opaque, is_word_byte,
    keys::{Key, MAX_KEY_BYTES},
    run_end,
};

/// The most bytes between a `name` and the `value` that belongs to it, as in `name="csrf" value="…"`.
const MAX_NAME_GAP: usize = 80;
/// How far back to look for the opening quote of a label such as `"Password:"`.
const MAX_LABEL_BYTES: usize = 400;
const AUTHORIZATION_SCHEMES: [&str; 8] =
    ["basic", "bearer", "digest", "token", "negotiate", "ntlm", "oauth", "aws4-hmac-sha256"];

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// `key=value`, or `key%3Dvalue` in a URL inside a URL.
    Form { encoded: bool },
    /// `"key": "value"`, `key: 'value'`, `key="value"`.
    Quoted,
    /// `"key": 123`.
    Number,
    /// `key: value` or `key = value`. This may be ordinary prose, so the value must look like a credential.
    Loose,
}

pub(super) fn find(text: &str, found: &mut Findings) {
    let bytes = text.as_bytes();
    let mut named: Option<(Key, usize)> = None;
    let mut next = 0;
    while let Some(offset) = bytes[next..].iter().position(|byte| matches!(byte, b'=' | b':' | b'%')) {
        let at = next + offset;
        next = at + 1;
        let separator = match &bytes[at..] {
            [b':', b'/', b'/', ..] => {
                found.secrets.extend(url_password(text, at + 3));
                continue;
            }
            [b'%', b'3', b'D' | b'd', ..] => at..at + 3,
            [b'%', ..] | [b':', b':', ..] | [b'=', b'=' | b'>', ..] => continue,
            _ => at..at + 1,
        };
        let (name, is_quoted) = key_before(text, at);
        let key = match (Key::of(name), named) {
            (Key::Other, _) | (Key::Value, None) => continue,
            (Key::Value, Some((key, end))) if is_same_record(text, end..at) => key,
            (Key::Value, _) => continue,
            (key, _) => key,
        };
        let limit = match key {
            // An id is scanned for further pairs, since `next=` may hold a whole URL. Ids nested in it are skipped,
            // because finding the end of each would take quadratic time.
            Key::Identifier if found.identifiers.last().is_some_and(|last| last.contains(&at)) => continue,
            Key::Name => separator.end + MAX_KEY_BYTES,
            _ => text.len(),
        };
        let (value, syntax) = value_after(&text[..text.floor_char_boundary(limit)], separator, is_quoted);
        match (key, syntax) {
            (Key::Name, _) => {
                let key = Key::of(&text[value.clone()]);
                named = (!matches!(key, Key::Other | Key::Name | Key::Value)).then_some((key, value.end));
                if let Some(part) = named.and_then(|_| multipart_value(text, value.end)) {
                    next = part.end;
                    check_value(key, text, part, found);
                }
            }
            (Key::Identifier, _) => found.identifiers.push(value),
            _ => next = next.max(check_value_in_text(key, syntax, text, value, found)),
        }
    }
}

/// Checks a value that was found in free text, taking its syntax into account. Returns where the scan continues.
fn check_value_in_text(key: Key, syntax: Syntax, text: &str, value: Range<usize>, found: &mut Findings) -> usize {
    let content = &text[value.clone()];
    match (key, syntax) {
        (Key::Authorization | Key::Cookie | Key::SetCookie, Syntax::Loose) => {
            let is_header = match key {
                Key::Authorization => is_opaque(content, 8) || has_scheme_and_token(&text[value.start..]),
                _ => content.contains('='),
            };
            if is_header {
                let line = value.start..run_end(text, value.start, |byte| !matches!(byte, b'\r' | b'\n'));
                check_value(key, text, line.clone(), found);
                return line.end;
            }
        }
        (Key::Secret | Key::Token, Syntax::Form { .. }) if is_source_code(text, &value) => {}
        (Key::Code, Syntax::Form { .. }) => check_value(Key::MaybeSecret, text, value.clone(), found),
        (Key::Secret, Syntax::Number) => {
            found.numbers.push(value.clone());
            found.secrets.push(value.clone());
        }
        (_, Syntax::Number) => {}
        (Key::Secret, Syntax::Loose) if !is_opaque(content, 6) => {}
        (Key::Token, Syntax::Loose) => check_value(Key::MaybeSecret, text, value.clone(), found),
        _ => check_value(key, text, value.clone(), found),
    }
    // A quoted value may hold pairs of its own, as a session object in storage does.
    if syntax == Syntax::Quoted { value.start } else { value.end }
}

/// Adds a value to `found` if its key and content call for that. The value's range must be known exactly.
pub(super) fn check_value(key: Key, text: &str, value: Range<usize>, found: &mut Findings) {
    let content = &text[value.clone()];
    match key {
        // A table of rights may have a column "Password" that holds checkboxes.
        Key::Secret if matches!(content, "[x]" | "[ ]" | "✓" | "✗") => {}
        Key::Secret => found.secrets.push(value),
        Key::Token if is_token(content) => found.secrets.push(value),
        Key::MaybeSecret if is_opaque(content, 16) => found.secrets.push(value),
        Key::Authorization => {
            let scheme = content.split_once(' ').filter(|(scheme, _)| is_scheme(scheme));
            found.secrets.push(value.start + scheme.map_or(0, |(scheme, _)| scheme.len() + 1)..value.end);
        }
        Key::Cookie => cookie_values(content, value.start, &[';', '\n'], found),
        // Chrome joins several Set-Cookie headers with line breaks. Attributes follow the first `;` of each.
        Key::SetCookie => cookie_values(content, value.start, &['\n'], found),
        Key::Identifier => found.identifiers.push(value),
        _ => {}
    }
}

/// Whether the pair is source code, not a credential: `connect(password=args.password)`, or a shell's `PWD=/home`.
fn is_source_code(text: &str, value: &Range<usize>) -> bool {
    let content = &text[value.clone()];
    let names_variable = content.rsplit_once('.').is_some_and(|(object, member)| {
        !object.is_empty()
            && Key::of(member) != Key::Other
            && content.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._".contains(&byte))
    });
    let is_argument = text[value.end..].starts_with([')', ',']);
    (names_variable && is_argument) || (text[..value.start].ends_with("PWD=") && content.starts_with('/'))
}

fn is_token(value: &str) -> bool {
    let is_word = value.len() < 16 && value.chars().all(char::is_alphabetic);
    value.len() >= 6 && !is_word && !value.contains([' ', '{', '[']) && !value.contains("://")
}

fn is_scheme(word: &str) -> bool {
    AUTHORIZATION_SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(word))
}

fn has_scheme_and_token(text: &str) -> bool {
    let scheme_end = run_end(text, 0, is_word_byte);
    is_scheme(&text[..scheme_end])
        && text[scheme_end..].strip_prefix(' ').is_some_and(|rest| !rest.starts_with(['<', '$']))
}

fn cookie_values(cookies: &str, mut offset: usize, separators: &[char], found: &mut Findings) {
    for cookie in cookies.split(separators) {
        let pair = cookie.split(';').next().unwrap_or(cookie);
        found.secrets.extend(pair.find('=').map(|equals| offset + equals + 1..offset + pair.len()));
        offset += cookie.len() + 1;
    }
}

/// Returns the key that ends at `separator`, and whether it is quoted.
fn key_before(text: &str, separator: usize) -> (&str, bool) {
    let window = &text[text.ceil_char_boundary(separator.saturating_sub(MAX_KEY_BYTES))..separator];
    let window = window.strip_suffix(' ').unwrap_or(window);
    let unquoted = window.strip_suffix(['"', '\'']).map(|rest| rest.trim_end_matches('\\'));
    let inner = unquoted.unwrap_or(window);
    let length = inner.bytes().rev().take_while(|&byte| is_word_byte(byte) || b".[]%".contains(&byte)).count();
    let (before, key) = inner.split_at(inner.len() - length);
    // In `"Reset password": …` the last word is not the key.
    let is_phrase = unquoted.is_some() && before.ends_with(' ');
    (if is_phrase { "" } else { key }, unquoted.is_some())
}

fn value_after(text: &str, separator: Range<usize>, key_is_quoted: bool) -> (Range<usize>, Syntax) {
    let bytes = text.as_bytes();
    let is_unspaced = bytes[separator.start] != b':' && !text[..separator.start].ends_with(' ');
    let mut start = if is_unspaced { separator.end } else { run_end(text, separator.end, |byte| byte == b' ') };
    if key_is_quoted && text[start..].starts_with("[\"") {
        start += 1;
    }
    let quote_at = run_end(text, start, |byte| byte == b'\\');
    // In `href="?token=">` the quote closes something else.
    let opens_quote = matches!(bytes.get(quote_at), Some(b'"' | b'\''))
        && !(is_unspaced && bytes.get(quote_at + 1).is_none_or(|byte| b" \n>,})]".contains(byte)))
        && (key_is_quoted || !closes_label(bytes, start..quote_at + 1));
    if opens_quote {
        return (quote_at + 1..closing_quote(text, quote_at, quote_at - start), Syntax::Quoted);
    }
    if key_is_quoted {
        return (start..run_end(text, start, |byte| byte.is_ascii_digit() || byte == b'.'), Syntax::Number);
    }
    if text[start..].starts_with(MARK) {
        return (start..start, Syntax::Loose);
    }
    let encoded = separator.len() > 1;
    let ends_value = |at: usize| {
        bytes[at].is_ascii_whitespace()
            || b"&\"<>#;\\`|".contains(&bytes[at])
            || (encoded && bytes[at..].starts_with(b"%26"))
    };
    let end = (start..text.len()).find(|&at| ends_value(at)).unwrap_or(text.len());
    // Punctuation at the very end belongs to the sentence or link around the pair.
    let is_last = bytes.get(end) != Some(&b'&');
    let value = text[start..end].trim_end_matches(|c| is_last && ")]},.'".contains(c));
    (start..start + value.len(), if is_unspaced { Syntax::Form { encoded } } else { Syntax::Loose })
}

/// Whether the quote after a key closes a label, as in `textbox "Password:" ref_7`, instead of opening a value. `quote`
/// includes any backslashes before the quotation mark.
fn closes_label(bytes: &[u8], quote: Range<usize>) -> bool {
    let before = &bytes[quote.start.saturating_sub(MAX_LABEL_BYTES)..quote.start];
    let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or(before);
    let mark = &bytes[quote.clone()];
    let opening = (0..line.len()).rfind(|&at| line[at..].starts_with(mark) && !line[..at].ends_with(b"\\"));
    opening.is_some_and(|at| line[..at].last().is_none_or(|byte| b" ([{,:=~".contains(byte)))
        && bytes.get(quote.end).is_none_or(|byte| b" \r\n>,;:})]".contains(byte))
}

/// Finds the end of the string that opens at `open`. `escapes` is the number of backslashes before each of its quotes,
/// which is not zero when JSON is nested in a JSON string. An unclosed string ends with its line.
fn closing_quote(text: &str, open: usize, escapes: usize) -> usize {
    let bytes = text.as_bytes();
    let mut backslashes = 0;
    for at in open + 1..bytes.len() {
        if bytes[at] == b'\n' {
            return at;
        }
        if bytes[at] == bytes[open] && backslashes % (2 * escapes + 2) <= escapes {
            return at - backslashes.min(escapes);
        }
        backslashes = if bytes[at] == b'\\' { backslashes + 1 } else { 0 };
    }
    bytes.len()
}

/// Whether a `name` and a `value` with this gap between them belong to the same HTML tag or JSON object.
fn is_same_record(text: &str, gap: Range<usize>) -> bool {
    gap.len() <= MAX_NAME_GAP && text.get(gap).is_some_and(|between| !between.contains(['>', '}']))
}

/// Finds the value of a multipart form field: the line that follows `name="…"` and an empty line.
fn multipart_value(text: &str, name_end: usize) -> Option<Range<usize>> {
    let rest = &text[name_end..];
    let (opening, line_end) = [("\"\r\n\r\n", "\r"), ("\"\n\n", "\n"), (r#"\"\r\n\r\n"#, r"\r\n")]
        .into_iter()
        .find(|(opening, _)| rest.starts_with(opening))?;
    let start = name_end + opening.len();
    Some(start..text[start..].find(line_end).map_or(text.len(), |length| start + length))
}

/// The password of `scheme://user:password@host`.
fn url_password(text: &str, authority: usize) -> Option<Range<usize>> {
    let end = run_end(text, authority, |byte| byte.is_ascii_graphic() && !b"/?#\"<>\\".contains(&byte));
    let at_sign = text[authority..end].rfind('@')?;
    let colon = text[authority..authority + at_sign].find(':')?;
    Some(authority + colon + 1..authority + at_sign)
}
