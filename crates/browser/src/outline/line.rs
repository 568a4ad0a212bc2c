//! One line of an outline that spans frames.

use std::fmt::Write;

use tabwright_protocol::page::outline::{LineElement, LineKind, SLOT};

use crate::{
    dom::{Ref, escape_refs},
    text::shortened,
};

/// Deeper lines are indented no further.
const MAX_INDENT: usize = 12;
const MAX_BRIEF_ROW_CHARS: usize = 100;

#[derive(Debug, Clone)]
pub(super) struct Line {
    pub kind: LineKind,
    pub depth: usize,
    pub in_view: bool,
    /// With a slot for each of `marks`.
    pub text: String,
    pub marks: Vec<LineElement>,
    /// A heading's own mark, shown only when its section is folded.
    pub own: Option<LineElement>,
    /// Which of the outline's documents it is from.
    pub document: usize,
}

impl Line {
    pub fn indent(&self) -> usize {
        self.depth.min(MAX_INDENT)
    }

    pub fn heading_level(&self) -> Option<usize> {
        self.own.as_ref().map(|_| self.text.bytes().take_while(|&byte| byte == b'#').count())
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, LineKind::Group | LineKind::Dialog | LineKind::Frame)
    }

    /// Splits it so that no part is wider than `limit`.
    pub fn parts(mut self, limit: usize, ref_chars: usize) -> Vec<Self> {
        let mut parts = Vec::new();
        while width(&self.text, ref_chars) > limit {
            let mut used = 0;
            let fits = |&(_, c): &(usize, char)| {
                used += if c == SLOT { ref_chars } else { 1 };
                used <= limit
            };
            let Some((last, c)) = self.text.char_indices().take_while(fits).last() else { break };
            let end = last + c.len_utf8();
            let end = self.text[..end].rfind(' ').filter(|&space| space > end / 2).unwrap_or(end);
            let text: String = self.text.drain(..end).collect();
            let marks = self.marks.drain(..text.matches(SLOT).count().min(self.marks.len())).collect();
            parts.push(Self { text, marks, own: self.own.take(), ..self });
            self.depth += usize::from(self.is_group());
            self.kind = LineKind::Text;
        }
        parts.extend((!self.text.is_empty()).then_some(self));
        parts
    }
}

/// At least as many characters as `text` has with its refs filled in.
pub(super) fn width(text: &str, ref_chars: usize) -> usize {
    text.chars().count() + text.matches(SLOT).count() * (ref_chars - 1) + text.matches("ref_").count()
}

/// Appends `text` with a ref in each slot.
pub(super) fn fill_refs(
    out: &mut String,
    text: &str,
    marks: &[LineElement],
    mut mint: impl FnMut(&LineElement) -> Ref,
) {
    let mut marks = marks.iter();
    for (n, piece) in text.split(SLOT).enumerate() {
        if n > 0
            && let Some(mark) = marks.next()
        {
            write!(out, "{}", mint(mark)).expect("writing to a string");
        }
        out.push_str(&escape_refs(piece));
    }
}

/// Only what can be used, with the headings, landmarks and rows that say where it is.
pub(super) fn only_interactive(lines: Vec<Line>) -> Vec<Line> {
    let mut kept: Vec<Line> = Vec::new();
    for mut line in lines.into_iter().rev() {
        let holds_next = kept.last().is_some_and(|next| next.depth > line.depth);
        let holds_control = holds_next && kept.last().is_some_and(|next| next.kind == LineKind::Control);
        match line.kind {
            LineKind::Text if line.marks.is_empty() && !holds_control => continue,
            LineKind::Text if line.marks.is_empty() => line.text = shortened(&line.text, MAX_BRIEF_ROW_CHARS),
            LineKind::Text if line.text.chars().count() > MAX_BRIEF_ROW_CHARS || !line.text.starts_with(['|', '[']) => {
                let links: Vec<_> =
                    line.marks.iter().map(|LineElement(_, _, name)| format!("[{name}]{SLOT}")).collect();
                line.text = links.join(" ");
            }
            LineKind::Group if !holds_next => continue,
            _ => {}
        }
        kept.push(line);
    }
    kept.reverse();
    kept
}
