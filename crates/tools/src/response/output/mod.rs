//! Implements `output_file`: the reply's content is written to a new file, and the reply gives its path.

mod data_masker;
mod delimited;
mod row_store;
mod table;
#[cfg(test)]
mod tests;
mod workbook;

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use serde::{Serialize, Serializer, ser::SerializeSeq};
use serde_json::Value;
use tabwright_browser::{Fault, Result};
use tabwright_policy::{MARK, Masker};
use tabwright_protocol::ErrorCode;
use tabwright_store::Home;

use super::reply::{Data, Part, Reply};
use crate::arguments::{Format, OutputName};

pub use data_masker::DataMasker;
pub use delimited::{csv_writer, escape_formula};
pub use row_store::{RowStore, bytes_of};
pub use table::{Row, Table, is_filled};

/// Rows that could not be saved anywhere go into the error, up to about the size of the longest reply.
const MAX_ROW_BYTES_IN_ERROR: usize = 5 << 20;

#[derive(Debug, thiserror::Error)]
#[error("Could not write the output file: {cause}. Check the space and permissions of Tabwright's home.{kept}")]
pub struct WriteError {
    cause: io::Error,
    /// What became of the call's work.
    kept: String,
    /// The rows that were to be written, as lines of JSON.
    rows: Option<String>,
}

impl From<io::Error> for WriteError {
    fn from(cause: io::Error) -> Self {
        Self { cause, kept: String::new(), rows: None }
    }
}

impl Fault for WriteError {
    fn code(&self) -> ErrorCode {
        ErrorCode::StorageError
    }

    fn page_text(&self) -> Option<String> {
        self.rows.clone()
    }
}

/// Tries out the file, so that a call whose result could not be saved fails before it does its work.
pub fn check_writable(name: &OutputName, home: &Home) -> Result<()> {
    let trial = name.create(home).and_then(|(path, mut file)| {
        let written = file.write_all(b"\n");
        drop(file);
        written.and(std::fs::remove_file(path))
    });
    Ok(trial.map_err(|cause| WriteError { kept: " Nothing was done.".into(), ..cause.into() })?)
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
    let saved = saving.await.map_err(|panic| WriteError::from(io::Error::other(panic))).flatten();
    let with_notes = |error: WriteError| match error.rows {
        Some(_) => {
            let notes = reply.parts.iter().filter(|part| matches!(part, Part::Note(_))).map(Part::text);
            WriteError { kept: notes.fold(error.kept, |all, note| all + "\n" + note), ..error }
        }
        None => error,
    };
    let saved = saved.map_err(with_notes)?;
    Ok(reply.then(saved))
}

fn save_data(
    mut data: Data,
    mut name: OutputName,
    home: &Home,
    masker: Option<&Masker>,
) -> std::result::Result<Reply, WriteError> {
    let mut masker = DataMasker::new(masker);
    mask(&mut data, name.format(), &mut masker)?;

    let mut notes = Reply::default();
    let mut summary = None;
    if let Data::Json(value) = &data {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let are_records = value.is_array() && items.iter().all(Value::is_object);
        let must_be_table = name.format() == Format::Xlsx || (name.format() == Format::Csv && !value.is_string());
        match (are_records || must_be_table).then(|| Table::of(items)).flatten() {
            Some(table) if must_be_table || name.format() == Format::Markdown => data = Data::Table(table),
            Some(table) => summary = Some((table.rows.count(), table.summary()?)),
            None if must_be_table => {
                name = name.with_format(Format::Json);
                notes = notes.note("too many rows or columns for a table, so it was written as JSON");
            }
            None => {}
        }
    }
    if let Data::Table(table) = &data {
        summary = Some((table.rows.count(), table.summary()?));
    }

    let (path, bytes, cut_cells) = match write_file(&data, &name, home) {
        Ok(written) => written,
        Err(cause) => return Err(keep_rows(&data, cause)),
    };
    if cut_cells > 0 {
        let limit = workbook::MAX_CELL_UNITS;
        notes = notes.note(format!("cells cut to Excel's {limit} characters: {cut_cells}; .csv keeps them whole"));
    }
    if masker.count > 0 {
        notes = notes.note(format!("secrets masked in the file: {}", masker.count));
    }
    let path = path.display();
    let saved = match summary {
        Some((rows, summary)) => {
            let noun = if rows == 1 { "row" } else { "rows" };
            Reply::saying(format!("saved {rows} {noun}, {bytes} bytes to {path}")).fenced("", summary)
        }
        None => Reply::saying(format!("saved {bytes} bytes to {path}")),
    };
    Ok(saved.then(notes))
}

/// Returns the file's path and size, and the number of cells that had to be truncated.
fn write_file(data: &Data, name: &OutputName, home: &Home) -> io::Result<(PathBuf, u64, usize)> {
    let (path, file) = name.create(home)?;
    let mut out = BufWriter::new(&file);
    let written = write(data, name.format(), home, &mut out).and_then(|cut_cells| out.flush().map(|()| cut_cells));
    // Delete a partly written file, so that nobody mistakes it for a complete one.
    let cut_cells = written.inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    Ok((path, file.metadata()?.len(), cut_cells))
}

/// Rows may have taken hours to collect. They go to a private temporary file, or failing that into the error.
fn keep_rows(data: &Data, cause: io::Error) -> WriteError {
    let Data::Table(table) = data else { return cause.into() };
    let rescue = || {
        let mut file = tempfile::Builder::new().prefix("tabwright-rows-").suffix(".jsonl").tempfile()?;
        let mut out = BufWriter::new(&mut file);
        write_objects(table, &mut out).and_then(|()| out.flush())?;
        drop(out);
        io::Result::Ok(file.keep()?.1)
    };
    let (kept, rows) = match rescue() {
        Ok(path) => {
            (format!(" All {} rows were saved to {} instead.", table.rows.count(), path.display()), String::new())
        }
        Err(_) => {
            let mut lines = String::new();
            for row in table.objects().map_while(io::Result::ok) {
                lines += &format!("{}\n", serde_json::json!(row));
                if lines.len() > MAX_ROW_BYTES_IN_ERROR {
                    break;
                }
            }
            (" The rows follow, as far as they fit.".to_owned(), lines)
        }
    };
    WriteError { cause, kept, rows: Some(rows) }
}

fn mask(data: &mut Data, format: Format, masker: &mut DataMasker) -> io::Result<()> {
    match data {
        Data::Bytes(bytes) => masker.count += str::from_utf8(bytes).map_or(0, |text| text.matches(MARK).count()),
        Data::Table(table) => masker.table(table)?,
        Data::Json(Value::String(text)) => {
            let should_stay_json = matches!(format, Format::Json | Format::Har);
            match should_stay_json.then(|| serde_json::from_str(text).ok()).flatten() {
                Some(mut value) => {
                    masker.json("", &mut value);
                    if masker.count > 0 {
                        *text = value.to_string();
                    }
                }
                None => masker.text(text),
            }
        }
        Data::Json(value) => masker.json("", value),
    }
    Ok(())
}

/// Returns the number of cells that had to be truncated.
fn write(data: &Data, format: Format, home: &Home, mut out: impl Write + Send) -> io::Result<usize> {
    match (data, format) {
        (Data::Bytes(bytes), _) => out.write_all(bytes)?,
        (Data::Json(Value::String(text)), _) => out.write_all(text.as_bytes())?,
        (Data::Json(Value::Array(items)), Format::Jsonl) => write_lines(items, out)?,
        (Data::Json(value), Format::Jsonl) => write_lines([value], out)?,
        (Data::Json(value), _) => writeln!(out, "{value:#}")?,
        (Data::Table(table), Format::Csv) => delimited::write_csv(table, out)?,
        (Data::Table(table), Format::Markdown) => delimited::write_markdown(table, out)?,
        (Data::Table(table), Format::Json) => write_array(table, out)?,
        (Data::Table(table), Format::Xlsx) => return workbook::write_workbook(table, home.path(), out),
        (Data::Table(table), _) => write_objects(table, out)?,
    }
    Ok(0)
}

fn write_array(table: &Table, out: impl Write) -> io::Result<()> {
    let mut json = serde_json::Serializer::pretty(out);
    let mut array = json.serialize_seq(Some(table.rows.count()))?;
    for row in table.objects() {
        array.serialize_element(&row?)?;
    }
    Ok(array.end()?)
}

fn write_objects(table: &Table, mut out: impl Write) -> io::Result<()> {
    table.objects().try_for_each(|row| write_lines([row?], &mut out))
}

fn write_lines(items: impl IntoIterator<Item: Serialize>, mut out: impl Write) -> io::Result<()> {
    items.into_iter().try_for_each(|item| {
        serde_json::to_writer(&mut out, &item)?;
        writeln!(out)
    })
}
