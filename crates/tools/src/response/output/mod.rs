//! `output_file`: a reply's content goes to a new file, and the reply says where.

mod delimited;
mod masking;
mod table;
#[cfg(test)]
mod tests;
mod workbook;

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::Value;
use tabwright_browser::{Fault, Result};
use tabwright_policy::{MARK, Masker};
use tabwright_protocol::ErrorCode;
use tabwright_store::Home;

use super::reply::{Data, Part, Reply};
use crate::arguments::{Format, OutputName};

pub use delimited::{csv_writer, inert};
pub use masking::Masking;
pub use table::{Table, is_filled};

#[derive(Debug, thiserror::Error)]
#[error("Could not write the output file: {0}. Check the space and permissions of Tabwright's home.")]
struct Unwritable(io::Error);

impl Fault for Unwritable {
    fn code(&self) -> ErrorCode {
        ErrorCode::StorageError
    }
}

/// Moves the reply's content into the file, and leaves its notes.
pub async fn save(mut reply: Reply, name: &OutputName, home: &Home, masker: Option<&Masker>) -> Result<Reply> {
    if reply.is_report && reply.data.is_none() {
        return Ok(reply.note("there was nothing to write, so no file was made"));
    }
    let is_report = reply.is_report;
    let fenced: Vec<_> = reply.parts.extract_if(.., |part| matches!(part, Part::Fenced { .. }) && !is_report).collect();
    let text = || Data::Json(fenced.iter().map(Part::text).collect::<Vec<_>>().join("\n").into());
    let data = reply.data.take().unwrap_or_else(text);
    reply.images.clear();
    let (name, home, masker) = (name.clone(), home.clone(), masker.cloned());
    let saving = tokio::task::spawn_blocking(move || save_data(data, name, &home, masker.as_ref()));
    Ok(reply.then(saving.await.map_err(io::Error::other).flatten().map_err(Unwritable)?))
}

fn save_data(mut data: Data, mut name: OutputName, home: &Home, masker: Option<&Masker>) -> io::Result<Reply> {
    let mut masking = Masking::new(masker);
    mask(&mut data, name.format(), &mut masking);

    let mut remarks = Reply::default();
    let mut summary = None;
    if let Data::Json(value) = &data {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let are_records = value.is_array() && items.iter().all(Value::is_object);
        let must_be_table = name.format() == Format::Xlsx || (name.format() == Format::Csv && !value.is_string());
        match (are_records || must_be_table).then(|| Table::of(items)).flatten() {
            Some(table) if must_be_table || name.format() == Format::Markdown => data = Data::Table(table),
            Some(table) => summary = Some((table.rows.len(), table.summary())),
            None if must_be_table => {
                name = name.with_format(Format::Json);
                remarks = remarks.note("too many rows or columns for a table, so it was written as JSON");
            }
            None => {}
        }
    }
    if let Data::Table(table) = &data {
        summary = Some((table.rows.len(), table.summary()));
    }

    let (path, file) = name.create(home)?;
    let mut out = BufWriter::new(&file);
    let written = write(&data, name.format(), &mut out).and_then(|cut_cells| out.flush().map(|()| cut_cells));
    // Half a file must not pass for the whole.
    let cut_cells = written.inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    if cut_cells > 0 {
        let limit = workbook::MAX_CELL_UNITS;
        remarks = remarks.note(format!("cells cut to Excel's {limit} characters: {cut_cells}; .csv keeps them whole"));
    }
    if masking.count > 0 {
        remarks = remarks.note(format!("secrets masked in the file: {}", masking.count));
    }
    let (bytes, path) = (file.metadata()?.len(), path.display());
    let saved = match summary {
        Some((1, summary)) => Reply::saying(format!("saved 1 row, {bytes} bytes to {path}")).fenced("", summary),
        Some((rows, summary)) => {
            Reply::saying(format!("saved {rows} rows, {bytes} bytes to {path}")).fenced("", summary)
        }
        None => Reply::saying(format!("saved {bytes} bytes to {path}")),
    };
    Ok(saved.then(remarks))
}

fn mask(data: &mut Data, format: Format, masking: &mut Masking) {
    match data {
        Data::Bytes(bytes) => masking.count += str::from_utf8(bytes).map_or(0, |text| text.matches(MARK).count()),
        Data::Table(table) => masking.table(table),
        Data::Json(Value::String(text)) => {
            let should_stay_json = matches!(format, Format::Json | Format::Har);
            match should_stay_json.then(|| serde_json::from_str(text).ok()).flatten() {
                Some(mut value) => {
                    masking.json("", &mut value);
                    if masking.count > 0 {
                        *text = value.to_string();
                    }
                }
                None => masking.text(text),
            }
        }
        Data::Json(value) => masking.json("", value),
    }
}

/// Says how many cells had to be cut.
fn write(data: &Data, format: Format, mut out: impl Write) -> io::Result<usize> {
    match (data, format) {
        (Data::Bytes(bytes), _) => out.write_all(bytes)?,
        (Data::Json(Value::String(text)), _) => out.write_all(text.as_bytes())?,
        (Data::Json(Value::Array(items)), Format::Jsonl) => write_lines(items, out)?,
        (Data::Json(value), Format::Jsonl) => write_lines([value], out)?,
        (Data::Json(value), _) => writeln!(out, "{value:#}")?,
        (Data::Table(table), Format::Csv) => delimited::write_csv(table, out)?,
        (Data::Table(table), Format::Markdown) => delimited::write_markdown(table, out)?,
        (Data::Table(table), Format::Json) => serde_json::to_writer_pretty(out, &table.objects().collect::<Vec<_>>())?,
        (Data::Table(table), Format::Xlsx) => {
            let (bytes, cut_cells) = workbook::workbook(table).map_err(io::Error::other)?;
            return out.write_all(&bytes).map(|()| cut_cells);
        }
        (Data::Table(table), _) => write_lines(table.objects(), out)?,
    }
    Ok(0)
}

fn write_lines(items: impl IntoIterator<Item: Serialize>, mut out: impl Write) -> io::Result<()> {
    items.into_iter().try_for_each(|item| {
        serde_json::to_writer(&mut out, &item)?;
        writeln!(out)
    })
}
