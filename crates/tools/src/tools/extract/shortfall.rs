//! Compares what was read with the size that the page states for its list.

use std::fmt;

use super::{
    paging::Paging,
    plan::{Plan, Source},
    results::Results,
};

/// Each pair is how many were read, and how many the page states.
#[derive(Debug)]
pub struct Shortfall {
    pub rows: Option<(usize, usize)>,
    pub columns: Option<(usize, usize)>,
}

impl Shortfall {
    pub fn of(plan: &Plan, Results { rows, diagnostics, extent, .. }: &Results) -> Option<Self> {
        let is_resumed = plan.start_page > 1;
        let repeats = if rows.key.is_some() && extent.is_grid { rows.duplicates } else { 0 };
        let read = (rows.count() + diagnostics.dropped + repeats).max(if is_resumed { extent.remembered } else { 0 });
        let stated = extent.stated_rows.max(diagnostics.probe.stated_rows.unwrap_or(0));
        // Only a list that is scrolled is sure to remember the rows that an earlier call read.
        let is_known = !is_resumed || matches!(plan.paging, Some(Paging::Scroll));
        // A spec that names its columns needs no others, unless one of its own is missing.
        let needs_columns = matches!(plan.source, Source::Inferred { .. }) || rows.fill.filled.contains(&0);
        let columns = extent.columns_read.filter(|read| needs_columns && *read < extent.stated_columns);
        let shortfall = Self {
            rows: (is_known && read + extent.blank < stated).then_some((read, stated)),
            columns: columns.map(|read| (read, extent.stated_columns)),
        };
        (shortfall.rows.is_some() || shortfall.columns.is_some()).then_some(shortfall)
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [(self.rows, "rows"), (self.columns, "columns")].into_iter();
        let parts: Vec<_> = counts
            .filter_map(|(count, noun)| count.map(|(read, stated)| format!("{read} of the {stated} {noun}")))
            .collect();
        write!(f, "read {} that the page states", parts.join(" and "))
    }
}
