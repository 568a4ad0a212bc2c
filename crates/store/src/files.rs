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

/// Gives edited text the byte-order mark and line ends of the text that it came from. Where those are mixed, the
/// lines before and after the edit keep their own.
pub fn in_style_of(original: &str, edited: &str) -> String {
    let [old_text, edited] = [original, edited].map(|text| text.trim_start_matches('\u{feff}'));
    let usual_end = if old_text.contains("\r\n") { "\r\n" } else { "\n" };
    let old: Vec<&str> = old_text.split_inclusive('\n').collect();
    let new: Vec<&str> = edited.lines().collect();
    let is_kept = |(old, new): &(&&str, &&str)| old.strip_prefix(**new).is_some_and(|end| matches!(end, "\n" | "\r\n"));
    let head = old.iter().zip(&new).take_while(is_kept).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_kept).count();

    let mut text = String::from(&original[..original.len() - old_text.len()]);
    text.extend(old[..head].iter().copied());
    text.extend(new[head..new.len() - tail].iter().flat_map(|line| [line, usual_end]));
    text.extend(old[old.len() - tail..].iter().copied());
    if !old_text.is_empty() && !old_text.ends_with('\n') {
        text.truncate(text.trim_end_matches(['\r', '\n']).len());
    }
    text
}
