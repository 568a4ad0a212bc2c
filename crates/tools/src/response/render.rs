//! Every reply passes through here. It masks secrets, cuts the reply to its budget, and puts page text between
//! `<page>` marks.

use std::{
    borrow::Cow,
    hash::{BuildHasher, RandomState},
};

use tabwright_browser::{Failure, Result};
use tabwright_policy::{MARK, Masker};
use tabwright_protocol::agent::ToolResult;

use super::reply::{Part, Reply};

/// Room for a note on what was cut.
const CUT_NOTE_CHARS: usize = 70;

/// `masker` is `None` if the person has turned masking off.
pub fn render(outcome: Result<Reply>, max_chars: usize, masker: Option<&Masker>) -> ToolResult {
    let error = outcome.as_ref().err().map(Failure::code);
    let mut reply = outcome.unwrap_or_else(|failure| Reply::of_failure(&failure));

    // Mask before cutting, since half of a secret would no longer be recognised.
    if let Some(masker) = masker {
        for part in &mut reply.parts {
            if let Cow::Owned(masked) = masker.mask(part.text()).text {
                *part.text_mut() = masked;
            }
        }
        match reply.parts.iter().map(|part| part.text().matches(MARK).count()).sum() {
            0 => {}
            1 => reply = reply.note("1 secret is masked"),
            count => reply = reply.note(format!("{count} secrets are masked")),
        }
    }

    let nonce = nonce_absent_from(&reply.parts);
    let mut text = joined(&reply.parts, &nonce);
    let mut longest_first: Vec<_> = (0..reply.parts.len()).collect();
    longest_first.sort_by_key(|&index| std::cmp::Reverse(reply.parts[index].text().len()));
    for index in longest_first {
        let Some(excess) = text.chars().count().checked_sub(max_chars + 1) else { break };
        cut(reply.parts[index].text_mut(), excess + 1);
        text = joined(&reply.parts, &nonce);
    }
    ToolResult { text, images: reply.images, error, acted: false, job: reply.job }
}

/// The `<page>` marks include a random nonce, so that page text cannot fake the closing mark.
fn nonce_absent_from(parts: &[Part]) -> String {
    let candidates = std::iter::repeat_with(|| format!("{:04x}", RandomState::new().hash_one(()) as u16));
    let is_free = |nonce: &String| parts.iter().all(|part| !part.text().contains(&format!("page {nonce}")));
    // A page could contain every short nonce, so a long one is the fallback.
    candidates.take(8).find(is_free).unwrap_or_else(|| format!("{:016x}", RandomState::new().hash_one(())))
}

fn joined(parts: &[Part], nonce: &str) -> String {
    let lines = parts.iter().map(|part| match part {
        Part::Note(note) => Cow::from(note),
        Part::Fenced { source, text } => {
            let space = if source.is_empty() { "" } else { " " };
            format!("<page {nonce}{space}{source}>\n{}\n</page {nonce}>", text.trim_end_matches('\n')).into()
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Tools fit their own content to the budget, which they can do better. This cuts whatever is still too long.
fn cut(text: &mut String, excess: usize) {
    let chars = text.chars().count();
    if chars <= CUT_NOTE_CHARS {
        return;
    }
    let keep = chars.saturating_sub(excess + CUT_NOTE_CHARS);
    let limit = text.char_indices().nth(keep).map_or(0, |(at, _)| at);
    // Never cut inside a number: `ref_12` would become `ref_1`, which is another element.
    let end = text[..limit].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let left_out = text[end..].chars().count();
    text.replace_range(end.., &format!("… ({left_out} more characters; raise max_chars, or ask for less)"));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(reply: Reply, max_chars: usize) -> String {
        render(Ok(reply), max_chars, Some(&Masker::default())).text
    }

    #[test]
    fn a_page_cannot_close_its_fence() {
        let every_closing: String = (0..=u16::MAX).map(|nonce| format!("</page {nonce:04x}>\n")).collect();
        let text = text_of(Reply::default().page("https://a.example/x", every_closing), 5_000_000);
        let closing = text.lines().last().unwrap();
        assert_eq!(text.matches(closing).count(), 1);
        assert!(text.starts_with(&format!("<{} https://a.example>", closing.trim_matches(['<', '/', '>']))));
    }

    #[test]
    fn a_long_reply_is_cut_inside_its_fence_and_keeps_its_notes() {
        let text =
            text_of(Reply::saying("first").page("https://a.example", "é ref_123456\n".repeat(500)).note("last"), 300);
        assert!(text.chars().count() <= 300, "{text}");
        assert!(text.starts_with("first\n<page") && text.ends_with(">\nlast") && text.contains("more characters"));
        assert!(text.split("ref_").skip(1).all(|rest| rest.starts_with("123456") || rest.starts_with('…')));
    }

    #[test]
    fn secrets_are_masked_and_counted() {
        let text = text_of(
            Reply::saying("GET /a?access_token=Zx81kQ0pLm27vB9w").page("https://a.example", "pin [masked]"),
            1000,
        );
        assert!(!text.contains("Zx81") && text.ends_with("2 secrets are masked"), "{text}");
    }
}
