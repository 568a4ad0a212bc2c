//! A table as an Excel workbook. Cells are typed there, so text is never a formula.

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde_json::Value;
use tabwright_browser::text::shortened;

use super::table::{Table, is_filled, text_of};

/// Excel counts UTF-16 units.
pub const MAX_CELL_UNITS: usize = 32_767;
const MAX_DECIMALS: usize = 15;

/// The file's bytes, and how many cells had to be cut.
pub fn workbook(table: &Table) -> Result<(Vec<u8>, usize), XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let mut cut_cells = 0;
    for (column, name) in (0..).zip(&table.columns) {
        sheet.write_string_with_format(0, column, shortened(name, 1000), &Format::new().set_bold())?;
        let cells = || table.rows.iter().map(|row| &row[usize::from(column)]);
        let number_format = number_format(cells());
        for (row, cell) in (1..).zip(cells()).filter(|(_, cell)| is_filled(cell)) {
            let text = text_of(cell);
            match (cell, &number_format, plain_number(&text)) {
                (Value::Bool(truth), ..) => sheet.write_boolean(row, column, *truth)?,
                (_, Some(format), Some(number)) => sheet.write_number_with_format(row, column, number, format)?,
                (Value::Number(_), _, Some(number)) => sheet.write_number(row, column, number)?,
                _ => {
                    let fitting = within_cell(&text);
                    cut_cells += usize::from(fitting.len() < text.len());
                    sheet.write_string(row, column, fitting)?
                }
            };
        }
    }
    sheet.set_freeze_panes(1, 0)?.set_autofit_max_row(200).set_autofit_max_width(400).autofit();
    Ok((workbook.save_to_buffer()?, cut_cells))
}

/// The format under which a whole column, as numbers, reads exactly as the page had it.
fn number_format<'a>(cells: impl Iterator<Item = &'a Value>) -> Option<Format> {
    let texts = cells.filter(|cell| is_filled(cell)).map(text_of);
    let numbers: Vec<_> = texts.map(|text| Some((plain_number(&text)?, text))).collect::<Option<_>>()?;
    let decimals = numbers.first()?.1.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(MAX_DECIMALS));
    if numbers.iter().all(|(number, text)| number.to_string() == **text) {
        Some(Format::new())
    } else {
        let is_fixed = numbers.iter().all(|(number, text)| format!("{number:.decimals$}") == **text);
        is_fixed.then(|| Format::new().set_num_format(format!("0.{}", "0".repeat(decimals))))
    }
}

/// From twelve digits on Excel shows a number with an exponent, which would spoil an id.
fn plain_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.abs() < 1e11)
}

fn within_cell(text: &str) -> &str {
    let mut units = 0;
    let end = text.find(|c: char| {
        units += c.len_utf16();
        units > MAX_CELL_UNITS
    });
    &text[..end.unwrap_or(text.len())]
}
