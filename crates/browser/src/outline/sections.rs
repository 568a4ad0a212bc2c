//! How an outline's lines nest under its landmarks and headings.

use tabwright_protocol::page::outline::LineKind;

use super::line::Line;

pub(super) struct Sections {
    /// The landmark or heading that each line is under.
    pub parent: Vec<Option<usize>>,
    /// Where each line's section ends. For a line that opens none, that is the next line.
    pub end: Vec<usize>,
    /// How many landmarks and headings each line is under.
    pub rank: Vec<usize>,
    /// Running totals, with one more entry than there are lines.
    pub offsets: Vec<usize>,
    pub controls_before: Vec<usize>,
}

impl Sections {
    pub fn of(lines: &[Line]) -> Self {
        let mut sections = Self {
            parent: Vec::with_capacity(lines.len()),
            end: (1..=lines.len()).collect(),
            rank: Vec::with_capacity(lines.len()),
            offsets: vec![0],
            controls_before: vec![0],
        };
        let mut open: Vec<usize> = Vec::new();
        for (n, line) in lines.iter().enumerate() {
            let left = open.iter().position(|&at| lines[at].is_group() && lines[at].depth >= line.depth);
            let mut keep = left.unwrap_or(open.len());
            if let Some(level) = line.heading_level() {
                let outranked = |&&at: &&usize| lines[at].heading_level().is_some_and(|other| other >= level);
                keep -= open[..keep].iter().rev().take_while(outranked).count();
            }
            open.drain(keep..).for_each(|closed| sections.end[closed] = n);
            sections.parent.push(open.last().copied());
            sections.rank.push(open.len());
            sections.offsets.push(sections.offsets[n] + line.text.len());
            sections.controls_before.push(sections.controls_before[n] + usize::from(line.kind == LineKind::Control));
            if line.is_group() || line.own.is_some() {
                open.push(n);
            }
        }
        open.into_iter().for_each(|unclosed| sections.end[unclosed] = lines.len());
        sections
    }

    /// Innermost first.
    pub fn above(&self, line: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent[line], |&at| self.parent[at])
    }
}
