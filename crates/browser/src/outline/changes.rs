//! Reports what has changed in the outline since it was last read.

use std::sync::atomic::{AtomicBool, Ordering};

use tabwright_protocol::page::outline::{ChangeLine, ChangeTiming, ReadChanges};

use super::{
    line::{fill_refs, width},
    passages::{self, Reader},
    probe, ref_chars,
};
use crate::{dom, error::Result, page::Page};

const MAX_MARKED_GAPS: usize = 4;
/// The space reserved for the lines that count the omitted changes.
const NOTE_CHARS: usize = 60 + 14 * MAX_MARKED_GAPS;

/// Returns `+`, `-` and `~` lines for what has changed since the last outline or the last call to this function. The
/// result is empty if nothing has changed, or if the top document has never been read.
pub async fn changes(page: &Page, timing: ChangeTiming, budget: usize) -> Result<String> {
    changes_for(page, timing, budget, None).await
}

/// Like `changes`. If most of the page has changed, the new outline is remembered and folded for `reader`.
pub async fn changes_for(page: &Page, timing: ChangeTiming, budget: usize, reader: Option<Reader>) -> Result<String> {
    let top = page.top()?;
    if timing == ChangeTiming::Afterwards && !page.has_script(&top) {
        return Ok(String::new());
    }
    // Report a new frame's content as added only if the agent has seen an outline without it.
    let top_was_read = &AtomicBool::new(false);
    let frames = dom::visit_frames(page, &top, &|document| {
        let all_if_new = document.parent.is_some() && top_was_read.load(Ordering::Relaxed);
        let remembers = document.parent.is_none() && reader.is_some();
        Box::pin(async move {
            let read = |settings| ReadChanges { settings, all_if_new, timing, remembers };
            let mut changes = probe::call(page, &document, read).await?;
            top_was_read.fetch_or(document.parent.is_none() && !changes.is_first, Ordering::Relaxed);
            let frames = std::mem::take(&mut changes.frames);
            Ok((changes, frames))
        })
    })
    .await?;

    let (mut all, mut documents, mut unsent, mut showing) = (Vec::new(), Vec::new(), 0, None);
    for (document, changes) in frames.into_values().0 {
        if documents.is_empty() {
            showing = passages::prepare(page, &document, changes.news, reader);
        }
        all.extend(changes.lines.into_iter().map(|line| (documents.len(), line)));
        documents.push(document);
        unsent += changes.unsent;
    }
    let kept = most_important(&all, budget, ref_chars(budget / 5), unsent > 0);
    let with_refs = |(document, line): &(usize, ChangeLine)| {
        let mut text = String::new();
        fill_refs(&mut text, &line.text, &line.marks, |mark| dom::assign_ref(page, &documents[*document], mark));
        text
    };
    // The top document's lines come first. A new outline needs all its refs, to tell which passages are known.
    let outline_end = if showing.is_some() { all.partition_point(|(document, _)| *document == 0) } else { 0 };
    let (mut out, mut left_out) = showing.map_or_else(Default::default, |showing| {
        let lines: Vec<_> = all[..outline_end].iter().map(with_refs).collect();
        showing.show(&lines.iter().map(String::as_str).collect::<Vec<_>>(), kept[..outline_end].to_vec(), budget / 2)
    });
    let (mut gap, mut marked_gaps) = (0, 0);
    for (line, &is_kept) in all.iter().zip(&kept).skip(outline_end) {
        if !is_kept {
            (gap, left_out) = (gap + usize::from(line.1.text.starts_with('+')), left_out + 1);
            continue;
        }
        // A list that is cut short would otherwise look complete.
        if gap > 0 && marked_gaps < MAX_MARKED_GAPS {
            out.push(format!("+ … {gap} more"));
            marked_gaps += 1;
        }
        gap = 0;
        out.push(with_refs(line));
    }
    if unsent + left_out > 0 {
        out.push(format!("… {} more changes; read_page shows the page as it is", unsent + left_out));
    }
    Ok(out.join("\n"))
}

/// Which lines to keep: the least important are dropped until the rest fit.
fn most_important(lines: &[(usize, ChangeLine)], budget: usize, ref_chars: usize, needs_note: bool) -> Vec<bool> {
    let cost = |(_, line): &(usize, ChangeLine)| width(&line.text, ref_chars) + 1;
    if !needs_note && lines.iter().map(cost).sum::<usize>() <= budget {
        return vec![true; lines.len()];
    }
    let mut order: Vec<_> = (0..lines.len()).collect();
    order.sort_by_key(|&n| lines[n].1.weight);
    let mut remaining = budget.saturating_sub(NOTE_CHARS);
    let mut kept = vec![false; lines.len()];
    for n in order {
        match remaining.checked_sub(cost(&lines[n])) {
            Some(left) => (remaining, kept[n]) = (left, true),
            // Stop here, because filling up with short lines from further on would hide the gap before them.
            None if remaining < budget / 2 => break,
            None => {}
        }
    }
    kept
}
