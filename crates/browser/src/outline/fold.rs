//! Fits an outline to a budget by folding it. Every line is either shown, or counted in a note whose ref or cursor lets
//! the agent read it.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use tabwright_protocol::page::outline::{LineElement, LineKind, SLOT};

use super::{
    cursor::Cursor,
    line::{Line, fill_refs, width},
    sections::Sections,
};
use crate::dom::Ref;

/// The percentage of the budget that may have been spent once dialogs, and then the viewport, have been added.
const DIALOGS_PERCENT: usize = 85;
const VIEWPORT_PERCENT: usize = 70;
/// The percentage that landmarks and headings may add before the remaining text gets its turn.
const HEADINGS_PERCENT: usize = 40;
/// The percentage for repeating the landmarks and headings that a cursor's line is under.
const CURSOR_CONTEXT_PERCENT: usize = 20;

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

/// `assign_ref` is given the index of a document and one of its marks. It is called only for marks that are shown.
pub(super) fn fold(
    mut lines: Vec<Line>,
    limits: Limits,
    mut assign_ref: impl FnMut(usize, &LineElement) -> Ref,
) -> String {
    let mut out = String::new();
    if fits(&lines, limits) {
        for line in &lines {
            out.extend(std::iter::repeat_n(' ', line.indent()));
            fill_refs(&mut out, &line.text, &line.marks, |mark| assign_ref(line.document, mark));
            out.push('\n');
        }
    } else {
        lines = split_long_lines(lines, limits);
        let mut folder = Folder::new(&lines, limits);
        match limits.cursor {
            Some(_) => folder.continue_reading(),
            None => folder.give_overview(),
        }
        folder.write(&mut out, assign_ref);
    }
    out.pop();
    out
}

/// Whether `fold` shows every line.
pub(super) fn fits(lines: &[Line], limits: Limits) -> bool {
    let total_width: usize = lines.iter().map(|line| line.indent() + width(&line.text, limits.ref_chars) + 1).sum();
    total_width <= limits.budget && limits.cursor.is_none() && lines.iter().all(|line| can_show(line, limits))
}

fn can_show(line: &Line, limits: Limits) -> bool {
    line.depth < limits.depth && line.unread.is_none()
}

/// Shows only the lines at the sorted indexes in `focus`, with the landmarks and headings above them.
pub(super) fn fold_around(
    mut lines: Vec<Line>,
    focus: &[usize],
    limits: Limits,
    assign_ref: impl FnMut(usize, &LineElement) -> Ref,
) -> String {
    // Splitting changes the indexes, but each part inherits `in_view`.
    lines.iter_mut().enumerate().for_each(|(n, line)| line.in_view = focus.binary_search(&n).is_ok());
    let lines = split_long_lines(lines, limits);
    let mut folder = Folder::new(&lines, limits);
    let wanted = || (0..lines.len()).filter(|&n| lines[n].in_view);
    let dialogs = wanted().rev().filter(|&n| lines[n].kind == LineKind::Dialog);
    let in_dialogs: Vec<_> = dialogs.flat_map(|n| n..folder.sections.end[n]).collect();
    folder.show_until(in_dialogs.into_iter().chain(wanted()), Form::Full, limits.budget);
    folder.close_small_gaps();
    let mut out = String::new();
    folder.write(&mut out, assign_ref);
    out.pop();
    out
}

fn split_long_lines(lines: Vec<Line>, limits: Limits) -> Vec<Line> {
    let max_width = (limits.budget / 3).max(limits.ref_chars * 2);
    lines.into_iter().flat_map(|line| line.split_to_width(max_width, limits.ref_chars)).collect()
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
        let rest: Vec<_> = (self.start..self.lines.len()).filter(|&n| self.can_show(n)).collect();
        let Some(&first) = rest.first() else { return };
        // Show one line even if it is over budget, so that a cursor always advances.
        self.set_form(first, Some(Form::Full));
        let max_spent = (self.spent + self.budget_share(CURSOR_CONTEXT_PERCENT)).min(self.limits.budget);
        for ancestor in self.sections.ancestors(self.start).collect::<Vec<_>>() {
            self.try_show(&[(ancestor, Form::Brief)], max_spent);
        }
        for n in rest {
            if !self.try_show(&[(n, Form::Full)], self.limits.budget) {
                break;
            }
        }
    }

    /// Spends the budget in order of priority: dialogs, notes, the viewport, headings, and then everything else.
    fn give_overview(&mut self) {
        let (lines, all) = (self.lines, 0..self.lines.len());
        let of_kind = |kind| all.clone().filter(move |&n| lines[n].kind == kind);
        let dialogs: Vec<_> = of_kind(LineKind::Dialog).rev().flat_map(|n| n..self.sections.end[n]).collect();
        // A sidebar must not crowd out the content beside it.
        let (aside, central): (Vec<_>, Vec<_>) =
            all.clone().filter(|&n| lines[n].in_view).partition(|&n| self.is_aside(n));
        let from = central.iter().find(|&&n| !lines[n].is_group()).copied().unwrap_or(0);
        let onward = || (from..lines.len()).chain((0..from).rev());

        self.show_until(dialogs.iter().copied(), Form::Full, self.budget_share(DIALOGS_PERCENT));
        self.show_until(of_kind(LineKind::Note), Form::Full, self.budget_share(DIALOGS_PERCENT));
        self.show_until(central.iter().chain(&aside).copied(), Form::Full, self.budget_share(VIEWPORT_PERCENT));

        let mut headings: Vec<_> =
            onward().filter(|&n| lines[n].is_group() || lines[n].heading_mark.is_some()).collect();
        headings.sort_by_key(|&n| self.sections.rank[n]);
        let max_spent = (self.spent + self.budget_share(HEADINGS_PERCENT)).min(self.limits.budget);
        self.show_until(headings.into_iter(), Form::Brief, max_spent);

        let rest = dialogs.into_iter().chain(central).chain(aside).chain(onward());
        self.show_until(rest, Form::Full, self.limits.budget);
        self.close_small_gaps();
    }

    /// Shows short runs of hidden lines that take no more space than the note which would replace them.
    fn close_small_gaps(&mut self) {
        let shown: Vec<_> = self.shown.keys().copied().chain([self.lines.len()]).collect();
        for gap in shown.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|gap| (1..=3).contains(&gap.len())) {
            if gap.clone().all(|n| self.can_show(n)) {
                self.try_show(&gap.map(|n| (n, Form::Full)).collect::<Vec<_>>(), self.spent);
            }
        }
    }

    fn budget_share(&self, percent: usize) -> usize {
        self.limits.budget * percent / 100
    }

    fn can_show(&self, n: usize) -> bool {
        can_show(&self.lines[n], self.limits)
    }

    fn is_aside(&self, n: usize) -> bool {
        let is_side = |line: &Line| {
            line.is_group() && ["navigation", "complementary"].iter().any(|role| line.text.starts_with(role))
        };
        self.sections.ancestors(n).any(|ancestor| is_side(&self.lines[ancestor]))
    }

    /// Shows lines, each with the landmarks and headings above it, until one would take the total past `max_spent`.
    fn show_until(&mut self, wanted: impl Iterator<Item = usize>, form: Form, max_spent: usize) {
        for n in wanted {
            if !self.can_show(n) || self.shown.get(&n) >= Some(&form) {
                continue;
            }
            let ancestors = self.sections.ancestors(n).take_while(|ancestor| !self.shown.contains_key(ancestor));
            let mut batch: Vec<_> = ancestors.map(|ancestor| (ancestor, Form::Brief)).collect();
            batch.retain(|&(ancestor, _)| self.can_show(ancestor));
            batch.push((n, form));
            if !(self.try_show(&batch, max_spent) || (self.shown.is_empty() && self.try_show(&[(n, form)], max_spent)))
            {
                return;
            }
        }
    }

    /// Shows all of `batch` if the total stays within `max_spent`, and otherwise none of it.
    fn try_show(&mut self, batch: &[(usize, Form)], max_spent: usize) -> bool {
        let before: Vec<_> = batch.iter().map(|&(n, form)| (n, self.set_form(n, Some(form)))).collect();
        let fits = self.spent <= max_spent;
        if !fits {
            before.into_iter().rev().for_each(|(n, form)| _ = self.set_form(n, form));
        }
        fits
    }

    /// Shows or hides one line, updates `spent`, and returns the line's previous form.
    fn set_form(&mut self, n: usize, form: Option<Form>) -> Option<Form> {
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
        width(&self.render_line(shown, next).0, self.limits.ref_chars)
    }

    /// Renders a shown line, followed by a note that counts the lines hidden between it and `next`.
    fn render_line(&self, shown: Option<(usize, Form)>, next: usize) -> (String, Cow<'a, [LineElement]>) {
        let (mut text, mut marks, mut hidden) = (String::new(), Cow::from(&[][..]), self.start..next);
        if let Some((n, form)) = shown {
            let line = &self.lines[n];
            text.extend(std::iter::repeat_n(' ', line.indent()));
            let inside = n + 1..if n < self.start { n + 1 } else { self.sections.end[n].min(next) };
            // Offer a ref only for a section that is entirely hidden. A cursor continues a partly shown one without
            // repeats.
            let folds = !inside.is_empty()
                && self.limits.cursor.is_none()
                && inside.end == self.sections.end[n]
                && !self.may_end_unread(n);
            match (&line.heading_mark, line.heading_level()) {
                (Some(heading_mark @ LineElement(_, _, name)), Some(level))
                    if form == Form::Brief && line.marks.len() > 1 =>
                {
                    text += &format!("{} {name} {SLOT}", "#".repeat(level));
                    marks = std::slice::from_ref(heading_mark).into();
                }
                (Some(heading_mark), _) if folds => {
                    text += &format!("{} {SLOT}", line.text);
                    marks = line.marks.iter().chain([heading_mark]).cloned().collect();
                }
                _ => (text, marks) = (text + &line.text, Cow::from(&line.marks)),
            }
            let folds = folds && !marks.is_empty();
            if folds {
                text += &format!(" … {}", self.describe_hidden(inside.clone()));
            }
            text.push('\n');
            hidden.start = hidden.start.max(if folds { inside.end } else { n + 1 });
        }
        if !hidden.is_empty() {
            let (line, cursor) = (&self.lines[hidden.start], self.cursor_at(hidden.start));
            text +=
                &format!("{:indent$}… {}, cursor={cursor}\n", "", self.describe_hidden(hidden), indent = line.indent());
        }
        (text, marks)
    }

    /// Whether a heading's section may end inside an unread part, so that its ref would not lead to all that follows.
    fn may_end_unread(&self, n: usize) -> bool {
        let Some(level) = self.lines[n].heading_level() else { return false };
        self.sections.unread_in(n..self.sections.end[n]).any(|part| part.heading_level.is_some_and(|it| it <= level))
    }

    /// An unread part has no text to be found by, so its cursor is that of the line before it.
    fn cursor_at(&self, n: usize) -> Cursor {
        let n = (0..=n).rfind(|&n| self.lines[n].unread.is_none()).unwrap_or(0);
        let (line, offset) = (&self.lines[n], self.sections.offsets[n]);
        if self.limits.cursor.is_some() { Cursor::at(line, offset) } else { Cursor::in_overview(line, offset) }
    }

    fn describe_hidden(&self, hidden: Range<usize>) -> String {
        let counted = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (parts, screens) = (self.sections.unread_in(hidden.clone()))
            .fold((0, 0.0_f64), |(parts, screens), part| (parts + 1, screens + part.screens));
        let lines = counted(hidden.len() - parts, "line");
        let read = match self.sections.controls_before[hidden.end] - self.sections.controls_before[hidden.start] {
            0 => lines,
            controls => format!("{lines}, {}", counted(controls, "control")),
        };
        let unread = match screens {
            _ if parts == 0 => return read,
            ..1.0 => "under a screen".to_owned(),
            _ => format!("about {}", counted(screens.round() as usize, "screen")),
        };
        if parts == hidden.len() { unread } else { format!("{read} and {unread} more") }
    }

    fn write(&self, out: &mut String, mut assign_ref: impl FnMut(usize, &LineElement) -> Ref) {
        let shown = std::iter::once(None).chain(self.shown.iter().map(|(&n, &form)| Some((n, form))));
        for (shown, next) in shown.zip(self.shown.keys().copied().chain([self.lines.len()])) {
            let (text, marks) = self.render_line(shown, next);
            let document = shown.map_or(0, |(n, _)| self.lines[n].document);
            fill_refs(out, &text, &marks, |mark| assign_ref(document, mark));
        }
    }
}
