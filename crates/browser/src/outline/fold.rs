//! Fits an outline to a budget by folding it: every line is shown, or counted where a ref or cursor leads to it.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use tabwright_protocol::page::outline::{LineElement, LineKind, SLOT};

use super::{
    cursor::Cursor,
    line::{Line, fill_refs, width},
    sections::Sections,
};
use crate::dom::Ref;

/// The share of the budget, in percent, that may be spent by the end of each step.
const AFTER_DIALOGS: usize = 85;
const AFTER_VIEWPORT: usize = 70;
/// The most that the table of contents takes, while there is prose to fill the rest.
const SKELETON: usize = 40;
const CONTEXT_OF_CURSOR: usize = 20;

#[derive(Debug, Clone, Copy)]
pub(super) struct Limits {
    pub budget: usize,
    /// No ref is longer than this.
    pub ref_chars: usize,
    /// Lines indented this far or further are folded.
    pub depth: usize,
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// A heading without its links.
    Brief,
    Full,
}

struct Folder<'a> {
    lines: &'a [Line],
    sections: Sections,
    limits: Limits,
    /// Lines before this have been read already, and are not counted.
    start: usize,
    shown: BTreeMap<usize, Form>,
    spent: usize,
}

/// `mint` gives the ref for a mark of the document with that index.
pub(super) fn fold(mut lines: Vec<Line>, limits: Limits, mut mint: impl FnMut(usize, &LineElement) -> Ref) -> String {
    let mut out = String::new();
    let whole: usize = lines.iter().map(|line| line.indent() + width(&line.text, limits.ref_chars) + 1).sum();
    if whole <= limits.budget && limits.cursor.is_none() && lines.iter().all(|line| line.depth < limits.depth) {
        for line in &lines {
            out.extend(std::iter::repeat_n(' ', line.indent()));
            fill_refs(&mut out, &line.text, &line.marks, |mark| mint(line.document, mark));
            out.push('\n');
        }
    } else {
        let widest = (limits.budget / 3).max(limits.ref_chars * 2);
        lines = lines.into_iter().flat_map(|line| line.parts(widest, limits.ref_chars)).collect();
        let mut folder = Folder::new(&lines, limits);
        match limits.cursor {
            Some(_) => folder.continue_reading(),
            None => folder.give_overview(),
        }
        folder.write(&mut out, mint);
    }
    out.pop();
    out
}

impl<'a> Folder<'a> {
    fn new(lines: &'a [Line], limits: Limits) -> Self {
        let sections = Sections::of(lines);
        let start = limits.cursor.map_or(0, |cursor| cursor.locate(lines, &sections.offsets));
        let mut folder = Self { lines, sections, limits, start, shown: BTreeMap::new(), spent: 0 };
        folder.spent = folder.cost(None, lines.len());
        folder
    }

    fn continue_reading(&mut self) {
        let rest: Vec<_> = (self.start..self.lines.len()).filter(|&n| self.is_within_depth(n)).collect();
        let Some(&first) = rest.first() else { return };
        // Whatever the budget, a cursor moves on.
        self.put(first, Some(Form::Full));
        let ceiling = (self.spent + self.share(CONTEXT_OF_CURSOR)).min(self.limits.budget);
        for above in self.sections.above(self.start).collect::<Vec<_>>() {
            self.try_put(&[(above, Form::Brief)], ceiling);
        }
        for n in rest {
            if !self.try_put(&[(n, Form::Full)], self.limits.budget) {
                break;
            }
        }
    }

    fn give_overview(&mut self) {
        let (lines, all) = (self.lines, 0..self.lines.len());
        let of_kind = |kind| all.clone().filter(move |&n| lines[n].kind == kind);
        let dialogs: Vec<_> = of_kind(LineKind::Dialog).rev().flat_map(|n| n..self.sections.end[n]).collect();
        // A sidebar must not crowd out the content beside it.
        let (aside, central): (Vec<_>, Vec<_>) =
            all.clone().filter(|&n| lines[n].in_view).partition(|&n| self.is_aside(n));
        let from = central.iter().find(|&&n| !lines[n].is_group()).copied().unwrap_or(0);
        let onward = || (from..lines.len()).chain((0..from).rev());

        self.take(dialogs.iter().copied(), Form::Full, self.share(AFTER_DIALOGS));
        self.take(of_kind(LineKind::Note), Form::Full, self.share(AFTER_DIALOGS));
        self.take(central.iter().chain(&aside).copied(), Form::Full, self.share(AFTER_VIEWPORT));

        let mut skeleton: Vec<_> = onward().filter(|&n| lines[n].is_group() || lines[n].own.is_some()).collect();
        skeleton.sort_by_key(|&n| self.sections.rank[n]);
        self.take(skeleton.into_iter(), Form::Brief, (self.spent + self.share(SKELETON)).min(self.limits.budget));

        self.take(dialogs.into_iter().chain(central).chain(aside).chain(onward()), Form::Full, self.limits.budget);
        self.close_small_gaps();
    }

    /// A line or two can be shorter than the note that stands for them.
    fn close_small_gaps(&mut self) {
        let shown: Vec<_> = self.shown.keys().copied().chain([self.lines.len()]).collect();
        for gap in shown.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|gap| (1..=3).contains(&gap.len())) {
            if gap.clone().all(|n| self.is_within_depth(n)) {
                self.try_put(&gap.map(|n| (n, Form::Full)).collect::<Vec<_>>(), self.spent);
            }
        }
    }

    fn share(&self, percent: usize) -> usize {
        self.limits.budget * percent / 100
    }

    fn is_within_depth(&self, n: usize) -> bool {
        self.lines[n].depth < self.limits.depth
    }

    fn is_aside(&self, n: usize) -> bool {
        let is_side = |line: &Line| {
            line.is_group() && ["navigation", "complementary"].iter().any(|role| line.text.starts_with(role))
        };
        self.sections.above(n).any(|above| is_side(&self.lines[above]))
    }

    /// Shows lines, each with the landmarks and headings above it, until one does not fit.
    fn take(&mut self, wanted: impl Iterator<Item = usize>, form: Form, ceiling: usize) {
        for n in wanted {
            if !self.is_within_depth(n) || self.shown.get(&n) >= Some(&form) {
                continue;
            }
            let above = self.sections.above(n).take_while(|above| !self.shown.contains_key(above));
            let mut together: Vec<_> = above.map(|above| (above, Form::Brief)).collect();
            together.retain(|&(above, _)| self.is_within_depth(above));
            together.push((n, form));
            if !(self.try_put(&together, ceiling) || (self.shown.is_empty() && self.try_put(&[(n, form)], ceiling))) {
                return;
            }
        }
    }

    /// All or none.
    fn try_put(&mut self, together: &[(usize, Form)], ceiling: usize) -> bool {
        let before: Vec<_> = together.iter().map(|&(n, form)| (n, self.put(n, Some(form)))).collect();
        let fits = self.spent <= ceiling;
        if !fits {
            before.into_iter().rev().for_each(|(n, form)| _ = self.put(n, form));
        }
        fits
    }

    /// Shows or hides one line, keeps count of the cost, and returns how it was shown before.
    fn put(&mut self, n: usize, form: Option<Form>) -> Option<Form> {
        let previous = self.shown.range(..n).next_back().map(|(&at, &form)| (at, form));
        let next = self.shown.range(n + 1..).next().map_or(self.lines.len(), |(&at, _)| at);
        let cost_with = |form: Option<Form>| match form {
            Some(form) => self.cost(previous, n) + self.cost(Some((n, form)), next),
            None => self.cost(previous, next),
        };
        self.spent = self.spent + cost_with(form) - cost_with(self.shown.get(&n).copied());
        match form {
            Some(form) => self.shown.insert(n, form),
            None => self.shown.remove(&n),
        }
    }

    fn cost(&self, shown: Option<(usize, Form)>, next: usize) -> usize {
        width(&self.stretch(shown, next).0, self.limits.ref_chars)
    }

    /// A shown line, and the count of what is hidden between it and the `next` one.
    fn stretch(&self, shown: Option<(usize, Form)>, next: usize) -> (String, Cow<'a, [LineElement]>) {
        let (mut text, mut marks, mut hidden) = (String::new(), Cow::from(&[][..]), self.start..next);
        if let Some((n, form)) = shown {
            let line = &self.lines[n];
            text.extend(std::iter::repeat_n(' ', line.indent()));
            let inside = n + 1..if n < self.start { n + 1 } else { self.sections.end[n].min(next) };
            // A section that is partly shown is better continued by cursor than read again by ref.
            let folds = !inside.is_empty() && self.limits.cursor.is_none() && inside.end == self.sections.end[n];
            match (&line.own, line.heading_level()) {
                (Some(own @ LineElement(_, _, name)), Some(level)) if form == Form::Brief && line.marks.len() > 1 => {
                    text += &format!("{} {name} {SLOT}", "#".repeat(level));
                    marks = std::slice::from_ref(own).into();
                }
                (Some(own), _) if folds => {
                    text += &format!("{} {SLOT}", line.text);
                    marks = line.marks.iter().chain([own]).cloned().collect();
                }
                _ => (text, marks) = (text + &line.text, Cow::from(&line.marks)),
            }
            let folds = folds && !marks.is_empty();
            if folds {
                text += &format!(" … {}", self.count(inside.clone()));
            }
            text.push('\n');
            hidden.start = hidden.start.max(if folds { inside.end } else { n + 1 });
        }
        if !hidden.is_empty() {
            let line = &self.lines[hidden.start];
            let cursor = Cursor::at(line, self.sections.offsets[hidden.start]);
            text += &format!("{:indent$}… {}, cursor={cursor}\n", "", self.count(hidden), indent = line.indent());
        }
        (text, marks)
    }

    fn count(&self, hidden: Range<usize>) -> String {
        let counted = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        match self.sections.controls_before[hidden.end] - self.sections.controls_before[hidden.start] {
            0 => counted(hidden.len(), "line"),
            controls => format!("{}, {}", counted(hidden.len(), "line"), counted(controls, "control")),
        }
    }

    fn write(&self, out: &mut String, mut mint: impl FnMut(usize, &LineElement) -> Ref) {
        let shown = std::iter::once(None).chain(self.shown.iter().map(|(&n, &form)| Some((n, form))));
        for (shown, next) in shown.zip(self.shown.keys().copied().chain([self.lines.len()])) {
            let (text, marks) = self.stretch(shown, next);
            let document = shown.map_or(0, |(n, _)| self.lines[n].document);
            fill_refs(out, &text, &marks, |mark| mint(document, mark));
        }
    }
}
