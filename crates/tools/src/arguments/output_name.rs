//! The name of an output file, which cannot escape the outputs folder, and the format that its extension selects.

use std::{
    fs::{File, OpenOptions},
    io,
    path::PathBuf,
};

use tabwright_browser::Result;
use tabwright_store::Home;

use crate::arguments::invalid;

const MAX_NAME_BYTES: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Csv,
    Xlsx,
    Json,
    Jsonl,
    #[strum(to_string = "md", serialize = "markdown")]
    Markdown,
    #[strum(to_string = "txt", serialize = "log")]
    Text,
    #[strum(to_string = "html", serialize = "htm")]
    Html,
    Png,
    #[strum(to_string = "jpg", serialize = "jpeg")]
    Jpeg,
    Gif,
    Pdf,
    Har,
    #[strum(to_string = "spec.ts")]
    Playwright,
    /// Any other extension. Only a tool that saves a response body of any type accepts this.
    #[strum(disabled)]
    Other,
}

impl Format {
    pub const TEXT: &[Self] = &[Self::Text, Self::Markdown];
    pub const TABLE: &[Self] = &[Self::Csv, Self::Xlsx, Self::Json, Self::Jsonl, Self::Markdown];
    /// For a value that may turn out to be text, rows or any other JSON.
    pub const VALUE: &[Self] =
        &[Self::Json, Self::Jsonl, Self::Csv, Self::Xlsx, Self::Markdown, Self::Text, Self::Html];
}

/// A file name with an extension and no folder.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct OutputName {
    stem: String,
    extension: String,
}

impl TryFrom<String> for OutputName {
    type Error = &'static str;

    fn try_from(name: String) -> std::result::Result<Self, Self::Error> {
        // Outside ASCII, only control characters, line separators and text direction marks are refused. Allowing only
        // letters would exclude the combining marks that many writing systems need.
        let is_plain = |c: char| match c {
            '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => false,
            _ => c.is_ascii_alphanumeric() || " ._-()+,".contains(c) || !(c.is_ascii() || c.is_control()),
        };
        let is_bare = name.len() <= MAX_NAME_BYTES && name.chars().all(is_plain) && !name.starts_with(['.', ' ', '-']);
        // Playwright finds tests by both parts of this ending, so a copy's number must go before it.
        let test_name = name.strip_suffix(".spec.ts").map(|stem| (stem, "spec.ts"));
        match test_name.or(name.rsplit_once('.').filter(|(_, extension)| is_ending(extension))).filter(|_| is_bare) {
            Some(_) if is_device(&name) => Err("Windows keeps that name for a device; choose another"),
            Some((stem, extension)) => Ok(Self { stem: stem.to_owned(), extension: extension.to_ascii_lowercase() }),
            None => Err("it must be a bare file name with an ending and no folder, such as page.md"),
        }
    }
}

fn is_ending(extension: &str) -> bool {
    !extension.is_empty() && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Windows reserves these names for devices, whatever their extension.
fn is_device(name: &str) -> bool {
    let base = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = base.strip_prefix("com").or(base.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&base.as_str())
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}

impl OutputName {
    /// The extension, in lower case.
    pub fn extension(&self) -> &str {
        &self.extension
    }

    pub fn format(&self) -> Format {
        self.extension.parse().unwrap_or(Format::Other)
    }

    /// Refuses an extension that the call cannot write.
    pub fn check_format(&self, formats: &[Format]) -> Result<()> {
        if formats.contains(&self.format()) || formats.contains(&Format::Other) {
            return Ok(());
        }
        let endings: Vec<_> = formats.iter().map(|format| format!(".{format}")).collect();
        let problem = match endings.is_empty() {
            true => "this call has nothing to write".to_owned(),
            false => format!("this call cannot write .{}; end the name in {}", self.extension, endings.join(", ")),
        };
        Err(invalid("output_file", problem))
    }

    pub fn with_format(&self, format: Format) -> Self {
        Self { stem: self.stem.clone(), extension: format.to_string() }
    }

    /// Creates a file in `outputs/` that only its owner can access. If the name is taken, a number is added to it.
    pub fn create(&self, home: &Home) -> io::Result<(PathBuf, File)> {
        let (folder, mut private_file) = (home.outputs()?, OpenOptions::new());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut private_file, 0o600);
        let mut path = folder.join(format!("{}.{}", self.stem, self.extension));
        let mut copy = 1;
        loop {
            match private_file.write(true).create_new(true).open(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
                created => return Ok((path, created?)),
            }
            path = folder.join(format!("{}-{copy}.{}", self.stem, self.extension));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> std::result::Result<OutputName, &'static str> {
        text.to_owned().try_into()
    }

    #[test]
    fn names_that_could_lead_elsewhere_are_refused() {
        let long = format!("{}.csv", "a".repeat(200));
        let paths = ["../a.csv", "a/b.csv", r"a\b.csv", "/a.csv", "C:a.csv", "a.csv:stream", ".csv", "..", "a\n.csv"];
        let odd = ["a", "a.", "a.csv ", "-rf.csv", "a\u{202e}vsc.txt", "NUL.csv", "con .a.txt", "COM1.md", "lpt².md"];
        for bad in paths.into_iter().chain(odd).chain([long.as_str()]) {
            assert!(name(bad).is_err(), "{bad}");
        }
        for good in ["rows.csv", "Q1 (final), v2.1.XLSX", "ग्राहक.csv", "console.txt", "com10.md"] {
            assert!(name(good).is_ok(), "{good}");
        }
    }

    #[test]
    fn an_ending_that_does_not_fit_lists_those_that_do() {
        assert!(name("a.JPEG").unwrap().check_format(&[Format::Jpeg]).is_ok());
        assert!(name("a.woff2").unwrap().check_format(&[Format::Other]).is_ok());
        assert_eq!(
            name("a.exe").unwrap().check_format(Format::TEXT).unwrap_err().to_string(),
            "`output_file` is not valid: this call cannot write .exe; end the name in .txt, .md."
        );
    }
}
