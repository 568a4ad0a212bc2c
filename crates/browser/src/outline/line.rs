//! One line of an outline that spans frames.

use std::{collections::HashMap, fmt::Write};

use tabwright_protocol::page::{
    NodeId,
    outline::{LineElement, LineKind, SLOT, UnreadPart},
};

use crate::{
    dom::{Ref, escape_refs},
    text::shortened,
};

/// Deeper lines are indented no further.
const MAX_INDENT: usize = 12;
const MAX_BRIEF_ROW_CHARS: usize = 100;
/// How many lines of text are kept before a control whose name is not enough to tell it from others.
const MAX_CONTEXT_LINES: usize = 2;

#[derive(Debug, Clone)]
pub(super) struct Line {
    pub kind: LineKind,
    pub depth: usize,
    pub in_view: bool,
    /// Contains one `SLOT` for each of `marks`, which are the elements that get refs.
    pub text: String,
    pub marks: Vec<LineElement>,
    /// A heading's own mark, shown only when its section is folded.
    pub heading_mark: Option<LineElement>,
    /// The index of the document that the line came from.
    pub document: usize,
    /// What the line stands for, if it is of kind `Unread`. Such a line is never shown.
    pub unread: Option<UnreadPart>,
    /// An element by which a cursor finds the line, where its offset is not that in the whole outline.
    pub anchor: Option<NodeId>,
}

impl Line {
    pub fn indent(&self) -> usize {
        self.depth.min(MAX_INDENT)
    }

    pub fn heading_level(&self) -> Option<usize> {
        self.heading_mark.as_ref().map(|_| self.text.bytes().take_while(|&byte| byte == b'#').count())
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, LineKind::Group | LineKind::Dialog | LineKind::Frame)
    }

    /// Splits the line so that no part is wider than `limit`.
    pub fn split_to_width(mut self, limit: usize, ref_chars: usize) -> Vec<Self> {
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
            parts.push(Self { text, marks, heading_mark: self.heading_mark.take(), ..self });
            self.depth += usize::from(self.is_group());
            self.kind = LineKind::Text;
        }
        parts.extend((!self.text.is_empty()).then_some(self));
        parts
    }
}

/// The rest of a line that starts a list item, which it does with `• ` or with a number such as `12. `.
pub(super) fn after_bullet(text: &str) -> Option<&str> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.len() < text.len() { after_digits.strip_prefix(". ") } else { text.strip_prefix("• ") }
}

/// An upper bound on the length of `text` once its refs are filled in and escaped.
pub(super) fn width(text: &str, ref_chars: usize) -> usize {
    text.chars().count() + text.matches(SLOT).count() * (ref_chars - 1) + text.matches("ref_").count()
}

/// Appends `text` with a ref in each slot.
pub(super) fn fill_refs(
    out: &mut String,
    text: &str,
    marks: &[LineElement],
    mut assign_ref: impl FnMut(&LineElement) -> Ref,
) {
    let mut marks = marks.iter();
    for (n, piece) in text.split(SLOT).enumerate() {
        if n > 0
            && let Some(mark) = marks.next()
        {
            write!(out, "{}", assign_ref(mark)).expect("writing to a string");
        }
        out.push_str(&escape_refs(piece));
    }
}

/// Keeps links and controls, and the headings, landmarks and rows that say where they are.
pub(super) fn only_interactive(lines: Vec<Line>) -> Vec<Line> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for LineElement(_, _, name) in lines.iter().filter(|line| !line.is_group()).flat_map(|line| &line.marks) {
        *uses.entry(name.clone()).or_default() += 1;
    }
    let mut kept: Vec<Line> = Vec::new();
    let mut context_wanted = 0;
    for mut line in lines.into_iter().rev() {
        let is_prose = line.kind == LineKind::Text && line.marks.is_empty();
        let has_namesakes =
            !line.is_group() && !line.marks.is_empty() && line.marks.iter().all(|mark| uses[&mark.2] > 1);
        let is_context = is_prose && context_wanted > 0;
        context_wanted = match line.kind {
            _ if is_context && !line.text.starts_with('|') && after_bullet(&line.text).is_none() => context_wanted - 1,
            LineKind::Control if has_namesakes => MAX_CONTEXT_LINES,
            LineKind::Text if has_namesakes && line.text.starts_with('[') => MAX_CONTEXT_LINES,
            _ => 0,
        };
        let holds_next = kept.last().is_some_and(|next| next.depth > line.depth);
        let holds_control = holds_next && kept.last().is_some_and(|next| next.kind == LineKind::Control);
        match line.kind {
            LineKind::Text if is_prose && !holds_control && !is_context => continue,
            LineKind::Text if is_prose => line.text = shortened(&line.text, MAX_BRIEF_ROW_CHARS),
            LineKind::Text if has_namesakes && line.text.chars().count() <= MAX_BRIEF_ROW_CHARS => {}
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
