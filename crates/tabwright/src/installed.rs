//! Finds a path for this program that a client can still start after an update, or after a cache has been cleared.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use tabwright_store::files;

use crate::context::Context;

/// Folders of npx, pnpm, Bun, uvx and pipx, whose content is replaced or deleted without notice.
const CACHE_FOLDERS: [&str; 3] = ["node_modules", "archive-v0", "pipx"];

fn is_cached(program: &Path) -> bool {
    program.iter().any(|part| CACHE_FOLDERS.iter().any(|name| part == *name))
}

fn copy_in_home(context: &Context) -> PathBuf {
    context.home.path().join("bin").join(format!("tabwright{}", std::env::consts::EXE_SUFFIX))
}

pub fn lasting_path(context: &Context) -> PathBuf {
    // Homebrew keeps each version in a folder of its own, and only the link on the PATH follows an update.
    let is_this_program = |link: &PathBuf| dunce::canonicalize(link).is_ok_and(|target| target == context.program);
    let path = which::which("tabwright").ok().filter(is_this_program).unwrap_or_else(|| context.program.clone());
    if is_cached(&path) { copy_in_home(context) } else { path }
}

/// Copies this program to `lasting_path`, if it runs from a cache.
pub fn make_lasting(context: &Context) -> io::Result<()> {
    let path = lasting_path(context);
    if path != copy_in_home(context) || path == context.program {
        return Ok(());
    }
    let (folder, new) = (path.parent().expect("it is in a folder"), path.with_extension("new"));
    fs::create_dir_all(folder)?;
    fs::copy(&context.program, &new)?;
    if files::rename(&new, &path).is_err() {
        // Windows cannot replace or delete a running program, but it can rename one. An earlier one may still run too.
        files::rename(&path, &path.with_extension(format!("{}.old", Timestamp::now().as_millisecond())))?;
        files::rename(&new, &path)?;
    }
    let copies = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    for old in copies.filter(|copy| copy.extension().is_some_and(|ending| ending == "old")) {
        fs::remove_file(old).ok();
    }
    Ok(())
}
