//! Rows under named columns, and their summary.

use std::{borrow::Cow, io};

use indexmap::IndexSet;
use serde::{Serialize, Serializer};
use serde_json::Value;
use tabwright_browser::text::shortened;

use super::RowStore;

/// These are Excel's limits, less one row for the header.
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
    pub rows: RowStore,
}

/// Serialises as an object.
pub struct Row<'a>(pub &'a [String], pub Vec<Value>);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}

impl Table {
    /// Makes one row from each item. An object's keys or a list's positions become columns, and any other value goes in
    /// a column named `value`. Returns `None` if the table would be too large.
    pub(super) fn of(items: &[Value]) -> Option<Self> {
        let columns: IndexSet<_> = items.iter().flat_map(named_cells).map(|(name, _)| name).collect();
        if columns.len() > MAX_COLUMNS || items.len() > MAX_ROWS || columns.len() * items.len() > MAX_CELLS {
            return None;
        }
        let mut rows = RowStore::default();
        for item in items {
            let mut row = vec![Value::Null; columns.len()];
            for (name, cell) in named_cells(item) {
                row[columns.get_index_of(&name)?] = cell.clone();
            }
            rows.push(row);
        }
        Some(Self { columns: columns.into_iter().map(Cow::into_owned).collect(), rows })
    }

    pub fn objects(&self) -> impl Iterator<Item = io::Result<Row<'_>>> {
        self.rows.iter().map(|row| Ok(Row(&self.columns, row?)))
    }

    /// The fields, each with the number of rows that have a value for it.
    pub fn fill_rates(&self) -> io::Result<String> {
        let mut filled = vec![0; self.columns.len().min(SUMMARY_COLUMNS)];
        for row in self.rows.iter() {
            filled.iter_mut().zip(&row?).for_each(|(filled, cell)| *filled += usize::from(is_filled(cell)));
        }
        let rate = |(name, filled): (&String, usize)| format!("{} {filled}/{}", shortened(name, 40), self.rows.count());
        let more = self.columns.len().checked_sub(SUMMARY_COLUMNS + 1).map(|more| format!("{} more fields", more + 1));
        let rates: Vec<_> = self.columns.iter().zip(filled).map(rate).chain(more).collect();
        Ok(format!("fill_rates: {}", rates.join(", ")))
    }

    pub(super) fn summary(&self) -> io::Result<String> {
        let columns: Vec<_> = self.columns.iter().take(SUMMARY_COLUMNS).map(|name| shortened(name, 40)).collect();
        let mut summary = self.fill_rates()?;
        for row in self.rows.iter().take(SAMPLES) {
            let cells = columns.iter().cloned().zip(row?.iter().map(sample_cell)).collect();
            summary += &format!("\nsample: {}", Value::Object(cells));
        }
        Ok(summary)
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

/// Converts a cell for a format that has only text. A list of plain values is joined, and anything nested stays JSON.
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

fn sample_cell(cell: &Value) -> Value {
    let text = text_of(cell);
    if text.chars().nth(SAMPLE_CHARS).is_some() { shortened(&text, SAMPLE_CHARS).into() } else { cell.clone() }
}
