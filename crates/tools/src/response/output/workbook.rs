//! Writes a table as an Excel workbook. Its cells are typed, so text is never evaluated as a formula.

use std::{
    io::{self, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use rust_xlsxwriter::{Format, Workbook, XlsxError, cell_autofit_width};
use serde_json::Value;
use tabwright_browser::text::shortened;

use super::table::{Table, is_filled, text_of};

/// Excel's limit on the length of a cell, in UTF-16 code units.
pub const MAX_CELL_UNITS: usize = 32_767;
const MAX_DECIMALS: usize = 15;
const MAX_COLUMN_PIXELS: u32 = 400;
/// A column is made wide enough for this many of its first rows.
const MEASURED_ROWS: usize = 200;

/// Returns the number of cells that had to be truncated. The sheet is built in a temporary file in `folder`.
pub fn write_workbook(table: &Table, folder: &Path, out: impl Write + Send) -> io::Result<usize> {
    // The library panics if that file cannot be written, and the caller must still get the chance to keep the rows.
    let written = catch_unwind(AssertUnwindSafe(|| write(table, folder, out)));
    written.map_err(|_| io::Error::other("its temporary file could not be written"))?.map_err(io::Error::other)
}

fn write(table: &Table, folder: &Path, out: impl Write + Send) -> Result<usize, XlsxError> {
    let mut columns: Vec<_> = table.columns.iter().map(|name| Column::named(name)).collect();
    for (index, row) in table.rows.iter().enumerate() {
        for (column, cell) in columns.iter_mut().zip(&row?).filter(|(_, cell)| is_filled(cell)) {
            column.note(&text_of(cell), index < MEASURED_ROWS);
        }
    }
    let number_formats: Vec<_> = columns.iter().map(Column::number_format).collect();

    let mut workbook = Workbook::new();
    let sheet = workbook.set_tempdir(folder)?.add_worksheet_with_constant_memory()?.set_freeze_panes(1, 0)?;
    for ((index, name), column) in (0..).zip(&table.columns).zip(&columns) {
        sheet.set_column_autofit_width(index, column.pixels.min(MAX_COLUMN_PIXELS))?;
        sheet.write_string_with_format(0, index, shortened(name, 1000), &Format::new().set_bold())?;
    }
    let mut cut_cells = 0;
    for (row, cells) in (1..).zip(table.rows.iter()) {
        for (column, cell) in (0..).zip(&cells?).filter(|(_, cell)| is_filled(cell)) {
            let text = text_of(cell);
            match (cell, &number_formats[usize::from(column)], plain_number(&text)) {
                (Value::Bool(truth), ..) => sheet.write_boolean(row, column, *truth)?,
                (_, Some(format), Some(number)) => sheet.write_number_with_format(row, column, number, format)?,
                (Value::Number(_), _, Some(number)) => sheet.write_number(row, column, number)?,
                _ => {
                    let fitting = truncate_to_cell(&text);
                    cut_cells += usize::from(fitting.len() < text.len());
                    sheet.write_string(row, column, fitting)?
                }
            };
        }
    }
    workbook.save_to_writer(out).map(|()| cut_cells)
}

/// What a column's cells have in common.
struct Column {
    pixels: u32,
    /// The number of decimals in its first cell.
    decimals: Option<usize>,
    /// Every cell is a number in its shortest form.
    is_general: bool,
    /// Every cell is a number with exactly `decimals` decimals.
    is_fixed: bool,
}

impl Column {
    fn named(name: &str) -> Self {
        Self { pixels: cell_autofit_width(name), decimals: None, is_general: true, is_fixed: true }
    }

    fn note(&mut self, text: &str, is_measured: bool) {
        if is_measured {
            self.pixels = text.lines().map(cell_autofit_width).fold(self.pixels, u32::max);
        }
        let own_decimals = || text.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(MAX_DECIMALS));
        let (number, decimals) = (plain_number(text), *self.decimals.get_or_insert_with(own_decimals));
        self.is_general = self.is_general && number.is_some_and(|number| number.to_string() == text);
        self.is_fixed = self.is_fixed && number.is_some_and(|number| format!("{number:.decimals$}") == text);
    }

    /// Returns a number format that displays every cell exactly as the page wrote it, if there is one.
    fn number_format(&self) -> Option<Format> {
        let fixed = Format::new().set_num_format(format!("0.{}", "0".repeat(self.decimals?)));
        if self.is_general { Some(Format::new()) } else { self.is_fixed.then_some(fixed) }
    }
}

/// Excel displays numbers of twelve or more digits with an exponent, which would garble an id, so those stay text.
fn plain_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.abs() < 1e11)
}

fn truncate_to_cell(text: &str) -> &str {
    let mut units = 0;
    let end = text.find(|c: char| {
        units += c.len_utf16();
        units > MAX_CELL_UNITS
    });
    &text[..end.unwrap_or(text.len())]
}
