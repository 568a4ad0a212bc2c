//! Joins glyphs into words and lines. Lines keep the order in which they are drawn, which is nearly always the order of
//! reading, and keeps the columns of a page apart.

use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

use crate::glyphs::Glyph;

// These are fractions of the font size.
const MIN_WORD_GAP: f64 = 0.15;
const MIN_CELL_GAP: f64 = 1.5;
const MIN_SCRIPT_SHIFT: f64 = 0.25;
const MAX_BASELINE_SHIFT: f64 = 0.6;

pub(crate) fn text_of(glyphs: &[Glyph]) -> String {
    let lines = glyphs.chunk_by(is_on_same_line).map(line_text);
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn is_on_same_line(one: &Glyph, next: &Glyph) -> bool {
    one.direction.dot(next.direction) > 0.9 && baseline_shift(one, next) < MAX_BASELINE_SHIFT
}

fn baseline_shift(one: &Glyph, next: &Glyph) -> f64 {
    one.direction.cross(next.start - one.start).abs() / one.size.max(next.size)
}

fn line_text(line: &[Glyph]) -> String {
    let mut glyphs: Vec<_> = line.iter().collect();
    let has_right_to_left = line.iter().any(is_right_to_left);
    if has_right_to_left {
        let position = |glyph: &Glyph| line[0].direction.dot(glyph.start.to_vec2());
        glyphs.sort_by(|a, b| position(a).total_cmp(&position(b)));
    }
    let mut text = String::new();
    for (n, glyph) in glyphs.iter().enumerate() {
        let separator = n.checked_sub(1).map_or("", |previous| separator(glyphs[previous], glyph));
        if !separator.is_empty() {
            text.truncate(text.trim_end_matches(' ').len());
            text += separator;
        }
        match is_right_to_left(glyph) {
            // The line is reversed below, which must not swap the letters of a ligature.
            true => text.extend(glyph.text.chars().rev()),
            false => text += &glyph.text,
        }
    }
    if has_right_to_left {
        // The glyphs are in the order of display. Reordering them once more gives the order of reading.
        text = ParagraphBidiInfo::new(&text, None).reorder_line(0..text.len()).into_owned();
    }
    plain(text.trim())
}

fn is_right_to_left(glyph: &Glyph) -> bool {
    glyph.text.chars().any(|character| matches!(bidi_class(character), BidiClass::R | BidiClass::AL))
}

fn separator(one: &Glyph, next: &Glyph) -> &'static str {
    let gap = one.direction.dot(next.start - one.end) / one.size.max(next.size);
    match gap {
        _ if gap.abs() > MIN_CELL_GAP => "\t",
        _ if gap > MIN_WORD_GAP && !next.text.starts_with(' ') => " ",
        // A footnote's number must not become one more digit of the amount before it.
        _ if baseline_shift(one, next) > MIN_SCRIPT_SHIFT && next.text.starts_with(char::is_numeric) => " ",
        _ => "",
    }
}

/// Spells out ligatures and other typographic forms so that a search finds them, and drops invisible characters.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}' => {
                plain.extend(character.nfkc())
            }
            '\t' => plain.push('\t'),
            '\u{ad}' => plain.push('-'),
            _ if character.is_whitespace() => plain.push(' '),
            _ if character.is_control() => plain.push(char::REPLACEMENT_CHARACTER),
            '\u{200b}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}' => {
            }
            _ => plain.push(character),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use hayro_interpret::kurbo::{Point, Vec2};

    use super::*;

    /// Each glyph is 10 points in size and 5 wide.
    fn laid_out(glyphs: &[(&str, f64, f64)]) -> String {
        let glyph = |&(text, x, y): &(&str, f64, f64)| Glyph {
            text: text.to_owned(),
            start: Point::new(x, y),
            end: Point::new(x + 5.0, y),
            direction: Vec2::new(1.0, 0.0),
            size: 10.0,
            is_invisible: false,
        };
        text_of(&glyphs.iter().map(glyph).collect::<Vec<_>>())
    }

    #[test]
    fn gaps_separate_words_cells_and_lines() {
        let glyphs = [("ﬁ", 0.0, 0.0), ("t", 5.5, 0.0), ("a", 13.0, 0.0), ("b", 90.0, 0.0), ("c", 0.0, 12.0)];
        assert_eq!(laid_out(&glyphs), "fit a\tb\nc");
    }

    #[test]
    fn a_footnote_is_not_a_digit() {
        assert_eq!(laid_out(&[("7", 0.0, 0.0), ("5", 5.0, 0.0), ("1", 10.0, -3.5)]), "75 1");
    }

    #[test]
    fn right_to_left_text_is_in_the_order_of_reading() {
        assert_eq!(laid_out(&[("1", 0.0, 0.0), ("2", 5.0, 0.0), ("ב", 13.0, 0.0), ("א", 18.0, 0.0)]), "אב 12");
    }
}
