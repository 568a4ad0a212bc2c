//! Reads a batch's rows from a CSV file, in the forms that spreadsheets save.
//!
//! Every row leads to actions on a real site, so anything ambiguous is an error and is never guessed at.

use std::{collections::BTreeMap, path::Path};

use anyhow::{bail, ensure};
use indexmap::IndexMap;
use sha2::{Digest, Sha256};
use tabwright_tools::Input;

const MAX_FILE_BYTES: u64 = 20 << 20;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows are searched for the header, since a title may come before it.
const MAX_HEADER_SEARCH_ROWS: usize = 20;
const TOTAL_LABELS: [&str; 5] = ["total", "totals", "subtotal", "grandtotal", "sum"];

/// The values of inputs, by name.
pub type Values = IndexMap<String, String>;

#[derive(Debug, PartialEq)]
pub struct Row {
    pub line: u64,
    pub values: Values,
    /// A short hash that tells apart rows which differ only in secret columns. It has too few bits to identify them.
    pub secrets_digest: Option<String>,
}

impl Row {
    /// The values that are not secret.
    pub fn public_values(&self, inputs: &IndexMap<String, Input>) -> Values {
        let public = inputs.iter().filter(|(_, input)| !input.secret);
        public.filter_map(|(name, _)| Some((name.clone(), self.values.get(name)?.clone()))).collect()
    }
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    ensure!(path.metadata()?.len() <= MAX_FILE_BYTES, "it is over the limit of {} MB; split it", MAX_FILE_BYTES >> 20);
    let bytes = std::fs::read(path)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !is_malformed && !text.contains('\0'),
        "it is not UTF-8 text; save it as that (in Excel, as \"CSV UTF-8\")"
    );
    Ok(text.into_owned())
}

/// `fixed_values`, which come from `--input`, are added to every row.
pub fn read_rows(path: &Path, inputs: &IndexMap<String, Input>, fixed_values: &Values) -> anyhow::Result<Vec<Row>> {
    parse(&read_text(path)?, inputs, fixed_values)
}

/// Ignores case and punctuation, so that the column `First name` matches the input `first_name`.
fn normalize_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The records that are not blank, each with the number of the line where it starts.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut counted, mut line) = (0, 1);
    let numbered = reader.into_records().flatten().map(move |record| {
        // The reader reports the position where it began to read, which may be before blank lines, so count lines here.
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = from + text.as_bytes()[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += text[counted..start].replace("\r\n", "\n").matches(['\r', '\n']).count() as u64;
        counted = start;
        (line, record.iter().map(|cell| cell.trim().replace("\r\n", "\n")).collect::<Vec<_>>())
    });
    numbered.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

fn parse(text: &str, inputs: &IndexMap<String, Input>, fixed_values: &Values) -> anyhow::Result<Vec<Row>> {
    let input_of = |cell: &str| inputs.keys().find(|name| normalize_name(name) == normalize_name(cell));
    let count_inputs = |cells: &[String]| cells.iter().filter(|cell| input_of(cell).is_some()).count();
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        records(text, delimiter).take(MAX_HEADER_SEARCH_ROWS).map(move |(line, cells)| (delimiter, line, cells))
    });
    // The header is the row that names the most inputs. That also decides which delimiter the file uses.
    let best = candidates.min_by_key(|(_, line, cells)| (std::cmp::Reverse(count_inputs(cells)), *line));
    let Some((delimiter, header_line, header)) = best.filter(|(_, _, cells)| count_inputs(cells) > 0) else {
        bail!("no header names an input of the macro, whose inputs are {:?}", inputs.keys().collect::<Vec<_>>());
    };

    let mut columns = IndexMap::new();
    for (name, index) in header.iter().enumerate().filter_map(|(index, cell)| Some((input_of(cell)?, index))) {
        ensure!(columns.insert(name, index).is_none(), "line {header_line}: two columns are named {name:?}");
        ensure!(!fixed_values.contains_key(name), "{name:?} is both a column and an --input; give it once");
    }
    let unused: Vec<_> = header.iter().filter(|cell| !cell.is_empty() && input_of(cell).is_none()).collect();
    // If some column is unused, an input with no column is probably misspelt, so its default is not applied.
    let lacks_column = |(name, input): &(&String, &Input)| {
        !columns.contains_key(name)
            && !fixed_values.contains_key(*name)
            && (input.default.is_none() || !unused.is_empty())
    };
    if let Some((name, _)) = inputs.iter().find(lacks_column) {
        bail!(
            "line {header_line}: no column is named {name:?}, only {header:?}. Rename one, or pass --input {name}=VALUE"
        );
    }

    let mut rows = Vec::new();
    for (line, cells) in records(text, delimiter).filter(|(line, cells)| *line > header_line && *cells != header) {
        check_cell_count(line, &cells, &header, delimiter)?;
        check_is_data(line, &cells, columns.values().all(|&index| !cells[index].is_empty()), rows.is_empty())?;
        let mut values = fixed_values.clone();
        values.extend(columns.iter().map(|(name, &index)| ((*name).clone(), cells[index].clone())));
        let secrets: Vec<_> = columns
            .iter()
            .filter(|(name, _)| inputs[**name].secret)
            .map(|(name, &index)| (*name, &cells[index]))
            .collect();
        let digest = Sha256::digest(serde_json::json!(BTreeMap::from_iter(secrets.iter().copied())).to_string());
        let secrets_digest = (!secrets.is_empty()).then(|| hex::encode(&digest[..4]));
        rows.push(Row { line, values, secrets_digest });
    }
    // The reader accepts an unclosed quote and treats the rest of the file as one cell. To detect that, append a line
    // and see whether it becomes a record of its own.
    let last_line = |text: &str| records(text, delimiter).last().map(|(line, _)| line);
    if let Some(line) = last_line(text).filter(|line| last_line(&format!("{text}\nend")) == Some(*line)) {
        bail!("line {line} has a quote that is never closed");
    }
    ensure!(!rows.is_empty(), "it has a header and no rows");
    Ok(rows)
}

fn check_cell_count(line: u64, cells: &[String], header: &[String], delimiter: u8) -> anyhow::Result<()> {
    let width = |cells: &[String]| cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    ensure!(
        width(cells) <= header.len() && cells.len() >= width(header),
        "line {line} has {} cells, and the header has {}. Look for a stray quote, or an unquoted {:?}",
        cells.len(),
        width(header),
        delimiter as char
    );
    Ok(())
}

/// Refuses two kinds of row that spreadsheets often have and that are not data: totals, and units under the header.
fn check_is_data(line: u64, cells: &[String], has_every_input: bool, is_first: bool) -> anyhow::Result<()> {
    let label = cells.iter().find(|cell| !cell.is_empty()).map(|cell| normalize_name(cell)).unwrap_or_default();
    ensure!(
        !TOTAL_LABELS.contains(&label.as_str()) || has_every_input,
        "line {line} looks like a sum of other rows, not a row to run. Remove it, or fill in its empty cells"
    );
    let is_unit = |cell: &String| !cell.contains(char::is_alphanumeric) || cell.starts_with(['(', '[']);
    ensure!(
        !is_first || !cells.contains(&String::new()) || !cells.iter().all(is_unit),
        "line {line} looks like the columns' units, not a row to run. Remove it, or fill in its empty cells"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> anyhow::Result<Vec<(u64, String)>> {
        let optional = Input { default: Some("x".into()), secret: false };
        let inputs = [("first_name".to_owned(), Input::default()), ("city".to_owned(), optional)].into();
        let joined = |row: Row| (row.line, row.public_values(&inputs).into_values().collect::<Vec<_>>().join("|"));
        Ok(parse(text, &inputs, &Values::new())?.into_iter().map(joined).collect())
    }

    #[test]
    fn csv_files_saved_by_spreadsheets_are_read() {
        for (text, lines) in [
            ("first_name,city\nZoë,\"Paris, 5e\"\n007,\n", [2, 3]),
            ("sep=;\r\nCity;First Name;Notes\r\n\r\nParis, 5e;Zoë;a\r\n;;\r\n;007;\r\n", [4, 6]),
            ("Guests\t\n\t\nfirst_name\tcity\n Zoë \tParis, 5e\nfirst_name\tcity\n007\t", [4, 6]),
            ("first_name,city,,\rZoë,\"Paris, 5e\",,\r007,,,\r", [2, 3]),
        ] {
            assert_eq!(read(text).unwrap(), [(lines[0], "Zoë|Paris, 5e".into()), (lines[1], "007|".into())], "{text}");
        }
    }

    #[test]
    fn ambiguous_files_are_refused_with_a_reason() {
        for (text, cause) in [
            ("first_name,city\nZoë,Paris, 5e\n", "line 2 has 3 cells"),
            ("first_name,city\n\"Zoë,Paris\nBo,Rome\n", "line 2 has 1 cells"),
            ("first_name,town\nZoë,Paris\n", "no column is named \"city\""),
            ("first_name,First name\na,b\n", "two columns"),
            ("Zoë,Paris\n", "no header names an input"),
            ("first_name,city\nBo,Rome\nTotal:,\n", "line 3 looks like a sum"),
            ("first_name,city\n", "no rows"),
            ("first_name,city\n,(EU)\nBo,Rome\n", "line 2 looks like the columns' units"),
            ("first_name,city\nZoë,\"Paris\nBo,Rome\n", "line 2 has a quote that is never closed"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
