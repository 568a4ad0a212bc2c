//! Folds the menus, headers and footers that a site repeats on each of its pages.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

use tabwright_protocol::page::outline::{LineElement, LineKind, SLOT};

use super::line::{Line, after_bullet};

const SITE_LANDMARKS: [&str; 5] = ["navigation", "banner", "contentinfo", "complementary", "search"];
/// With fewer lines than this to fold, the note would save too little.
const MIN_FOLDED_LINES: usize = 6;
const MAX_LANDMARKS: usize = 100;
const NOTE: &str = "… as before (target by name, not old ref):";

/// The number of an agent, and the origin of the site that it was shown.
type Audience = (u64, String);

/// A digest of each landmark as a tab's outlines last showed it in full, by its role and name.
#[derive(Default)]
pub(super) struct ShownLandmarks {
    audience: Audience,
    digests: HashMap<String, u64>,
}

pub(super) struct Landmark {
    lines: Range<usize>,
    label: String,
    digest: u64,
}

/// The top document's outermost site landmarks. Two with the same role and name cannot be told apart, and are left out.
pub(super) fn landmarks_in(lines: &[Line]) -> Vec<Landmark> {
    let mut landmarks: Vec<Landmark> = Vec::new();
    for (start, head) in lines.iter().enumerate() {
        let is_site_landmark = head.kind == LineKind::Group
            && head.document == 0
            && head.marks.first().is_some_and(|mark| SITE_LANDMARKS.contains(&mark.1.as_str()));
        if !is_site_landmark || landmarks.last().is_some_and(|outer| outer.lines.contains(&start)) {
            continue;
        }
        let end = start + 1 + lines[start + 1..].iter().take_while(|line| line.depth > head.depth).count();
        let mut hasher = DefaultHasher::new();
        lines[start..end].iter().for_each(|line| line.text.hash(&mut hasher));
        landmarks.push(Landmark { lines: start..end, label: head.text.clone(), digest: hasher.finish() });
    }
    landmarks.truncate(MAX_LANDMARKS);
    let labels: Vec<_> = landmarks.iter().map(|landmark| landmark.label.clone()).collect();
    landmarks.retain(|landmark| labels.iter().filter(|label| **label == landmark.label).count() == 1);
    landmarks
}

impl ShownLandmarks {
    /// Replaces the landmarks that read as they did before with one line that names them.
    pub fn fold(&self, audience: &Audience, landmarks: &[Landmark], lines: &mut Vec<Line>) {
        let is_known = |landmark: &&Landmark| self.digests.get(&landmark.label) == Some(&landmark.digest);
        let mut repeated: Vec<_> = landmarks.iter().filter(is_known).collect();
        if self.audience != *audience || repeated.is_empty() {
            return;
        }
        // A name is a target only if nothing else on the page has it. Fields keep their refs, except a search box.
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for line in lines.iter().filter(|line| !line.is_group()) {
            let text = after_bullet(&line.text).unwrap_or(&line.text).trim_start_matches(['#', ' ']);
            let text = line.marks.is_empty().then_some(text);
            for name in line.marks.iter().map(|mark| mark.2.as_str()).chain(text) {
                *uses.entry(name).or_default() += 1;
            }
        }
        let is_target = |LineElement(_, role, name): &LineElement| {
            matches!(role.as_str(), "link" | "button" | "tab" | "menuitem" | "searchbox")
                && !name.is_empty()
                && !name.ends_with('…')
                && uses[name.as_str()] == 1
        };
        repeated.retain(|landmark| {
            let can_fold = |line: &Line| {
                matches!(line.kind, LineKind::Group | LineKind::Note)
                    || (!line.is_group() && line.unread.is_none() && line.marks.iter().all(is_target))
            };
            lines[landmark.lines.clone()].iter().all(can_fold)
        });
        if repeated.iter().map(|landmark| landmark.lines.len() - 1).sum::<usize>() < MIN_FOLDED_LINES {
            return;
        }
        let heads: Vec<_> = repeated.iter().map(|landmark| &lines[landmark.lines.start]).collect();
        let labels: Vec<_> =
            heads.iter().map(|head| head.text.split_inclusive(SLOT).next().unwrap_or_default()).collect();
        let note = Line {
            kind: LineKind::Note,
            depth: 0,
            in_view: true,
            text: format!("{NOTE} {}", labels.join(", ")),
            marks: heads.iter().map(|head| head.marks[0].clone()).collect(),
            heading_mark: None,
            document: 0,
            unread: None,
            anchor: None,
        };
        repeated.iter().rev().for_each(|landmark| drop(lines.drain(landmark.lines.clone())));
        lines.push(note);
    }

    /// Notes the landmarks of an outline. If a part of it was folded, or it has no known `audience`, the agent may not
    /// have seen all of them.
    pub fn remember(&mut self, audience: Option<Audience>, landmarks: Vec<Landmark>, was_shown_whole: bool) {
        let was_shown_whole = was_shown_whole && audience.is_some();
        if let Some(audience) = audience.filter(|it| self.audience != *it || self.digests.len() > MAX_LANDMARKS) {
            *self = Self { audience, digests: HashMap::new() };
        }
        match was_shown_whole {
            true => self.digests.extend(landmarks.into_iter().map(|landmark| (landmark.label, landmark.digest))),
            false => self.digests.retain(|label, digest| {
                landmarks.iter().all(|landmark| landmark.label != *label || landmark.digest == *digest)
            }),
        }
    }
}
