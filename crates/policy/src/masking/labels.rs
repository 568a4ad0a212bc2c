//! Reads what a text calls one of its numbers: the words before it, the line above it, or its column's heading.

use std::ops::Range;

const CONTEXT_BYTES: usize = 60;
/// A longer line is not read as a table's row, which bounds the work for each number in it.
const MAX_ROW_BYTES: usize = 4096;
const MAX_LABEL_WORDS: usize = 3;
const CARD_WORDS: &str = "card cards cardnumber creditcard cc pan visa mastercard amex credit debit paid pay charged";
const ID_WORDS: &str = "id ids order invoice tracking parcel package shipment consignment waybill awb ticket record \
    serial reference transaction booking imei sku item barcode bestellnummer auftragsnummer rechnungsnummer \
    sendungsnummer paketnummer commande colis suivi pedido";
const NUMBER_WORDS: &str = "number num no nr code";
/// These make a line a title or a sentence, as in "Your order", rather than a label.
const TITLE_WORDS: &str = "your my the this";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Label {
    Card,
    Id,
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The words and numbers in lower case, with `camelCase` split and refs left out.
fn words_of(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for word in text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !super::is_handle(word)) {
        for letter in word.chars() {
            if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push(' ');
            }
            spaced.push(letter);
        }
        spaced.push(' ');
    }
    spaced.split([' ', '_']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

impl Label {
    /// A word for an id counts only at the end, so "Order paid with" is not an id. A word for a card counts anywhere,
    /// except in the name of a card's own id.
    pub(super) fn of(label: &str) -> Option<Self> {
        let words = words_of(&label[label.ceil_char_boundary(label.len().saturating_sub(CONTEXT_BYTES))..]);
        let last = words.iter().rfind(|word| !is_among(word, NUMBER_WORDS))?;
        if last != "id" && words.iter().any(|word| is_among(word, CARD_WORDS)) {
            return Some(Self::Card);
        }
        is_among(last, ID_WORDS).then_some(Self::Id)
    }

    /// For a line or a cell that may or may not be the label of what follows it.
    fn of_neighbour(text: &str) -> Option<Self> {
        Self::of(text).filter(|label| {
            let is_label = |words: Vec<String>| {
                words.len() <= MAX_LABEL_WORDS && !words.iter().any(|word| is_among(word, TITLE_WORDS))
            };
            *label == Self::Card || (!text.trim_start().starts_with('#') && is_label(words_of(text)))
        })
    }
}

/// Numbers in the same place are the same kind of thing.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Place {
    Column { table: usize, column: usize },
    AfterWord(Option<String>),
}

struct Table {
    start: usize,
    indent: usize,
    headings: Vec<Option<Label>>,
    /// No row after the first has had a digit yet, so the next may hold headings too.
    is_in_header: bool,
}

/// Goes through a text's lines once, so numbers must be asked about in order.
#[derive(Default)]
pub(super) struct LabelReader {
    line: Option<Range<usize>>,
    /// The last line before `line` that is not blank.
    above: Range<usize>,
    table: Option<Table>,
}

impl LabelReader {
    /// `name` is the label of the text as a whole, such as its column or key.
    pub(super) fn read(&mut self, text: &str, number: &Range<usize>, name: &str) -> (Option<Label>, Place) {
        let line = self.advance(text, number.start);
        let row = self.table.as_ref().zip(cells_of(text, &line)).and_then(|(table, cells)| {
            Some((table, cells.iter().position(|cell| cell.contains(&number.start))?, cells))
        });
        let start = row.as_ref().map_or(line.start, |(_, column, cells)| cells[*column].start);
        let before =
            &text[text.ceil_char_boundary(number.start.saturating_sub(CONTEXT_BYTES).max(start))..number.start];
        // An earlier sentence, pair or value on the line does not name this number, though it may speak of a card.
        let phrase = before.rsplit([',', ';', '{', '&']).next().and_then(|rest| rest.rsplit(". ").next());
        let own = phrase.and_then(Label::of).or_else(|| Label::of(before).filter(|label| *label == Label::Card));
        let last_word = words_of(before).pop();

        let Some((table, column, cells)) = row else {
            let is_alone = last_word.is_none() && text[number.end..line.end].len() <= CONTEXT_BYTES;
            let outer =
                || if line.start == 0 { Label::of(name) } else { Label::of_neighbour(&text[self.above.clone()]) };
            let label = own.or_else(|| outer().filter(|label| is_alone || *label == Label::Card));
            return (label, Place::AfterWord(last_word));
        };
        let beside = (column == 1).then(|| Label::of_neighbour(&text[cells[0].clone()])).flatten();
        let outer = match (table.headings[column], beside) {
            (_, Some(Label::Card)) if cells.len() == 2 => beside,
            (heading, beside) => heading.or(beside),
        };
        let label = own.or(outer.filter(|label| last_word.is_none() || *label == Label::Card));
        (label, Place::Column { table: table.start, column })
    }

    /// Returns the line that holds `offset`.
    fn advance(&mut self, text: &str, offset: usize) -> Range<usize> {
        loop {
            let start = match self.line.clone() {
                Some(line) if offset <= line.end => return line,
                Some(line) if text[line.clone()].trim().is_empty() => line.end + 1,
                Some(line) => {
                    self.above = line.clone();
                    line.end + 1
                }
                None => 0,
            };
            let line = start..text[start..].find('\n').map_or(text.len(), |length| start + length);
            self.follow_table(text, &line);
            self.line = Some(line);
        }
    }

    fn follow_table(&mut self, text: &str, line: &Range<usize>) {
        let indent = indent_of(&text[line.clone()]);
        let Some(cells) = cells_of(text, line) else {
            // An outline lists a row's controls under it, further in.
            self.table.take_if(|table| indent <= table.indent);
            return;
        };
        let labels = cells.iter().map(|cell| Label::of(&text[cell.clone()]));
        match &mut self.table {
            Some(table) if table.indent == indent && table.headings.len() == cells.len() => {
                table.is_in_header &= !text[line.clone()].contains(|c: char| c.is_ascii_digit());
                if table.is_in_header {
                    let cards = table.headings.iter_mut().zip(labels).filter(|(_, label)| *label == Some(Label::Card));
                    cards.for_each(|(heading, label)| *heading = label);
                }
            }
            table => *table = Some(Table { start: line.start, indent, headings: labels.collect(), is_in_header: true }),
        }
    }
}

/// A receipt puts `+` before each new line.
fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '+']).len()
}

/// The cells of a row that is written between bars or with tabs.
fn cells_of(text: &str, line: &Range<usize>) -> Option<Vec<Range<usize>>> {
    let row = Some(&text[line.clone()]).filter(|row| row.len() <= MAX_ROW_BYTES)?;
    let has_bars = row[indent_of(row)..].starts_with('|');
    let borders = row.match_indices(if has_bars { '|' } else { '\t' }).filter(|(at, _)| !row[..*at].ends_with('\\'));
    let (mut cells, mut start) = (Vec::new(), line.start);
    for (at, _) in borders {
        cells.push(start..line.start + at);
        start = line.start + at + 1;
    }
    if has_bars {
        cells.remove(0);
    } else {
        cells.push(start..line.end);
    }
    (cells.len() > 1).then_some(cells)
}
