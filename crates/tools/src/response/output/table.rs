//! Rows under named columns, and their summary.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde::{Serialize, Serializer};
use serde_json::Value;
use tabwright_browser::text::shortened;

/// What a spreadsheet can hold.
const MAX_COLUMNS: usize = 16_384;
const MAX_ROWS: usize = 1_048_575;
/// Objects with few keys in common make a table far larger than their JSON.
const MAX_CELLS: usize = 2_000_000;

const SUMMARY_COLUMNS: usize = 30;
const SAMPLES: usize = 2;
const SAMPLE_CHARS: usize = 80;

/// Every row has one cell for each column; a missing value is null.
#[derive(Debug, Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

/// Serialises as an object.
pub struct Row<'a>(&'a [String], &'a [Value]);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1))
    }
}

impl Table {
    /// A row for each item: an object's keys or a list's positions are columns, and anything else is under `value`.
    /// `None` if that is too large.
    pub(super) fn of(items: &[Value]) -> Option<Self> {
        let columns: IndexSet<_> = items.iter().flat_map(named_cells).map(|(name, _)| name).collect();
        if columns.len() > MAX_COLUMNS || items.len() > MAX_ROWS || columns.len() * items.len() > MAX_CELLS {
            return None;
        }
        let row = |item| {
            let mut row = vec![Value::Null; columns.len()];
            for (name, cell) in named_cells(item) {
                row[columns.get_index_of(&name)?] = cell.clone();
            }
            Some(row)
        };
        let rows = items.iter().map(row).collect::<Option<_>>()?;
        Some(Self { columns: columns.into_iter().map(Cow::into_owned).collect(), rows })
    }

    pub fn objects(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|row| Row(&self.columns, row))
    }

    /// The fields, each with the number of rows that have a value for it.
    pub fn fill_rates(&self) -> String {
        let rate = |(index, name): (usize, &String)| {
            let filled = self.rows.iter().filter(|row| is_filled(&row[index])).count();
            format!("{} {filled}/{}", shortened(name, 40), self.rows.len())
        };
        let more = self.columns.len().checked_sub(SUMMARY_COLUMNS + 1).map(|more| format!("{} more fields", more + 1));
        let rates: Vec<_> = self.columns.iter().enumerate().take(SUMMARY_COLUMNS).map(rate).chain(more).collect();
        format!("fill_rates: {}", rates.join(", "))
    }

    pub(super) fn summary(&self) -> String {
        let columns: Vec<_> = self.columns.iter().take(SUMMARY_COLUMNS).map(|name| shortened(name, 40)).collect();
        let sample = |row: &Vec<Value>| {
            let cells = columns.iter().cloned().zip(row.iter().map(abridged));
            format!("\nsample: {}", Value::Object(cells.collect()))
        };
        self.fill_rates() + &self.rows.iter().take(SAMPLES).map(sample).collect::<String>()
    }
}

fn named_cells(item: &Value) -> Vec<(Cow<'_, str>, &Value)> {
    match item {
        Value::Object(fields) => fields.iter().map(|(name, cell)| (name.into(), cell)).collect(),
        Value::Array(cells) => (1..).zip(cells).map(|(position, cell)| (position.to_string().into(), cell)).collect(),
        cell => vec![("value".into(), cell)],
    }
}

pub fn is_filled(cell: &Value) -> bool {
    match cell {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => true,
    }
}

/// A cell for a format that has only text. A list of plain values is joined; anything deeper stays JSON.
pub(super) fn text_of(cell: &Value) -> Cow<'_, str> {
    match cell {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(items) if !items.iter().any(|item| item.is_array() || item.is_object()) => {
            items.iter().map(text_of).collect::<Vec<_>>().join(" | ").into()
        }
        other => other.to_string().into(),
    }
}

fn abridged(cell: &Value) -> Value {
    let text = text_of(cell);
    if text.chars().nth(SAMPLE_CHARS).is_some() { shortened(&text, SAMPLE_CHARS).into() } else { cell.clone() }
}
