//! What the batches of an extraction have said about the size of their list.

use tabwright_protocol::page::extract::RecordBatch;

#[derive(Default)]
pub struct Extent {
    /// The records are the rows of a grid that numbers them.
    pub is_grid: bool,
    pub stated_rows: usize,
    pub stated_columns: usize,
    /// The fewest columns that any of the grid's rows were read across.
    pub columns_read: Option<usize>,
    /// The rows that have been read from the list, by earlier calls too.
    pub remembered: usize,
    pub blank: usize,
}

impl Extent {
    pub fn note(&mut self, batch: &RecordBatch) {
        self.remembered = self.remembered.max(batch.remembered);
        let Some(grid) = batch.grid else { return };
        self.blank = batch.blank;
        (self.stated_rows, self.stated_columns) = (grid.stated_rows, grid.stated_columns);
        if !batch.rows.is_empty() {
            self.columns_read = self.columns_read.into_iter().chain(grid.columns_read).min();
        }
    }
}
