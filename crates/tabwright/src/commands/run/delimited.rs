//! Reads CSV, in the encodings and with the separators that spreadsheets save.

use anyhow::{bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1250, WINDOWS_1252};

use super::record::Record;

pub const DELIMITERS: [u8; 4] = *b",;\t|";
/// With fewer bytes outside ASCII than this, the detector often takes one encoding for another.
const MIN_BYTES_TO_DETECT: usize = 32;

/// Returns the text, and its encoding. A byte-order mark decides that; failing that `given` does, or it is detected.
pub fn decode(bytes: &[u8], given: Option<&'static Encoding>) -> anyhow::Result<(String, &'static Encoding)> {
    let encoding = given.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    });
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    ensure!(
        !is_malformed && !text.contains('\0'),
        "it is not text in {}. Save it as .xlsx or as \"CSV UTF-8\", or pass --encoding NAME",
        encoding.name()
    );
    if given.is_none() && encoding != UTF_8 && Encoding::for_bom(bytes).is_none() {
        check_guess(bytes, &text, encoding)?;
    }
    Ok((text.into_owned(), encoding))
}

/// A guess from a few letters is trusted only if the two commonest encodings read them the same way.
fn check_guess(bytes: &[u8], text: &str, guess: &'static Encoding) -> anyhow::Result<()> {
    if bytes.iter().filter(|byte| !byte.is_ascii()).count() >= MIN_BYTES_TO_DETECT {
        return Ok(());
    }
    for other in [WINDOWS_1252, WINDOWS_1250] {
        let other_text = other.decode(bytes).0;
        let is_separator = |c: char| c.is_ascii() && (c.is_control() || DELIMITERS.contains(&(c as u8)));
        let mut cells = text.split(is_separator).zip(other_text.split(is_separator));
        if let Some((cell, other_cell)) = cells.find(|(one, other)| one != other) {
            bail!(
                "its encoding is not clear: a cell reads {cell:.60} in {}, but {other_cell:.60} in {}. \
                 Pass --encoding NAME, or save it as \"CSV UTF-8\"",
                guess.name(),
                other.name()
            );
        }
    }
    Ok(())
}

pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut counted, mut line) = (0, 1);
    let numbered = reader.into_records().flatten().map(move |record| {
        // The reader reports the position where it began to read, which may be before blank lines, so count lines here.
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = from + text.as_bytes()[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += text[counted..start].replace("\r\n", "\n").matches(['\r', '\n']).count() as u64;
        counted = start;
        Record { line, cells: record.iter().map(Record::clean).collect(), unreadable: Vec::new() }
    });
    numbered.filter(|record| record.width() > 0)
}

pub fn check_cell_count(record: &Record, header: &Record, delimiter: u8) -> anyhow::Result<()> {
    ensure!(
        record.width() <= header.cells.len() && record.cells.len() >= header.width(),
        "line {0} has {1} cells, and the header has {2}. Look for a stray quote, or an unquoted {3:?}. \
         If it is not a row to run, pass --skip-line {0}",
        record.line,
        record.cells.len(),
        header.width(),
        delimiter as char
    );
    Ok(())
}

/// The reader accepts an unclosed quote and treats the rest of the file as one cell. To detect that, this appends a
/// line and sees whether it becomes a record of its own.
pub fn check_quotes(text: &str, delimiter: u8) -> anyhow::Result<()> {
    let last_line = |text: &str| records(text, delimiter).last().map(|record| record.line);
    if let Some(line) = last_line(text).filter(|line| last_line(&format!("{text}\nend")) == Some(*line)) {
        bail!("line {line} has a quote that is never closed");
    }
    Ok(())
}
