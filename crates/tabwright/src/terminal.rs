//! Prints tables, lines and errors.

use std::io::{self, Write};

use jiff::{Timestamp, tz::TimeZone};

/// A cell wider than this shifts the rest of its own row, instead of widening the column for every row.
const MAX_COLUMN_WIDTH: usize = 40;

/// Prints rows in aligned columns. Cells are sanitized, because they may hold text from pages and agents.
pub fn print_table<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> io::Result<()> {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| sanitize(&cell))).collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(MAX_COLUMN_WIDTH)
    });
    print_lines(rows.iter().map(|row| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    }))
}

/// Unlike `println!`, this does not fail when the reader closes the pipe early, as `head` does.
pub fn print_lines(lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    let mut output = io::stdout().lock();
    match lines.into_iter().try_for_each(|line| writeln!(output, "{line}")) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub fn print_error(error: &anyhow::Error) {
    eprintln!("tabwright: {error:#}");
}

pub fn local_time(at: Timestamp) -> String {
    at.to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string()
}

/// Replaces the characters with which untrusted text could control the terminal, fake a line or reorder one.
pub fn sanitize(text: &str) -> String {
    let is_bidi_control = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || is_bidi_control(c), " ")
}
