//! `output_file`: a reply's content goes to a new file, and the reply says where.

use std::{fs::File, io::Write, path::PathBuf};

use tabwright_browser::{Fault, Result};
use tabwright_policy::Masker;
use tabwright_protocol::ErrorCode;
use tabwright_store::Home;

use crate::reply::{Data, Part, Reply};

/// A bare file name with an ending.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct OutputName {
    stem: String,
    ending: String,
}

impl TryFrom<String> for OutputName {
    type Error = &'static str;

    fn try_from(name: String) -> std::result::Result<Self, Self::Error> {
        let is_plain = |c: char| c.is_alphanumeric() || " ._-()".contains(c);
        match name.rsplit_once('.') {
            Some((stem, ending)) if name.len() <= 120 && name.chars().all(is_plain) && !name.starts_with('.') => {
                Ok(Self { stem: stem.to_owned(), ending: ending.to_lowercase() })
            }
            _ => Err("it must be a bare file name with an ending, such as page.md"),
        }
    }
}

impl OutputName {
    pub fn ending(&self) -> &str {
        &self.ending
    }

    fn create(&self, home: &Home) -> std::io::Result<(PathBuf, File)> {
        let folder = home.path().join("outputs");
        std::fs::create_dir_all(&folder)?;
        let mut path = folder.join(format!("{}.{}", self.stem, self.ending));
        for copy in 2.. {
            match File::create_new(&path) {
                Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
                created => return Ok((path, created?)),
            }
            path = folder.join(format!("{}-{copy}.{}", self.stem, self.ending));
        }
        unreachable!("some number is free")
    }
}

#[derive(Debug, thiserror::Error)]
#[error("Could not write the output file: {0}. Check the space and permissions of Tabwright's home.")]
struct Unwritable(std::io::Error);

impl Fault for Unwritable {
    fn code(&self) -> ErrorCode {
        ErrorCode::StorageError
    }
}

/// Moves the reply's content into the file, and leaves its notes.
pub fn save(mut reply: Reply, name: &OutputName, home: &Home, masker: Option<&Masker>) -> Result<Reply> {
    let fenced: Vec<_> = reply.parts.extract_if(.., |part| matches!(part, Part::Fenced { .. })).collect();
    let masked = |text: String| masker.map(|masker| masker.mask(&text).text.into_owned()).unwrap_or(text).into_bytes();
    let bytes = match reply.data.take() {
        Some(Data::Bytes(bytes)) => bytes,
        Some(Data::Json(serde_json::Value::String(text))) => masked(text),
        Some(Data::Json(value)) => masked(format!("{value:#}")),
        None => masked(fenced.iter().map(Part::text).collect::<Vec<_>>().join("\n")),
    };
    let (path, mut file) = name.create(home).map_err(Unwritable)?;
    file.write_all(&bytes).map_err(Unwritable)?;
    reply.images.clear();
    Ok(reply.note(format!("saved {} bytes to {}", bytes.len(), path.display())))
}
