//! Finds the lines of a PDF that hold a query's words.

use tabwright_browser::{dom::escape_refs, text::shortened};

const MAX_LINE_CHARS: usize = 300;

/// Gives the lines that have all the words, those with the exact phrase first. A match may run on into the next line.
pub fn search(pages: &[(Option<usize>, String)], query: &str) -> Vec<String> {
    let phrase = normalized(query);
    let has_words = |text: &str| phrase.split(' ').all(|word| text.contains(word));
    let mut matches = Vec::new();
    for (number, text) in pages {
        let place = number.map_or("PDF".to_owned(), |number| format!("PDF page {number}"));
        let lines: Vec<_> = text.lines().map(|line| (line, normalized(line))).collect();
        for (n, (line, searched)) in lines.iter().enumerate() {
            let (shown, searched) = match lines.get(n + 1) {
                _ if has_words(searched) => ((*line).to_owned(), searched.clone()),
                Some((next, next_searched)) if !has_words(next_searched) => {
                    (format!("{line} {next}"), format!("{searched} {next_searched}"))
                }
                _ => continue,
            };
            if has_words(&searched) {
                matches.push((
                    !searched.contains(&phrase),
                    format!("{place}: {}", shortened(&escape_refs(&shown), MAX_LINE_CHARS)),
                ));
            }
        }
    }
    matches.sort_by_key(|(is_scattered, _)| *is_scattered);
    matches.into_iter().map(|(_, line)| line).collect()
}

fn normalized(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}
