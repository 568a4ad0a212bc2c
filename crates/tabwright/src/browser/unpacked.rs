//! The extension as a folder that Chrome can load, with its pairing inside.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use include_dir::{Dir, DirEntry, include_dir};
use semver::Version;
use serde::Deserialize;
use tabwright_hub::{Ports, pairing};
use tabwright_store::Home;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/extension/dist");
const FOLDER: &str = "extension";
/// Differs whenever any other file does. A running extension reloads itself when it changes.
pub const STAMP: &str = "build.txt";

pub fn folder(home: &Home) -> PathBuf {
    home.path().join(FOLDER)
}

/// Writes or repairs the folder.
pub fn write(home: &Home, ports: Ports) -> io::Result<PathBuf> {
    write_files(home, &FILES)?;
    pairing::pair_unpacked(home, ports)?;
    Ok(folder(home))
}

/// Brings an existing folder up to this build, unless a newer version wrote it.
pub fn upgrade(home: &Home) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Manifest {
        version_name: Version,
    }
    let Ok(manifest) = fs::read(folder(home).join("manifest.json")) else { return Ok(()) };
    if serde_json::from_slice::<Manifest>(&manifest)?.version_name <= tabwright_hub::version() {
        write_files(home, &FILES)?;
    }
    Ok(())
}

/// Whether the folder is this build's.
pub fn is_current(home: &Home) -> bool {
    FILES.files().all(|file| fs::read(folder(home).join(file.path())).is_ok_and(|present| present == file.contents()))
}

/// A copy that never reloads itself. Chrome disables an extension that DevTools loaded if it does.
pub fn copy_without_stamp(folder: &Path) -> io::Result<PathBuf> {
    fn copy(from: &Path, to: &Path) -> io::Result<()> {
        if from.is_file() {
            return fs::copy(from, to).map(drop);
        }
        fs::create_dir_all(to)?;
        let names = fs::read_dir(from)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names.iter().filter(|name| *name != STAMP).try_for_each(|name| copy(&from.join(name), &to.join(name)))
    }
    let in_profile = folder.with_file_name("profile").join(FOLDER);
    copy(folder, &in_profile).map(|()| in_profile)
}

fn write_files(home: &Home, files: &Dir) -> io::Result<()> {
    fs::create_dir_all(folder(home).join(files.path()))?;
    let mut entries: Vec<_> = files.entries().iter().collect();
    entries.sort_by_key(|entry| entry.path().as_os_str() == STAMP);
    for entry in entries {
        match entry {
            DirEntry::Dir(inner) => write_files(home, inner)?,
            DirEntry::File(file) => put(home, &file.path().to_string_lossy(), file.contents())?,
        }
    }
    Ok(())
}

fn put(home: &Home, name: &str, contents: &[u8]) -> io::Result<()> {
    if fs::read(folder(home).join(name)).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    home.write(&format!("{FOLDER}/{name}"), contents)
}
