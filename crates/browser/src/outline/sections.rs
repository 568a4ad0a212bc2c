//! How an outline's lines nest under its landmarks and headings.

use std::ops::Range;

use tabwright_protocol::page::outline::{LineKind, UnreadPart};

use super::line::Line;

pub(super) struct Sections {
    /// The landmark or heading that each line is under.
    pub parent: Vec<Option<usize>>,
    /// Where each line's section ends. For a line that opens none, that is the next line.
    pub end: Vec<usize>,
    /// How many landmarks and headings each line is under.
    pub rank: Vec<usize>,
    /// The offset of each line in the outline's text, plus a final entry for the end.
    pub offsets: Vec<usize>,
    /// The number of controls before each line, plus a final entry for the total.
    pub controls_before: Vec<usize>,
    /// The unread parts, with the indexes of their lines.
    unread: Vec<(usize, UnreadPart)>,
}

impl Sections {
    pub fn of(lines: &[Line]) -> Self {
        let mut sections = Self {
            parent: Vec::with_capacity(lines.len()),
            end: (1..=lines.len()).collect(),
            rank: Vec::with_capacity(lines.len()),
            offsets: vec![0],
            controls_before: vec![0],
            unread: lines.iter().enumerate().filter_map(|(n, line)| Some((n, line.unread?))).collect(),
        };
        let mut stack: Vec<usize> = Vec::new();
        for (n, line) in lines.iter().enumerate() {
            let first_closed = stack.iter().position(|&at| lines[at].is_group() && lines[at].depth >= line.depth);
            let mut keep = first_closed.unwrap_or(stack.len());
            if let Some(level) = line.heading_level() {
                let is_same_or_lower = |&&at: &&usize| lines[at].heading_level().is_some_and(|other| other >= level);
                keep -= stack[..keep].iter().rev().take_while(is_same_or_lower).count();
            }
            stack.drain(keep..).for_each(|closed| sections.end[closed] = n);
            sections.parent.push(stack.last().copied());
            sections.rank.push(stack.len());
            sections.offsets.push(sections.offsets[n] + line.text.len());
            sections.controls_before.push(sections.controls_before[n] + usize::from(line.kind == LineKind::Control));
            if line.is_group() || line.heading_mark.is_some() {
                stack.push(n);
            }
        }
        stack.into_iter().for_each(|unclosed| sections.end[unclosed] = lines.len());
        sections
    }

    pub fn unread_in(&self, lines: Range<usize>) -> impl Iterator<Item = UnreadPart> {
        let from = self.unread.partition_point(|&(n, _)| n < lines.start);
        self.unread[from..].iter().take_while(move |&&(n, _)| n < lines.end).map(|&(_, part)| part)
    }

    /// The landmarks and headings that a line is under, innermost first.
    pub fn ancestors(&self, line: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent[line], |&at| self.parent[at])
    }
}
