//! Folds the passages of an outline that an agent has already seen, such as a list to which it has come back.
//!
//! A passage is a line with a ref, and the lines up to the next one. It is folded only if it reads exactly as the agent
//! last knew it, refs included. So that it can, an element that has come back gets the ref that it had before.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

use tabwright_protocol::page::{NodeId, outline::PassageNews};

use super::line::after_bullet;
use crate::{
    dom::{self, Ref},
    page::Page,
    tab::Document,
};

/// A passage is forgotten after this many outlines without it.
const MAX_AGE: u64 = 20;
/// With fewer refs to give back, or a shorter run to fold, too little would be saved.
const MIN_RETURNING_REFS: usize = 8;
const MIN_FOLDED_LINES: usize = 2;
const MIN_FOLDED_CHARS: usize = 130;
/// Lines that are about the reply and not the page.
const NOTES: [&str; 3] = ["…", "focus: ", "selection: "];
/// A message is news even if it has the same words as the last one.
const MESSAGES: [&str; 4] = ["alert ", "status ", "dialog ", "alertdialog "];

/// The agent that is going to see an outline.
#[derive(Debug, Clone, Copy)]
pub struct Reader {
    pub agent: u64,
    /// Fold what the agent has already seen. Otherwise the outline is only remembered.
    pub folds_repeats: bool,
}

struct Seen {
    key: Option<String>,
    digest: u64,
    outline: u64,
}

/// The passages that the last agent in a tab knows, by each ref of their first lines.
#[derive(Default)]
struct SeenPassages {
    agent: u64,
    outlines: u64,
    by_ref: HashMap<Ref, Seen>,
}

struct Passage {
    lines: Range<usize>,
    refs: Vec<Ref>,
    /// Covers the next passage's ref too, so that a row that has come or gone in between ends a run.
    digest: u64,
}

/// An outline of the top document that is about to be shown.
pub(super) struct Showing<'a> {
    page: &'a Page,
    document: Document,
    keys: Vec<(NodeId, Option<String>)>,
    folds_repeats: bool,
}

/// Takes in the page script's news. Call it before any ref is assigned. `None` if there is no outline to remember.
pub(super) fn prepare<'a>(
    page: &'a Page,
    document: &Document,
    news: PassageNews,
    reader: Option<Reader>,
) -> Option<Showing<'a>> {
    let seen = page.tab().slot::<SeenPassages>();
    let seen = &mut *seen.lock();
    for reference in dom::refs_of(page, document, news.outdated).into_iter().flatten() {
        seen.by_ref.remove(&reference);
    }
    let (Reader { agent, folds_repeats }, keys) = (reader?, news.keys?);
    if seen.agent != agent {
        *seen = SeenPassages { agent, ..SeenPassages::default() };
    }
    let showing = Showing { page, document: document.clone(), keys, folds_repeats };
    if folds_repeats {
        showing.give_back_refs(seen);
    }
    Some(showing)
}

impl Showing<'_> {
    fn refs(&self) -> Vec<Option<Ref>> {
        dom::refs_of(self.page, &self.document, self.keys.iter().map(|(node, _)| *node))
    }

    fn give_back_refs(&self, seen: &SeenPassages) {
        let refs = self.refs();
        let in_use: HashSet<_> = refs.iter().flatten().collect();
        let mut free: Vec<_> = seen.by_ref.iter().filter(|(reference, _)| !in_use.contains(reference)).collect();
        // Of two refs with one key, the one that was seen last wins.
        free.sort_unstable_by_key(|(_, seen)| seen.outline);
        let by_key: HashMap<_, _> =
            free.into_iter().filter_map(|(&reference, seen)| Some((seen.key.as_ref()?, reference))).collect();
        let returning: Vec<_> = (self.keys.iter().zip(&refs))
            .filter(|(_, reference)| reference.is_none())
            .filter_map(|((node, key), _)| Some((*by_key.get(key.as_ref()?)?, *node)))
            .collect();
        if returning.len() >= MIN_RETURNING_REFS {
            dom::move_refs(self.page, &self.document, returning);
        }
    }

    /// Remembers `lines`, which have their refs, and returns them with the known runs folded. Unless that leaves at most
    /// `room` characters, the lines that are neither `kept` nor known are left out. Also returns how many those are.
    pub fn show(self, lines: &[&str], mut kept: Vec<bool>, room: usize) -> (Vec<String>, usize) {
        let seen = self.page.tab().slot::<SeenPassages>();
        let seen = &mut *seen.lock();
        let passages = passages_in(lines);
        let runs = if self.folds_repeats { seen.runs_to_fold(lines, &passages) } else { Vec::new() };
        let mut texts: Vec<_> = lines.iter().map(|line| Some((*line).to_owned())).collect();
        for (run, first) in runs {
            // The line after the run says where it ends.
            kept[run.start..=run.end].fill(true);
            texts[run.clone()].fill(None);
            let indent = " ".repeat(indent_of(lines[run.start]));
            texts[run.start] = Some(format!("{indent}… {} lines as before, same refs, from {first}", run.len()));
        }
        if texts.iter().flatten().map(|text| text.len() + 1).sum::<usize>() <= room {
            kept.fill(true);
        }

        seen.outlines += 1;
        let outline = seen.outlines;
        let refs = self.refs();
        let keys: HashMap<_, _> =
            refs.into_iter().zip(self.keys).filter_map(|(reference, (_, key))| Some((reference?, key))).collect();
        for Passage { lines, refs, digest } in passages {
            let is_shown = kept[lines].iter().all(|&is_kept| is_kept);
            for reference in refs {
                match keys.get(&reference).filter(|_| is_shown) {
                    Some(key) => seen.by_ref.insert(reference, Seen { key: key.clone(), digest, outline }),
                    None => seen.by_ref.remove(&reference),
                };
            }
        }
        seen.by_ref.retain(|_, seen| outline - seen.outline < MAX_AGE);
        let left_out = kept.iter().filter(|&&is_kept| !is_kept).count();
        (texts.into_iter().zip(kept).filter_map(|(text, is_kept)| text.filter(|_| is_kept)).collect(), left_out)
    }
}

impl SeenPassages {
    /// The lines of each run of known passages, with its first ref. A line with a ref follows each run.
    fn runs_to_fold(&self, lines: &[&str], passages: &[Passage]) -> Vec<(Range<usize>, Ref)> {
        let is_known = |passage: &Passage| {
            passage.lines.end < lines.len()
                && passage.refs.iter().all(|it| self.by_ref.get(it).is_some_and(|seen| seen.digest == passage.digest))
                && !lines[passage.lines.clone()]
                    .iter()
                    .any(|line| starts_with_any(line, &NOTES) || starts_with_any(line, &MESSAGES))
        };
        let mut runs = Vec::new();
        for known in passages.split(|passage| !is_known(passage)) {
            let Some(whole) = span_of(known) else { continue };
            let context = context_of_next(lines, whole);
            for part in known.split(|passage| context.iter().any(|n| passage.lines.contains(n))) {
                let Some(run) = span_of(part) else { continue };
                let chars: usize = lines[run.clone()].iter().map(|line| line.len()).sum();
                if run.len() >= MIN_FOLDED_LINES && chars >= MIN_FOLDED_CHARS {
                    runs.push((run, part[0].refs[0]));
                }
            }
        }
        runs
    }
}

fn span_of(passages: &[Passage]) -> Option<Range<usize>> {
    Some(passages.first()?.lines.start..passages.last()?.lines.end)
}

/// The lines of `run` that say where the line after it is: those that it is indented under, and the last heading.
fn context_of_next(lines: &[&str], run: Range<usize>) -> Vec<usize> {
    let mut context = Vec::from_iter(run.clone().rfind(|&n| starts_with_any(lines[n], &["#"])));
    let mut indent = indent_of(lines[run.end]);
    for n in run.rev() {
        if indent_of(lines[n]) < indent {
            indent = indent_of(lines[n]);
            context.push(n);
        }
    }
    context
}

fn passages_in(lines: &[&str]) -> Vec<Passage> {
    let heads = lines.iter().enumerate().filter(|(_, line)| !starts_with_any(line, &NOTES));
    let mut heads = heads.map(|(n, line)| (n, refs_in(line))).filter(|(_, refs)| !refs.is_empty()).peekable();
    let mut passages = Vec::new();
    while let Some((start, refs)) = heads.next() {
        let (end, next) = heads.peek().map_or((lines.len(), None), |(n, refs)| (*n, Some(refs[0])));
        let mut hasher = DefaultHasher::new();
        lines[start..end].iter().for_each(|line| line.trim_start().hash(&mut hasher));
        next.hash(&mut hasher);
        passages.push(Passage { lines: start..end, refs, digest: hasher.finish() });
    }
    passages
}

/// Page text that looks like a ref has been escaped, so each of these is a real one.
fn refs_in(line: &str) -> Vec<Ref> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter_map(|word| word.parse().ok()).collect()
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    let text = line.trim_start_matches(' ');
    let text = after_bullet(text).unwrap_or(text);
    starts.iter().any(|start| text.starts_with(start))
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
