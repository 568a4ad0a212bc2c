//! The rows gathered so far, without repeats and within bounds.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
};

use serde_json::Value;

use crate::response::output::{Table, is_filled};

pub const MAX_ROWS: usize = 500_000;
pub const MAX_MEGABYTES: usize = 128;

/// How many rows have a value for each field.
#[derive(Debug, Clone, Default)]
pub struct Fill {
    pub rows: usize,
    pub filled: Vec<usize>,
}

impl Fill {
    pub fn add(&mut self, row: &[Value]) {
        self.rows += 1;
        self.filled.resize(row.len(), 0);
        self.filled.iter_mut().zip(row).for_each(|(filled, cell)| *filled += usize::from(is_filled(cell)));
    }

    pub fn rates(&self) -> Vec<f64> {
        self.filled.iter().map(|&filled| filled as f64 / self.rows as f64).collect()
    }

    /// The fields that most rows had in `baseline`, and that chance cannot have left so empty here.
    pub fn collapsed_against(&self, baseline: &[f64]) -> Vec<usize> {
        let has_collapsed = |(&filled, &rate): (&usize, &f64)| {
            let expected = rate * self.rows as f64;
            let is_telling = expected >= if rate == 1.0 { 3.0 } else { 5.0 };
            rate >= 0.5 && is_telling && filled as f64 <= expected / 4.0
        };
        self.filled
            .iter()
            .zip(baseline)
            .enumerate()
            .filter(|(_, pair)| has_collapsed(*pair))
            .map(|(at, _)| at)
            .collect()
    }
}

#[derive(Default)]
pub struct Harvest {
    pub table: Table,
    pub key: Option<usize>,
    pub fill: Fill,
    pub duplicates: usize,
    /// The page on which each key, or each row without one, was first met.
    met_on: HashMap<u64, u32>,
    /// Rows that count as repeats even if their links' queries differ.
    likenesses: HashSet<u64>,
    hasher: RandomState,
    bytes: usize,
}

impl Harvest {
    /// Says whether the row was new. Rows without a key may repeat within one page, as a ledger's do.
    pub fn add(&mut self, row: Vec<Value>, page: u32) -> bool {
        let (identity, has_key) = self.identity(&row);
        let is_alike =
            !self.likenesses.is_empty() && self.likeness(&row).is_some_and(|like| self.likenesses.contains(&like));
        if is_alike || self.met_on.get(&identity).is_some_and(|&first| has_key || first != page) {
            self.duplicates += 1;
            return false;
        }
        self.met_on.insert(identity, page);
        self.fill.add(&row);
        self.bytes += row.iter().map(bytes_of).sum::<usize>();
        self.table.rows.push(row);
        true
    }

    fn identity(&self, row: &[Value]) -> (u64, bool) {
        match self.key.map(|column| &row[column]).filter(|key| is_filled(key)) {
            Some(key) => (self.hasher.hash_one(key), true),
            None => (self.hasher.hash_one(row), false),
        }
    }

    /// Says whether the coming page may be an earlier one again, on which links often carry another query.
    pub fn expect_repeats(&mut self, is_likely: bool) {
        self.likenesses =
            self.table.rows.iter().take_while(|_| is_likely).filter_map(|row| self.likeness(row)).collect();
    }

    /// `None` for a row that has nothing but links, since their queries may be all that tells it from the next.
    fn likeness(&self, row: &[Value]) -> Option<u64> {
        fn link(cell: &Value) -> Option<&str> {
            cell.as_str().filter(|text| text.starts_with("http://") || text.starts_with("https://"))
        }
        let cells = row.iter().map(|cell| link(cell).map(|url| url.split(['?', '#']).next()).ok_or(cell));
        let has_words = row.iter().any(|cell| is_filled(cell) && link(cell).is_none());
        has_words.then(|| self.hasher.hash_one(cells.collect::<Vec<_>>()))
    }

    /// Puts `new` in the place of `old`, or gives it back if that was never kept.
    pub fn revise(&mut self, old: &[Value], new: Vec<Value>) -> Option<Vec<Value>> {
        let Some(at) = self.table.rows.iter().rposition(|row| row == old) else { return Some(new) };
        self.met_on.entry(self.identity(&new).0).or_default();
        for ((filled, old), new) in self.fill.filled.iter_mut().zip(old).zip(&new) {
            *filled = *filled + usize::from(is_filled(new)) - usize::from(is_filled(old));
        }
        self.table.rows[at] = new;
        None
    }

    pub fn count(&self) -> usize {
        self.table.rows.len()
    }

    pub fn is_full(&self) -> bool {
        self.count() >= MAX_ROWS || self.bytes >= MAX_MEGABYTES << 20
    }
}

fn bytes_of(cell: &Value) -> usize {
    let inner = cell.as_array().map_or(0, |items| items.iter().map(bytes_of).sum());
    size_of::<Value>() + cell.as_str().map_or(inner, str::len)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn without_a_key_only_an_earlier_pages_rows_are_repeats() {
        let mut harvest = Harvest::default();
        let added = [("a", 1), ("a", 1), ("a", 2), ("b", 2)].map(|(cell, page)| harvest.add(vec![json!(cell)], page));
        assert_eq!((added, harvest.duplicates), ([true, true, false, true], 1));
    }

    #[test]
    fn rows_that_lack_the_key_are_not_each_others_repeats() {
        let mut harvest = Harvest { key: Some(0), ..Harvest::default() };
        let rows =
            [[json!("k"), json!("a")], [json!("k"), json!("b")], [json!(null), json!("c")], [json!(null), json!("d")]];
        assert_eq!(rows.map(|row| harvest.add(row.into(), 1)), [true, false, true, true]);
    }

    #[test]
    fn a_short_page_or_a_rare_field_is_no_collapse() {
        let collapsed = |rows, filled, rate| !Fill { rows, filled: vec![filled] }.collapsed_against(&[rate]).is_empty();
        assert!(collapsed(3, 0, 1.0) && collapsed(20, 2, 0.8));
        assert!(!collapsed(2, 0, 1.0) && !collapsed(4, 0, 0.8) && !collapsed(50, 0, 0.3) && !collapsed(20, 10, 1.0));
    }
}
