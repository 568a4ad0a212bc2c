//! What has changed in the outline since it was last read.

use std::sync::atomic::{AtomicBool, Ordering};

use tabwright_protocol::page::outline::{ChangeLine, ChangeTiming, Changes, ReadChanges};

use super::{
    line::{fill_refs, width},
    probe, ref_chars,
};
use crate::{
    dom::{self, FrameResult},
    error::Result,
    page::Page,
};

/// Room for the line that counts what is left out.
const NOTE_CHARS: usize = 60;

/// `+`, `-` and `~` lines for what has changed since the last outline or the last call of this. Empty if nothing
/// has, or if the top document has never been read.
pub async fn changes(page: &Page, timing: ChangeTiming, budget: usize) -> Result<String> {
    let top = page.top()?;
    if timing == ChangeTiming::Afterwards && !page.has_script(&top) {
        return Ok(String::new());
    }
    // A frame is news only on a page that has been read.
    let top_was_read = &AtomicBool::new(false);
    let frames = dom::visit_frames(page, &top, &|document| {
        let all_if_new = document.parent.is_some() && top_was_read.load(Ordering::Relaxed);
        Box::pin(async move {
            let mut changes =
                probe::call(page, &document, |settings| ReadChanges { settings, all_if_new, timing }).await?;
            top_was_read.fetch_or(document.parent.is_none() && !changes.is_first, Ordering::Relaxed);
            let frames = std::mem::take(&mut changes.frames);
            Ok((changes, frames))
        })
    })
    .await?;

    let (mut all, mut documents, mut unsent) = (Vec::new(), Vec::new(), 0);
    for frame in frames.into_flat() {
        if let FrameResult::Read { document, value: Changes { lines, unsent: more, .. }, .. } = frame {
            all.extend(lines.into_iter().map(|line| (documents.len(), line)));
            documents.push(document);
            unsent += more;
        }
    }
    let total = all.len();
    keep_most_important(&mut all, budget, ref_chars(budget / 5), unsent > 0);
    let mut out = String::new();
    for (document, line) in &all {
        fill_refs(&mut out, &line.text, &line.marks, |mark| dom::assign_ref(page, &documents[*document], mark));
        out.push('\n');
    }
    match unsent + total - all.len() {
        0 => _ = out.pop(),
        left_out => out += &format!("… {left_out} more changes; read_page shows the page as it is"),
    }
    Ok(out)
}

/// Drops the least important lines until the rest fit, and keeps their order.
fn keep_most_important(lines: &mut Vec<(usize, ChangeLine)>, budget: usize, ref_chars: usize, needs_note: bool) {
    let cost = |(_, line): &(usize, ChangeLine)| width(&line.text, ref_chars) + 1;
    if !needs_note && lines.iter().map(cost).sum::<usize>() <= budget {
        return;
    }
    let mut order: Vec<_> = (0..lines.len()).collect();
    order.sort_by_key(|&n| lines[n].1.weight);
    let mut room = budget.saturating_sub(NOTE_CHARS);
    let mut kept = vec![false; lines.len()];
    for n in order {
        match room.checked_sub(cost(&lines[n])) {
            Some(left) => (room, kept[n]) = (left, true),
            // Short lines from further on would read as if they came next.
            None if room < budget / 2 => break,
            None => {}
        }
    }
    let mut kept = kept.into_iter();
    lines.retain(|_| kept.next() == Some(true));
}
