//! Writes tables as CSV and Markdown, escaped so that a page's text cannot become a formula or markup.

use std::{
    borrow::Cow,
    io::{self, Write},
    sync::LazyLock,
};

use regex::Regex;

use super::table::{Table, text_of};

/// Without this mark, Excel reads UTF-8 as the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

static SIGNED_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[-+][$€£¥]?[0-9.,]*(?:[0-9][eE][-+]?[0-9]+)? ?[%$€£¥]?$").expect("the pattern is valid")
});

/// Writes CSV as Excel reads it.
pub fn csv_writer<W: Write>(mut out: W) -> io::Result<csv::Writer<W>> {
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    Ok(csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out))
}

pub fn write_csv(table: &Table, out: impl Write) -> io::Result<()> {
    let mut csv = csv_writer(out)?;
    csv.write_record(table.columns.iter().map(|name| escape_formula(name).into_owned()))?;
    for row in table.rows.iter() {
        for cell in &row? {
            csv.write_field(escape_formula(&text_of(cell)).as_bytes())?;
        }
        csv.write_record(None::<&[u8]>)?;
    }
    csv.flush()
}

/// Escapes a cell so that a spreadsheet will not evaluate it as a formula.
pub fn escape_formula(cell: &str) -> Cow<'_, str> {
    let is_phone_number =
        || cell.starts_with('+') && cell[1..].chars().all(|c| c.is_ascii_digit() || " \u{a0}().-/".contains(c));
    if !cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || SIGNED_NUMBER.is_match(cell)
    {
        cell.into()
    } else if is_phone_number() {
        // A spreadsheet would evaluate +1-555-0100 to -654. A leading space makes it text and keeps it readable.
        format!(" {cell}").into()
    } else {
        format!("'{cell}").into()
    }
}

pub fn write_markdown(table: &Table, mut out: impl Write) -> io::Result<()> {
    let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    line(table.columns.iter().map(|name| escaped(name)).collect())?;
    line(vec!["---".to_owned(); table.columns.len()])?;
    table.rows.iter().try_for_each(|row| line(row?.iter().map(|cell| escaped(&text_of(cell))).collect()))
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => escaped.push_str("<br>"),
            '\r' => {}
            '\\' | '|' | '<' | '[' | '`' | '*' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        for formula in ["=1+1", "+SUM(A1)", "-2+3", "@x", "\t=1", " =1", "-1+cmd|' /C calc'!A0", "＝1"] {
            assert_eq!(escape_formula(formula), format!("'{formula}"));
        }
        for plain in ["-5", "-1,234.50", "-$3.20", "-12 €", "+4.5%", "-1e-7", "-", "+15550100", "a=b", "555-0100", ""]
        {
            assert_eq!(escape_formula(plain), plain);
        }
        assert_eq!(escape_formula("+1 (555) 010-0100"), " +1 (555) 010-0100");
    }
}
