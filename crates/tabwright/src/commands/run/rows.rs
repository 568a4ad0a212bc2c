//! Reading a batch's rows from a CSV file, as spreadsheets save it.

use std::{collections::BTreeMap, path::Path};

use anyhow::{bail, ensure};
use indexmap::IndexMap;
use sha2::{Digest, Sha256};
use tabwright_tools::Input;

const MAX_FILE_BYTES: u64 = 20 << 20;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title may come before the header.
const HEADER_WITHIN: usize = 20;
const SUMS: [&str; 5] = ["total", "totals", "subtotal", "grandtotal", "sum"];

type Values = IndexMap<String, String>;

#[derive(Debug, PartialEq)]
pub struct Row {
    pub line: u64,
    pub values: Values,
    /// Tells apart rows that differ only in secret columns, and is too short to give those away.
    pub secrets_digest: Option<String>,
}

impl Row {
    /// The values that are not secret.
    pub fn shown(&self, inputs: &IndexMap<String, Input>) -> Values {
        let open = inputs.iter().filter(|(_, input)| !input.secret);
        open.filter_map(|(name, _)| Some((name.clone(), self.values.get(name)?.clone()))).collect()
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

/// Each row has the `given` values too.
pub fn read_rows(path: &Path, inputs: &IndexMap<String, Input>, given: &Values) -> anyhow::Result<Vec<Row>> {
    parse(&read_text(path)?, inputs, given)
}

/// `First name` is the column of `first_name`.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut counted, mut line) = (0, 1);
    let numbered = reader.into_records().flatten().map(move |record| {
        // The reader's own count is of the place where it began to look, which may be before empty lines.
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = from + text.as_bytes()[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += text[counted..start].replace("\r\n", "\n").matches(['\r', '\n']).count() as u64;
        counted = start;
        (line, record.iter().map(|cell| cell.trim().replace("\r\n", "\n")).collect::<Vec<_>>())
    });
    numbered.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

fn parse(text: &str, inputs: &IndexMap<String, Input>, given: &Values) -> anyhow::Result<Vec<Row>> {
    let input_of = |cell: &str| inputs.keys().find(|name| plain(name) == plain(cell));
    let named = |cells: &[String]| cells.iter().filter(|cell| input_of(cell).is_some()).count();
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        records(text, delimiter).take(HEADER_WITHIN).map(move |(line, cells)| (delimiter, line, cells))
    });
    let best = candidates.min_by_key(|(_, line, cells)| (std::cmp::Reverse(named(cells)), *line));
    let Some((delimiter, header_line, header)) = best.filter(|(_, _, cells)| named(cells) > 0) else {
        bail!("no header names an input of the macro, whose inputs are {:?}", inputs.keys().collect::<Vec<_>>());
    };

    let mut columns = IndexMap::new();
    for (name, index) in header.iter().enumerate().filter_map(|(index, cell)| Some((input_of(cell)?, index))) {
        ensure!(columns.insert(name, index).is_none(), "line {header_line}: two columns are named {name:?}");
        ensure!(!given.contains_key(name), "{name:?} is both a column and an --input; give it once");
    }
    let unused: Vec<_> = header.iter().filter(|cell| !cell.is_empty() && input_of(cell).is_none()).collect();
    // With a column to spare, a missing one is more likely misspelt than meant to take its default.
    let lacks_column = |(name, input): &(&String, &Input)| {
        !columns.contains_key(name) && !given.contains_key(*name) && (input.default.is_none() || !unused.is_empty())
    };
    if let Some((name, _)) = inputs.iter().find(lacks_column) {
        bail!(
            "line {header_line}: no column is named {name:?}, only {header:?}. Rename one, or pass --input {name}=VALUE"
        );
    }

    let mut rows = Vec::new();
    for (line, cells) in records(text, delimiter).filter(|(line, cells)| *line > header_line && *cells != header) {
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let named_columns = header.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        ensure!(
            filled <= header.len() && cells.len() >= named_columns,
            "line {line} has {} cells, and the header has {named_columns}. Look for a stray quote, or an unquoted {:?}",
            cells.len(),
            delimiter as char
        );
        let label = cells.iter().find(|cell| !cell.is_empty()).map(|cell| plain(cell)).unwrap_or_default();
        ensure!(
            !SUMS.contains(&label.as_str()) || columns.values().all(|&index| !cells[index].is_empty()),
            "line {line} looks like a sum of other rows, not a row to run. Remove it, or fill in its empty cells"
        );
        let is_unit = |cell: &String| !cell.contains(char::is_alphanumeric) || cell.starts_with(['(', '[']);
        ensure!(
            !rows.is_empty() || !cells.contains(&String::new()) || !cells.iter().all(is_unit),
            "line {line} looks like the columns' units, not a row to run. Remove it, or fill in its empty cells"
        );
        let mut values = given.clone();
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
    // An open quote takes in all that follows it, a line that is added at the end included.
    let last_line = |text: &str| records(text, delimiter).last().map(|(line, _)| line);
    if let Some(line) = last_line(text).filter(|line| last_line(&format!("{text}\nend")) == Some(*line)) {
        bail!("line {line} has a quote that is never closed");
    }
    ensure!(!rows.is_empty(), "it has a header and no rows");
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> anyhow::Result<Vec<(u64, String)>> {
        let optional = Input { default: Some("x".into()), secret: false };
        let inputs = [("first_name".to_owned(), Input::default()), ("city".to_owned(), optional)].into();
        let joined = |row: Row| (row.line, row.shown(&inputs).into_values().collect::<Vec<_>>().join("|"));
        Ok(parse(text, &inputs, &Values::new())?.into_iter().map(joined).collect())
    }

    #[test]
    fn spreadsheets_are_read_as_they_save() {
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
    fn what_is_unclear_is_refused_with_its_cause() {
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
