//! Properties of folding, on random outlines from a fixed seed.

use proptest::{prelude::*, test_runner::RngSeed};
use tabwright_protocol::page::{
    NodeId,
    outline::{LineElement, LineKind, SLOT},
};

use super::{
    Cursor,
    fold::{Limits, fold},
    line::{Line, only_interactive},
};
use crate::dom::Ref;

/// Line `n` holds the word `w{n}w`, and its marks are for node `n`.
fn line(n: usize, kind: LineKind, depth: usize, size: usize) -> Line {
    let mark = || LineElement(NodeId(n as u32), "link".into(), format!("w{n}w"));
    let (text, marks) = match kind {
        LineKind::Heading => {
            (format!("{} w{n}w{}", "#".repeat(size % 4 + 1), format!(" [é]{SLOT}").repeat(size % 3)), size % 3)
        }
        LineKind::Text => (format!("w{n}w{}", format!(" ref_1 wörds [a]{SLOT}").repeat(size / 8)), size / 8),
        _ => (format!("role \"w{n}w\" {SLOT}"), 1),
    };
    let heading_mark = (kind == LineKind::Heading).then(mark);
    Line {
        kind,
        depth,
        in_view: false,
        text,
        marks: vec![mark(); marks],
        heading_mark,
        document: 0,
        unread: None,
        anchor: None,
    }
}

fn outlines(longest_line: usize) -> impl Strategy<Value = Vec<Line>> {
    use LineKind::{Control, Group, Heading, Text};
    let kind = prop::sample::select(&[Text, Text, Text, Text, Control, Control, Heading, Group][..]);
    (prop::collection::vec((kind, 0..longest_line, 0..8usize), 0..300), 0..300usize).prop_map(|(specs, scrolled)| {
        let mut depth: usize = 0;
        let build = |(n, (kind, size, closing))| {
            depth = depth.saturating_sub(usize::from(closing < 2) * 2);
            let line = Line { in_view: (scrolled..scrolled + 5).contains(&n), ..line(n, kind, depth, size) };
            depth += usize::from(kind == Group);
            line
        };
        specs.into_iter().enumerate().map(build).collect()
    })
}

fn folded(lines: &[Line], budget: usize, cursor: Option<&str>) -> String {
    let cursor = cursor.map(|cursor| cursor.parse::<Cursor>().unwrap());
    let limits = Limits { budget, ref_chars: 7, depth: usize::MAX, cursor };
    fold(lines.to_vec(), limits, |_, mark| Ref(mark.0.0.into()))
}

fn numbers_in(text: &str) -> Vec<usize> {
    text.lines().filter_map(|line| line.split('w').nth(1)?.parse().ok()).collect()
}

fn counted_in(text: &str) -> usize {
    text.lines().filter_map(|line| line.split("… ").nth(1)?.split(' ').next()?.parse::<usize>().ok()).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 128, ..Default::default() })]

    #[test]
    fn an_outline_keeps_to_its_budget(lines in outlines(900), budget in 200..6000usize, from_start: bool) {
        let text = folded(&lines, budget, from_start.then_some("0"));
        prop_assert!(text.chars().count() <= budget, "{text}");
    }

    #[test]
    fn every_line_is_shown_in_order_or_counted(lines in outlines(40), budget in 400..6000usize) {
        let text = folded(&lines, budget, None);
        let shown = numbers_in(&text);
        prop_assert!(shown.is_sorted_by(|a, b| a < b), "{text}");
        prop_assert_eq!(shown.len() + counted_in(&text), lines.len(), "{}", text);
        for fold in text.lines().filter(|line| line.contains('…')) {
            prop_assert!(fold.contains("cursor=") || fold.contains("ref_"), "{fold}");
        }
    }

    #[test]
    fn the_viewport_comes_first(lines in outlines(40), budget in 4000..6000usize) {
        let shown = numbers_in(&folded(&lines, budget, None));
        prop_assert!(lines.iter().enumerate().all(|(n, line)| !line.in_view || shown.contains(&n)));
    }

    #[test]
    fn cursors_lead_through_every_line(mut lines in outlines(200), budget in 50..4000usize) {
        lines.truncate(budget / 40 + 10);
        let (mut read, mut cursor) = (Vec::new(), Some("0".to_owned()));
        for _ in 0..20_000 {
            let Some(at) = cursor else { break };
            let text = folded(&lines, budget, Some(&at));
            // Landmarks and headings are repeated above what continues them.
            let last = read.last().copied();
            read.extend(numbers_in(&text).into_iter().filter(|&n| Some(n) > last));
            cursor = text.rsplit_once("cursor=").map(|(_, cursor)| cursor.to_owned());
        }
        prop_assert_eq!(read, (0..lines.len()).collect::<Vec<_>>());
    }

    #[test]
    fn the_interactive_filter_keeps_every_link_and_control(lines in outlines(200)) {
        let usable = |lines: &[Line]| -> Vec<_> {
            let slotted = |line: &Line| line.marks.iter().zip(line.text.matches(SLOT)).map(|(mark, _)| mark.0).collect::<Vec<_>>();
            lines.iter().filter(|line| !line.is_group()).flat_map(slotted).collect()
        };
        prop_assert_eq!(usable(&only_interactive(lines.clone())), usable(&lines));
    }
}

#[test]
fn an_open_dialog_comes_before_the_viewport() {
    let mut lines: Vec<_> = (0..200).map(|n| Line { in_view: true, ..line(n, LineKind::Text, 0, 30) }).collect();
    lines.extend([line(200, LineKind::Dialog, 0, 0), line(201, LineKind::Control, 1, 0)]);
    assert!(folded(&lines, 1000, None).ends_with("role \"w200w\" ref_200\n role \"w201w\" ref_201"));
}

#[test]
fn a_cursor_finds_its_line_after_earlier_ones_have_gone() {
    let lines: Vec<_> = (0..200).map(|n| line(n, LineKind::Text, 0, 10)).collect();
    let first = folded(&lines, 1000, Some("0"));
    let cursor = first.rsplit_once("cursor=").unwrap().1;
    let next = numbers_in(&first).last().unwrap() + 1;
    assert_eq!(numbers_in(&folded(&lines[10..], 1000, Some(cursor)))[0], next);
}
