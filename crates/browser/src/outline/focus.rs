//! Picks the part of an outline that is worth showing alone: an open modal dialog, or the target of a URL's fragment.

use std::ops::Range;

use tabwright_protocol::page::outline::{LineKind, SLOT};

use super::line::Line;

/// Folding fewer lines than this saves too little to be worth a second call.
const MIN_LINES_BEHIND: usize = 20;
/// Pages add a dialog's menus and messages at the end of the document, so this many lines after it are kept.
const MAX_LINES_AFTER: usize = 30;
const ABOVE_DIALOGS: [&str; 6] = ["alert ", "status ", "menu ", "listbox ", "dialog ", "alertdialog "];

/// The lines that a modal dialog of the top document leaves usable. `None` if there is no such dialog.
pub(super) fn in_front_of_modal(lines: &[Line]) -> Option<Vec<usize>> {
    let is_modal = |line: &Line| {
        line.kind == LineKind::Dialog && line.document == 0 && line.text.contains(&format!("{SLOT} modal"))
    };
    let end_of =
        |start: usize| start + 1 + lines[start + 1..].iter().take_while(|line| line.depth > lines[start].depth).count();
    let after = end_of(lines.iter().rposition(is_modal)?);
    let mut shown_until = 0;
    let shown: Vec<_> = (0..lines.len())
        .filter(|&n| {
            if n >= shown_until && ABOVE_DIALOGS.iter().any(|role| lines[n].text.starts_with(role)) {
                shown_until = end_of(n);
            }
            n < shown_until || (n >= after && lines.len() - after <= MAX_LINES_AFTER)
        })
        .collect();
    (lines.len() - shown.len() >= MIN_LINES_BEHIND).then_some(shown)
}

/// The lines that `range` of the top document's own lines covers, with those of the frames among them.
pub(super) fn with_frames(lines: &[Line], range: Range<usize>) -> Option<Vec<usize>> {
    let nth = |wanted| (0..lines.len()).filter(|&n| lines[n].document == 0).nth(wanted);
    Some((nth(range.start)?..nth(range.end).unwrap_or(lines.len())).collect())
}
