//! Changing a file that other processes also read and change.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use crate::{Home, Result, StoreError};

/// Held while a file in the home is read, changed and written back. Released on drop, or when the process dies.
pub(crate) fn lock_for_edit(home: &Home) -> Result<File> {
    let path = home.path().join("edit.lock");
    let file = File::create(&path).map_err(StoreError::file(&path))?;
    file.lock().map_err(StoreError::file(&path))?;
    Ok(file)
}

/// A file's text, or `None` if there is no such file.
pub fn read_if_present(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

/// Atomically replaces a file that a person also edits. It keeps its permissions, and a link to it stays a link.
pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let path = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// Gives edited text the line ends and byte-order mark of the text that it came from.
pub fn in_style_of(original: &str, edited: &str) -> String {
    let mark = if original.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let edited = edited.trim_start_matches('\u{feff}');
    if original.contains("\r\n") {
        format!("{mark}{}", edited.replace("\r\n", "\n").replace('\n', "\r\n"))
    } else {
        format!("{mark}{edited}")
    }
}
