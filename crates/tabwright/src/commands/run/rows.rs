//! Reads a batch's rows from a CSV or `.xlsx` file: finds the header, and gives each row's values by input.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context as _, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use indexmap::IndexMap;
use sha2::{Digest, Sha256};
use tabwright_tools::Input;

use super::{
    delimited::{self, DELIMITERS},
    hidden_rows,
    record::Record,
    table::{HiddenRows, Table, TableArgs, input_of},
    workbook,
};

const MAX_FILE_BYTES: u64 = 20 << 20;
/// How many rows are searched for the header, since a title may come before it.
const MAX_HEADER_SEARCH_ROWS: usize = 20;

/// The values of inputs, by name.
pub type Values = IndexMap<String, String>;

#[derive(Debug, PartialEq)]
pub struct Row {
    pub line: u64,
    pub values: Values,
    /// A short hash that tells apart rows which differ only in secret columns.
    pub secrets_digest: Option<String>,
}

impl Row {
    /// The values that are not secret.
    pub fn public_values(&self, inputs: &IndexMap<String, Input>) -> Values {
        let public = inputs.iter().filter(|(_, input)| !input.secret);
        public.filter_map(|(name, _)| Some((name.clone(), self.values.get(name)?.clone()))).collect()
    }
}

fn check_size(path: &Path) -> anyhow::Result<()> {
    ensure!(path.metadata()?.len() <= MAX_FILE_BYTES, "it is over the limit of {} MB; split it", MAX_FILE_BYTES >> 20);
    Ok(())
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    check_size(path)?;
    let bytes = std::fs::read(path)?;
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    ensure!(!is_malformed && !text.contains('\0'), "it is not UTF-8 text; save it as that");
    Ok(text.into_owned())
}

pub struct RowReader<'a> {
    pub inputs: &'a IndexMap<String, Input>,
    /// The inputs that need no column.
    pub optional: &'a [&'a String],
    /// These come from `--input`, and are added to every row.
    pub fixed_values: &'a Values,
    pub args: &'a TableArgs,
}

impl RowReader<'_> {
    pub fn read(&self, path: &Path) -> anyhow::Result<Vec<Row>> {
        check_size(path)?;
        match path.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
            Some("xlsx" | "xlsm") => return self.read_workbook(path),
            Some("xls" | "xlsb" | "ods" | "numbers") => {
                bail!("this kind of file is not read. Save it as .xlsx or as CSV")
            }
            _ => {}
        }
        let named = |name: &String| {
            Encoding::for_label(name.as_bytes()).with_context(|| format!("no encoding is called {name:?}"))
        };
        let (given, bytes) = (self.args.encoding.as_ref().map(named).transpose()?, std::fs::read(path)?);
        let (text, encoding) = delimited::decode(&bytes, given)?;
        if given.is_none() && encoding != UTF_8 && Encoding::for_bom(&bytes).is_none() {
            eprintln!(
                "Reading {} as {}. If --dry-run shows wrong letters, pass --encoding NAME.",
                path.display(),
                encoding.name()
            );
        }
        self.read_csv(&text)
    }

    fn read_csv(&self, text: &str) -> anyhow::Result<Vec<Row>> {
        let headers = DELIMITERS.into_iter().filter_map(|it| Some((it, self.header_in(delimited::records(text, it))?)));
        // The header also decides which delimiter the file uses.
        let (delimiter, header) =
            headers.min_by_key(|(_, header)| self.rank(header)).with_context(|| self.no_header())?;
        let records = self.data_in(delimited::records(text, delimiter), &header);
        records.iter().try_for_each(|record| delimited::check_cell_count(record, &header, delimiter))?;
        delimited::check_quotes(text, delimiter)?;
        self.rows(&header, &records)
    }

    fn read_workbook(&self, path: &Path) -> anyhow::Result<Vec<Row>> {
        let sheets = workbook::read_sheets(path, self.args.sheet.as_deref())?.into_iter();
        let mut tables: Vec<_> = sheets
            .filter_map(|(name, records)| Some((self.header_in(records.iter().cloned())?, name, records)))
            .collect();
        let names: Vec<_> = tables.iter().map(|(_, name, _)| name).collect();
        ensure!(
            names.len() < 2,
            "the sheets {names:?} all have columns named after inputs. Choose one with --sheet NAME"
        );
        let (header, sheet, records) = tables.pop().with_context(|| self.no_header())?;
        let mut records = self.data_in(records.into_iter(), &header);
        if !matches!(self.args.hidden_rows, Some(HiddenRows::Run)) {
            let hidden = hidden_rows::in_sheet(path, &sheet)?;
            let left_out: Vec<_> = records.extract_if(.., |record| hidden.contains(&record.line)).collect();
            if let (Some(first), None) = (left_out.first(), self.args.hidden_rows) {
                bail!(
                    "some rows are hidden or filtered out: {} in all, from line {}. \
                     Pass --hidden-rows skip or --hidden-rows run",
                    left_out.len(),
                    first.line
                );
            }
        }
        self.rows(&header, &records)
    }

    /// The header is the first of the rows that name the most inputs.
    fn header_in(&self, records: impl Iterator<Item = Record>) -> Option<Record> {
        let names_input = |record: &Record| record.cells.iter().any(|cell| input_of(self.inputs, cell).is_some());
        records.take(MAX_HEADER_SEARCH_ROWS).filter(names_input).min_by_key(|record| self.rank(record))
    }

    fn rank(&self, header: &Record) -> (std::cmp::Reverse<usize>, u64) {
        (
            std::cmp::Reverse(header.cells.iter().filter(|cell| input_of(self.inputs, cell).is_some()).count()),
            header.line,
        )
    }

    fn no_header(&self) -> String {
        match self.inputs.is_empty() {
            true => "the macro has no inputs, so every row would do the same. Export it again with `inputs`".into(),
            false => format!(
                "no header names an input of the macro, whose inputs are {:?}",
                self.inputs.keys().collect::<Vec<_>>()
            ),
        }
    }

    fn data_in(&self, records: impl Iterator<Item = Record>, header: &Record) -> Vec<Record> {
        let is_data = |record: &Record| record.line > header.line && record.cells != header.cells;
        records.filter(|record| is_data(record) && !self.args.skipped_lines.contains(&record.line)).collect()
    }

    fn rows(&self, header: &Record, records: &[Record]) -> anyhow::Result<Vec<Row>> {
        let table = Table { header, records, args: self.args };
        let columns = table.columns(self.inputs, self.optional, &self.fixed_values.keys().collect::<Vec<_>>())?;
        table.check_rows(&columns)?;
        ensure!(!records.is_empty(), "it has a header and no rows");
        let row = |record: &Record| {
            let mut values = self.fixed_values.clone();
            values.extend(columns.iter().map(|(name, &index)| (name.clone(), record.cell(index).to_owned())));
            let secret_columns = columns.iter().filter(|(name, _)| self.inputs[*name].secret);
            let secrets: BTreeMap<_, _> = secret_columns.map(|(name, &index)| (name, record.cell(index))).collect();
            let digest = Sha256::digest(serde_json::json!(secrets).to_string());
            Row { line: record.line, values, secrets_digest: (!secrets.is_empty()).then(|| hex::encode(&digest[..4])) }
        };
        Ok(records.iter().map(row).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    type Rows = anyhow::Result<Vec<(u64, String)>>;

    fn read_with(args: &TableArgs, read: impl Fn(&RowReader) -> anyhow::Result<Vec<Row>>) -> Rows {
        let optional = Input { default: Some("x".into()), secret: false };
        let inputs = [("first_name".to_owned(), Input::default()), ("city".to_owned(), optional)].into();
        let joined = |row: Row| (row.line, row.public_values(&inputs).into_values().collect::<Vec<_>>().join("|"));
        let rows = read(&RowReader { inputs: &inputs, optional: &[], fixed_values: &Values::new(), args })?;
        Ok(rows.into_iter().map(joined).collect())
    }

    fn read(text: &str, args: &TableArgs) -> Rows {
        read_with(args, |reader| reader.read_csv(text))
    }

    fn read_sheet(name: &str, args: TableArgs) -> Rows {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/layouts.xlsx");
        read_with(&TableArgs { sheet: Some(name.into()), ..args }, |reader| reader.read(&path))
    }

    #[test]
    fn a_merged_cell_counts_for_each_of_its_rows() {
        let rows = read_sheet("Merged", TableArgs::default()).unwrap();
        assert_eq!(rows, [(2, "Ada|Rome".into()), (3, "Bo|Rome".into()), (4, "Cy|Oslo".into())]);
    }

    #[test]
    fn rows_that_are_filtered_out_run_only_if_asked_to() {
        let lines = |hidden_rows| {
            let rows = read_sheet("R&D", TableArgs { hidden_rows, ..TableArgs::default() });
            rows.map(|rows| rows.into_iter().map(|(line, _)| line).collect::<Vec<_>>())
        };
        assert!(lines(None).unwrap_err().to_string().contains("1 in all, from line 3"));
        assert_eq!(lines(Some(HiddenRows::Skip)).unwrap(), [2, 4]);
        assert_eq!(lines(Some(HiddenRows::Run)).unwrap(), [2, 3, 4]);
    }

    #[test]
    fn csv_files_saved_by_spreadsheets_are_read() {
        let args = TableArgs {
            ignored_columns: vec!["notes".into()],
            optional_columns: vec!["city".into(), "3".into()],
            ..TableArgs::default()
        };
        for (text, lines) in [
            ("first_name,city\nZoë,\"Paris, 5e\"\n007,\n", [2, 3]),
            ("sep=;\r\nCity;First Name;Notes\r\n\r\nParis, 5e;Zoë;a\r\n;;\r\n;007;\r\n", [4, 6]),
            ("Guests\t\n\t\nfirst_name\tcity\n Zoë \tParis, 5e\nfirst_name\tcity\n007\t", [4, 6]),
            ("first_name,city,,\rZoë,\"Paris, 5e\",,\r007,,,\r", [2, 3]),
        ] {
            assert_eq!(
                read(text, &args).unwrap(),
                [(lines[0], "Zoë|Paris, 5e".into()), (lines[1], "007|".into())],
                "{text}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_a_spreadsheet_writes_is_read_back(
            rows in prop::collection::vec(prop::array::uniform2("[a-zé0]([aé ,;|\t\n\"']{0,6}[a0\"])?"), 1..6),
            delimiter in prop::sample::select(&DELIMITERS[..]),
            line_end in prop::sample::select(vec![csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).terminator(line_end).from_writer(Vec::new());
            writer.write_record(["First name", "City"]).unwrap();
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let mut next_line = 2;
            let numbered = rows.iter().map(|row| row.join("|")).map(|row| {
                let line = next_line;
                next_line += row.lines().count() as u64;
                (line, row)
            });
            prop_assert_eq!(read(&text, &TableArgs::default()).unwrap(), numbered.collect::<Vec<_>>());
        }

        #[test]
        fn no_text_makes_the_reader_panic(body in "[aé,;\t\r\n\"\u{feff}]{0,40}") {
            drop(read(&format!("first_name,city\n{body}"), &TableArgs::default()));
        }
    }

    #[test]
    fn a_few_letters_that_encodings_read_differently_are_not_guessed_at() {
        let decoded = |text: &str, encoding: &'static Encoding| delimited::decode(&encoding.encode(text).0, None);
        let (western, central) = (encoding_rs::WINDOWS_1252, encoding_rs::WINDOWS_1250);
        assert_eq!(decoded("Bo,Köln", western).unwrap().0, "Bo,Köln");
        for (cell, encoding) in [("£20", western), ("Gdańsk", central)] {
            let refusal = decoded(&format!("Bo,{cell}"), encoding).unwrap_err().to_string();
            assert!(refusal.contains(cell) && refusal.contains("--encoding"), "{refusal}");
        }
    }

    #[test]
    fn ambiguous_files_are_refused_with_a_reason() {
        for (text, cause) in [
            ("first_name,city\nZoë,Paris, 5e\n", "line 2 has 3 cells"),
            ("first_name,city\n\"Zoë,Paris\nBo,Rome\n", "line 2 has 1 cells"),
            ("first_name,town\nZoë,Paris\n", "no column is named \"city\""),
            ("first_name\nZoë\n", "pass --input city=x"),
            ("first_name,city,Page title\nZoë,Paris,A\n", "pass --ignore-column 'Page title'"),
            (",first_name,city\n0,Zoë,Paris\n", "pass --ignore-column 1"),
            ("first_name,city\nBo,Rome\nStand: 2.1.2027,\n", "line 3 looks like a note or a footer"),
            ("first_name,First name\na,b\n", "two columns"),
            ("Zoë,Paris\n", "no header names an input"),
            ("first_name,city\nBo,Rome\nTotal:,\n", "line 3 looks like a sum"),
            ("first_name,city\n", "no rows"),
            ("first_name,city\n,(EU)\nBo,Rome\n", "line 2 looks like the columns' units"),
            ("first_name,city\nZoë,\"Paris\nBo,Rome\n", "line 2 has a quote that is never closed"),
        ] {
            let error = read(text, &TableArgs::default()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
