//! The rows collected so far, with duplicate detection and size limits.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
};

use serde_json::Value;

use crate::response::output::{RowStore, Table, bytes_of, is_filled};

pub const MAX_ROWS: usize = 500_000;
pub const MAX_MEGABYTES: usize = 128;

/// How many rows have a value for each field.
#[derive(Debug, Clone, Default)]
pub struct FillCounts {
    pub rows: usize,
    pub filled: Vec<usize>,
}

impl FillCounts {
    pub fn add(&mut self, row: &[Value]) {
        self.rows += 1;
        self.filled.resize(row.len(), 0);
        self.filled.iter_mut().zip(row).for_each(|(filled, cell)| *filled += usize::from(is_filled(cell)));
    }

    pub fn is_empty(&self, column: usize) -> bool {
        self.filled.get(column).is_none_or(|&filled| filled == 0)
    }

    pub fn rates(&self) -> Vec<f64> {
        self.filled.iter().map(|&filled| filled as f64 / self.rows as f64).collect()
    }

    /// Returns the columns that most rows filled in `baseline`, and that are too empty here for chance to explain it.
    pub fn collapsed_against(&self, baseline: &[f64]) -> Vec<usize> {
        let has_collapsed = |filled: usize, rate: f64| {
            let expected = rate * self.rows as f64;
            let has_enough_rows = expected >= if rate == 1.0 { 3.0 } else { 5.0 };
            rate >= 0.5 && has_enough_rows && filled as f64 <= expected / 4.0
        };
        let columns = self.filled.iter().zip(baseline).enumerate();
        columns.filter_map(|(column, (&filled, &rate))| has_collapsed(filled, rate).then_some(column)).collect()
    }
}

#[derive(Default)]
pub struct Rows {
    pub table: Table,
    /// The column that identifies duplicates.
    pub key: Option<usize>,
    pub fill: FillCounts,
    pub duplicates: usize,
    /// No other page follows, and no row will be replaced, so rows need not be recognised later.
    is_single_read: bool,
    /// The hash of each whole row, in the table's order.
    hashes: Vec<u64>,
    /// The page on which each row was first seen, by the hash of its key, or of the whole row if it has no key.
    first_seen_on: HashMap<u64, u32>,
    /// The `loose_hash` of every row while `ignore_link_queries` is on. Empty otherwise.
    loose_hashes: HashSet<u64>,
    hasher: RandomState,
    bytes: usize,
}

impl Rows {
    pub fn new(store: RowStore, is_single_read: bool) -> Self {
        Self { table: Table { columns: Vec::new(), rows: store }, is_single_read, ..Self::default() }
    }

    /// Adds the row unless it is a duplicate, and returns whether it was added. Without a key, equal rows on the same
    /// page are all kept, since a list such as a bank statement can really contain them.
    pub fn add(&mut self, row: Vec<Value>, page: u32) -> bool {
        let (identity, has_key) = self.identity(&row);
        let is_loose_repeat = !self.loose_hashes.is_empty()
            && self.loose_hash(&row).is_some_and(|like| self.loose_hashes.contains(&like));
        if is_loose_repeat || self.first_seen_on.get(&identity).is_some_and(|&first| has_key || first != page) {
            self.duplicates += 1;
            return false;
        }
        if has_key || !self.is_single_read {
            self.first_seen_on.insert(identity, page);
        }
        if !self.is_single_read {
            self.hashes.push(self.hasher.hash_one(row.as_slice()));
        }
        self.fill.add(&row);
        self.bytes += bytes_of(&row);
        self.table.rows.push(row);
        true
    }

    /// Returns the hash that identifies the row, and whether it was made from the key.
    fn identity(&self, row: &[Value]) -> (u64, bool) {
        match self.key.map(|column| &row[column]).filter(|key| is_filled(key)) {
            Some(key) => (self.hasher.hash_one(key), true),
            None => (self.hasher.hash_one(row), false),
        }
    }

    /// Sets whether rows that differ from an earlier one only in their links' queries count as duplicates. This is for
    /// a page that may be an earlier one served again, whose links often carry different query strings.
    pub fn ignore_link_queries(&mut self, ignore: bool) {
        let rows = ignore.then(|| self.table.rows.iter()).into_iter().flatten().map_while(Result::ok);
        self.loose_hashes = rows.filter_map(|row| self.loose_hash(&row)).collect();
    }

    /// Hashes the row without its links' queries and fragments. Returns `None` for a row that has only links, since
    /// their queries may be all that distinguishes it from other rows.
    fn loose_hash(&self, row: &[Value]) -> Option<u64> {
        fn link(cell: &Value) -> Option<&str> {
            cell.as_str().filter(|text| text.starts_with("http://") || text.starts_with("https://"))
        }
        let cells = row.iter().map(|cell| link(cell).map(|url| url.split(['?', '#']).next()).ok_or(cell));
        let has_words = row.iter().any(|cell| is_filled(cell) && link(cell).is_none());
        has_words.then(|| self.hasher.hash_one(cells.collect::<Vec<_>>()))
    }

    /// Replaces the row `old` with `new`. If there is no such row, `new` is returned so that the caller can add it.
    pub fn replace(&mut self, old: &[Value], new: Vec<Value>) -> Option<Vec<Value>> {
        let old_hash = self.hasher.hash_one(old);
        let Some(at) = self.hashes.iter().rposition(|&hash| hash == old_hash) else { return Some(new) };
        self.hashes[at] = self.hasher.hash_one(new.as_slice());
        self.first_seen_on.entry(self.identity(&new).0).or_default();
        for ((filled, old), new) in self.fill.filled.iter_mut().zip(old).zip(&new) {
            *filled = *filled + usize::from(is_filled(new)) - usize::from(is_filled(old));
        }
        self.table.rows.replace(at, new);
        None
    }

    pub fn column_names(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.table.columns[column].clone()).collect()
    }

    pub fn count(&self) -> usize {
        self.table.rows.count()
    }

    pub fn is_full(&self) -> bool {
        self.count() >= MAX_ROWS || self.bytes >= MAX_MEGABYTES << 20
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn without_a_key_only_an_earlier_pages_rows_are_repeats() {
        let mut harvest = Rows::default();
        let added = [("a", 1), ("a", 1), ("a", 2), ("b", 2)].map(|(cell, page)| harvest.add(vec![json!(cell)], page));
        assert_eq!((added, harvest.duplicates), ([true, true, false, true], 1));
    }

    #[test]
    fn rows_that_lack_the_key_are_not_each_others_repeats() {
        let mut harvest = Rows { key: Some(0), ..Rows::default() };
        let rows =
            [[json!("k"), json!("a")], [json!("k"), json!("b")], [json!(null), json!("c")], [json!(null), json!("d")]];
        assert_eq!(rows.map(|row| harvest.add(row.into(), 1)), [true, false, true, true]);
    }

    #[test]
    fn a_short_page_or_a_rare_field_is_no_collapse() {
        let collapsed =
            |rows, filled, rate| !FillCounts { rows, filled: vec![filled] }.collapsed_against(&[rate]).is_empty();
        assert!(collapsed(3, 0, 1.0) && collapsed(20, 2, 0.8));
        assert!(!collapsed(2, 0, 1.0) && !collapsed(4, 0, 0.8) && !collapsed(50, 0, 0.3) && !collapsed(20, 10, 1.0));
    }
}
