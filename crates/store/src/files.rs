//! Helpers for editing text files that people and other programs also edit.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use tempfile::NamedTempFile;

const RENAME_TIMEOUT: Duration = Duration::from_secs(1);
/// Short, because the hub reads its settings for every call.
const READ_TIMEOUT: Duration = Duration::from_millis(50);
const RETRY_INTERVAL: Duration = Duration::from_millis(5);

/// Windows refuses to replace a file that a program such as a virus scanner has open, and to open a file that is being
/// replaced. Both usually last only a moment.
fn retry_while_in_use<T>(max_wait: Duration, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    let began = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_in_use(&error) && began.elapsed() < max_wait => thread::sleep(RETRY_INTERVAL),
            outcome => return outcome,
        }
    }
}

/// Like `fs::rename`, but waits briefly for a file that is in use.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_in_use(RENAME_TIMEOUT, || fs::rename(from, to))
}

/// Writes a temporary file and moves it to `path`. On Windows, tempfile's own `persist` fails if `path` has any reader.
pub(crate) fn write_and_rename(mut file: NamedTempFile, contents: &[u8], path: &Path) -> io::Result<()> {
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    let written = file.into_temp_path().keep()?;
    rename(&written, path).inspect_err(|_| drop(fs::remove_file(&written)))
}

/// A file's text, or `None` if there is no such file.
pub fn read_if_present(path: &Path) -> io::Result<Option<String>> {
    match retry_while_in_use(READ_TIMEOUT, || fs::read_to_string(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

/// The canonical form of a path, or the path unchanged if it cannot be resolved.
pub fn canonicalize_if_present(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The number of the line that holds a byte offset, counting from 1.
pub fn line_number(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Atomically replaces a file and keeps its permissions. If `path` is a symlink, its target is replaced.
pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let path = canonicalize_if_present(path);
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let file = NamedTempFile::new_in(folder)?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    write_and_rename(file, text.as_bytes(), &path)
}

/// Gives edited text the byte-order mark, line endings and final newline of the original, which a parser may have
/// normalized. If the original mixes line endings, each line before and after the edit keeps its own.
pub fn restore_text_style(original: &str, edited: &str) -> String {
    let [old_text, edited] = [original, edited].map(|text| text.trim_start_matches('\u{feff}'));
    let line_ending = if old_text.contains("\r\n") { "\r\n" } else { "\n" };
    let old: Vec<&str> = old_text.split_inclusive('\n').collect();
    let new: Vec<&str> = edited.lines().collect();
    let is_kept = |(old, new): &(&&str, &&str)| old.strip_prefix(**new).is_some_and(|end| matches!(end, "\n" | "\r\n"));
    let head = old.iter().zip(&new).take_while(is_kept).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_kept).count();

    let mut text = String::from(&original[..original.len() - old_text.len()]);
    text.extend(old[..head].iter().copied());
    text.extend(new[head..new.len() - tail].iter().flat_map(|line| [line, line_ending]));
    text.extend(old[old.len() - tail..].iter().copied());
    if !old_text.is_empty() && !old_text.ends_with('\n') {
        text.truncate(text.trim_end_matches(['\r', '\n']).len());
    }
    text
}
