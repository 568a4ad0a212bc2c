//! Matches a table's columns to inputs, and refuses rows that are not data.
//!
//! Every row leads to actions on a real site, so anything ambiguous is an error and is never guessed at.

use anyhow::{bail, ensure};
use indexmap::IndexMap;
use tabwright_tools::Input;

use super::record::Record;

const TOTAL_LABELS: [&str; 5] = ["total", "totals", "subtotal", "grandtotal", "sum"];
const FOOTER_WORDS: [&str; 8] =
    ["exported", "generated", "printed", "downloaded", "created", "report", "page", "source"];

/// What the command line says about the table.
#[derive(Default, clap::Args)]
pub struct TableArgs {
    /// A column that is no input, by its name or its number
    #[arg(long = "ignore-column", value_name = "COLUMN", requires = "inputs")]
    pub ignored_columns: Vec<String>,
    /// A column that may be empty, even in a row that then looks like a note or a footer
    #[arg(long = "allow-empty", value_name = "COLUMN", requires = "inputs")]
    pub optional_columns: Vec<String>,
    /// A line of the file that is not a row to run, such as a footer
    #[arg(long = "skip-line", value_name = "NUMBER", requires = "inputs")]
    pub skipped_lines: Vec<u64>,
    /// The sheet of an .xlsx file to read [default: the one whose columns are named after the inputs]
    #[arg(long, value_name = "NAME", requires = "inputs")]
    pub sheet: Option<String>,
    /// What to do with the rows of an .xlsx file that are hidden or filtered out
    #[arg(long, value_name = "ACTION", requires = "inputs")]
    pub hidden_rows: Option<HiddenRows>,
    /// The encoding of a CSV file, such as windows-1252 [default: detected]
    #[arg(long, value_name = "NAME", requires = "inputs")]
    pub encoding: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum HiddenRows {
    Skip,
    Run,
}

/// Ignores case and punctuation, so that the column `First name` matches the input `first_name`.
fn normalize_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn input_of<'a>(inputs: &'a IndexMap<String, Input>, cell: &str) -> Option<&'a String> {
    inputs.keys().find(|name| normalize_name(name) == normalize_name(cell))
}

/// Quotes a word for a command that the person can paste into a shell.
fn shell_word(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "=_-.@/:".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace(char::is_control, " ").replace('\'', r"'\''")),
    }
}

pub struct Table<'a> {
    pub header: &'a Record,
    pub records: &'a [Record],
    pub args: &'a TableArgs,
}

impl Table<'_> {
    /// A column without a name is known by its number.
    fn name_of(&self, column: usize) -> String {
        let name = self.header.cell(column);
        if normalize_name(name).is_empty() { (column + 1).to_string() } else { name.to_owned() }
    }

    fn is_among(&self, column: usize, names: &[String]) -> bool {
        let own = [normalize_name(&self.name_of(column)), (column + 1).to_string()];
        names.iter().any(|name| own.contains(&normalize_name(name)))
    }

    fn flags(&self, flag: &str, columns: &[usize]) -> String {
        columns.iter().map(|&it| format!("{flag} {}", shell_word(&self.name_of(it)))).collect::<Vec<_>>().join(" ")
    }

    /// The index of each input's column. Every input must have a column or be `optional` or `given`, and every column
    /// must be an input or be ignored, because a misspelt name would otherwise send the recorded value for every row.
    pub fn columns(
        &self,
        inputs: &IndexMap<String, Input>,
        optional: &[&String],
        given: &[&String],
    ) -> anyhow::Result<IndexMap<String, usize>> {
        let (line, mut columns, mut unused) = (self.header.line, IndexMap::new(), Vec::new());
        let width = self.records.iter().chain([self.header]).map(Record::width).max().unwrap_or(0);
        for column in (0..width).filter(|&column| !self.is_among(column, &self.args.ignored_columns)) {
            match input_of(inputs, self.header.cell(column)) {
                Some(name) => {
                    ensure!(
                        columns.insert(name.clone(), column).is_none(),
                        "line {line}: two columns are named {name:?}"
                    );
                    ensure!(
                        !given.contains(&name),
                        "{name:?} is both a column and an --input. Give it once, or pass {}",
                        self.flags("--ignore-column", &[column])
                    );
                }
                None if self.records.iter().chain([self.header]).any(|it| !it.cell(column).is_empty()) => {
                    unused.push(column)
                }
                None => {}
            }
        }
        let lacking = inputs
            .iter()
            .filter(|(name, _)| !columns.contains_key(*name) && !given.contains(name) && !optional.contains(name));
        let lacking = lacking.map(|(name, input)| {
            let value = input.default.as_deref().filter(|it| !input.secret && it.len() <= 60).unwrap_or("VALUE");
            let flag = shell_word(&format!("{name}={value}"));
            format!("no column is named {name:?}. Add one, or pass --input {flag} to use one value for every row")
        });
        let unused = (!unused.is_empty()).then(|| {
            let names: Vec<_> = unused.iter().map(|&column| self.name_of(column)).collect();
            let (inputs, flags) = (inputs.keys().collect::<Vec<_>>(), self.flags("--ignore-column", &unused));
            format!(
                "no input takes the column {names:?}; the inputs are {inputs:?}. \
                 Rename it, make its value an input of the macro, or pass {flags}"
            )
        });
        let problems: Vec<_> = lacking.chain(unused).map(|problem| format!("line {line}: {problem}")).collect();
        ensure!(problems.is_empty(), "{}", problems.join("\n"));
        Ok(columns)
    }

    /// Refuses the rows that spreadsheets often have and that are not data: totals, units, notes and footers.
    pub fn check_rows(&self, columns: &IndexMap<String, usize>) -> anyhow::Result<()> {
        let filled_counts: Vec<_> = (0..self.header.width())
            .map(|column| self.records.iter().filter(|record| !record.cell(column).is_empty()).count())
            .collect();
        for (index, record) in self.records.iter().enumerate() {
            let line = record.line;
            if let Some((column, problem)) =
                record.unreadable.iter().find(|(at, _)| columns.values().any(|it| it == at))
            {
                bail!("line {line}: {:?} holds {problem}", self.name_of(*column));
            }
            let is_empty = |column: &usize| {
                record.cell(*column).is_empty() && !self.is_among(*column, &self.args.optional_columns)
            };
            let empty: Vec<_> = (0..self.header.width()).filter(is_empty).collect();
            let first = record.filled().next().map_or("", String::as_str);
            let lacks_input = empty.iter().any(|column| columns.values().any(|it| it == column));
            let is_unit = |cell: &String| !cell.contains(char::is_alphanumeric) || cell.starts_with(['(', '[']);
            // A footer may have several lines, which must not vouch for each other.
            let others = self.records.len() - 1;
            let is_usually_filled = |&column: &usize| match columns.values().any(|&it| it == column) {
                true => filled_counts[column] > 0 && filled_counts[column] * 4 >= others,
                false => filled_counts[column] > 0 && filled_counts[column] * 2 > others,
            };
            let is_lone_cell = record.filled().count() == 1 && empty.iter().any(is_usually_filled);
            let has_footer_word = FOOTER_WORDS.contains(&&*normalize_name(first.split(' ').next().unwrap_or_default()))
                && record.filled().any(|cell| cell.contains(|c: char| c.is_ascii_digit() || c == ':'));
            let is_like_others = || {
                let word =
                    |record: &Record| record.filled().next().and_then(|cell| cell.split(' ').next().map(str::to_owned));
                word(&self.records[0]) == word(record)
            };
            let may_be_footer =
                !empty.is_empty() || (self.header.width() == 1 && self.args.optional_columns.is_empty());
            let what = if lacks_input && TOTAL_LABELS.contains(&&*normalize_name(first)) {
                "a sum of other rows"
            } else if index == 0 && !empty.is_empty() && record.cells.iter().all(is_unit) {
                "the columns' units"
            } else if is_lone_cell || (index == others && has_footer_word && may_be_footer && !is_like_others()) {
                "a note or a footer"
            } else {
                continue;
            };
            let allow = self.flags("--allow-empty", if empty.is_empty() { &[0] } else { &empty });
            bail!(
                "line {line} looks like {what}, not a row to run. \
                 Remove it or pass --skip-line {line}; if it is a row, pass {allow}"
            );
        }
        Ok(())
    }
}
