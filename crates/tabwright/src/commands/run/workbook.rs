//! Reads the sheets of an `.xlsx` file, with each cell as the sheet shows it.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context as _, ensure};
use calamine::{DataRef, Dimensions, NumberFormat, Reader, SheetType, SheetVisible, Xlsx};
use ssfmt::{DateSystem, FormatOptions};

use super::record::Record;

/// A small file can unpack to a very large sheet.
const MAX_CELLS: usize = 5_000_000;
/// Excel keeps 15 digits of a number, and turns the rest into zeros.
const FIRST_INEXACT: f64 = 1e15;

/// The visible sheets by name, or only the sheet `wanted`.
pub fn read_sheets(path: &Path, wanted: Option<&str>) -> anyhow::Result<Vec<(String, Vec<Record>)>> {
    let mut book: Xlsx<_> =
        calamine::open_workbook(path).context("it is no workbook, is damaged, or has a password")?;
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets = sheets.filter(|it| wanted.map_or(it.visible == SheetVisible::Visible, |name| it.name == name));
    let names: Vec<_> = sheets.map(|sheet| sheet.name.clone()).collect();
    ensure!(!names.is_empty(), "it has no such sheet, only {:?}", book.sheet_names());
    let date_system = if book.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let read = |name: String| read_sheet(&mut book, &name, &options).map(|records| (name, records));
    names.into_iter().map(read).collect()
}

fn read_sheet<R: std::io::Read + std::io::Seek>(
    book: &mut Xlsx<R>,
    name: &str,
    options: &FormatOptions,
) -> anyhow::Result<Vec<Record>> {
    let (mut records, mut size) = (BTreeMap::<u32, Record>::new(), 0);
    let mut put = |(row, column): (u32, u32), shown: Result<String, String>| {
        let record = records.entry(row).or_insert_with(|| Record { line: u64::from(row) + 1, ..Record::default() });
        let column = column as usize;
        size += (column + 1).saturating_sub(record.cells.len());
        ensure!(size <= MAX_CELLS, "the sheet {name:?} has over {MAX_CELLS} cells; split it");
        record.cells.resize(record.cells.len().max(column + 1), String::new());
        record.cells[column] = shown.unwrap_or_else(|problem| {
            record.unreadable.push((column, problem));
            "?".into()
        });
        Ok(())
    };
    let mut without_value = std::collections::HashSet::new();
    let mut cells = book.worksheet_cells_reader(name)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        match shown(cell.get_value(), format, options) {
            _ if *cell.get_value() == DataRef::Empty => _ = without_value.insert(cell.get_position()),
            Ok(text) if text.is_empty() => {}
            shown => put(cell.get_position(), shown)?,
        }
    }
    drop(cells);
    // A program that writes formulas without calculating them leaves their cells empty.
    let mut formulas = book.worksheet_cells_reader(name)?;
    while let Some(cell) = formulas.next_formula()? {
        if !cell.get_value().is_empty() && without_value.contains(&cell.get_position()) {
            put(
                cell.get_position(),
                Err("a formula that was never calculated. Open the file in a spreadsheet and save it".into()),
            )?;
        }
    }
    drop(formulas);
    // A cell that is merged over several rows is shown in all of them, but stored only in the first.
    for Dimensions { start: (top, column), end: (bottom, _) } in book.merge_cells_by_sheet_name(name)? {
        let mut rows = records.range_mut(top..=bottom.max(top)).map(|(_, record)| record);
        let Some(first) = rows.next().filter(|first| first.line == u64::from(top) + 1) else { continue };
        rows.for_each(|record| record.copy_cell(first, column as usize));
    }
    Ok(records.into_values().collect())
}

/// The cell's text, or what is wrong with it.
fn shown(value: &DataRef, format: Option<&NumberFormat>, options: &FormatOptions) -> Result<String, String> {
    let number = match value {
        DataRef::Empty => return Ok(String::new()),
        DataRef::SharedString(text) => return Ok(Record::clean(text)),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            return Ok(Record::clean(text));
        }
        DataRef::Bool(is_true) => return Ok(if *is_true { "TRUE" } else { "FALSE" }.into()),
        DataRef::Error(error) => return Err(format!("the error {error}. Correct it")),
        DataRef::Int(number) => *number as f64,
        DataRef::Float(number) => *number,
        DataRef::DateTime(date) => date.as_f64(),
    };
    if number.abs() >= FIRST_INEXACT {
        return Err("a number of over 15 digits, of which Excel has kept only 15. Enter it as text".into());
    }
    let is_date = matches!(value, DataRef::DateTime(_));
    let code = match format.map_or((None, "General"), |format| (format.format_id, &*format.format_code)) {
        // These formats follow the settings of the computer that shows the sheet, which the file does not record.
        (Some(22), _) => "yyyy-mm-dd hh:mm",
        (Some(14), _) => "yyyy-mm-dd",
        (_, "General") if is_date => "yyyy-mm-dd",
        // In a narrow column a long number is shown as 1.23457E+11, which nobody means to enter.
        (_, code) if code == "@" || code.eq_ignore_ascii_case("General") => {
            return Ok(format!("{number:.14e}").parse().unwrap_or(number).to_string());
        }
        (_, code) => code,
    };
    let text =
        ssfmt::format(number, code, options).map_err(|_| format!("the unknown format {code:?}. Choose another"))?;
    Ok(Record::clean(&text))
}
