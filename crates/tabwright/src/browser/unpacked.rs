//! The unpacked extension: a folder in the home that Chrome can load.
//!
//! The folder also holds the ports and the secret with which the extension connects to the hub.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use include_dir::{Dir, DirEntry, File, include_dir};
use semver::Version;
use serde::Deserialize;
use tabwright_hub::{Ports, pairing};
use tabwright_store::Home;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/extension/dist");
const FOLDER: &str = "extension";
/// Its content changes whenever any other file of the build does. A running extension then reloads itself.
pub const BUILD_STAMP_FILE: &str = "build.txt";
pub const PAIRING_FILE: &str = "pairing.json";
/// Tells the extension that it runs in the profile of `tabwright browser`.
const SEPARATE_PROFILE_FILE: &str = "separate-profile";

pub fn folder(home: &Home) -> PathBuf {
    home.path().join(FOLDER)
}

/// Writes or repairs the folder.
pub fn write(home: &Home, ports: Ports) -> io::Result<PathBuf> {
    write_files(home, &FILES)?;
    pairing::pair_unpacked(home, ports)?;
    Ok(folder(home))
}

/// Updates an existing folder to this build, unless a newer version wrote it.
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

/// Whether the folder's top-level files are those of this build.
pub fn is_current(home: &Home) -> bool {
    FILES.files().all(|file| is_written(home, file))
}

/// Copies the extension into the launcher's profile without the build stamp, so that the copy never reloads itself.
/// Chrome disables an extension that was loaded through DevTools if it does so.
pub fn copy_into_profile(folder: &Path, profile: &Path) -> io::Result<PathBuf> {
    fn copy(from: &Path, to: &Path) -> io::Result<()> {
        if from.is_file() {
            return fs::copy(from, to).map(drop);
        }
        fs::create_dir_all(to)?;
        let names = fs::read_dir(from)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names
            .iter()
            .filter(|name| *name != BUILD_STAMP_FILE)
            .try_for_each(|name| copy(&from.join(name), &to.join(name)))
    }
    let in_profile = profile.join(FOLDER);
    copy(folder, &in_profile)?;
    fs::write(in_profile.join(SEPARATE_PROFILE_FILE), "")?;
    Ok(in_profile)
}

fn write_files(home: &Home, files: &Dir) -> io::Result<()> {
    fs::create_dir_all(folder(home).join(files.path()))?;
    let mut entries: Vec<_> = files.entries().iter().collect();
    // The build stamp goes last, so that the extension does not reload itself from a half-written folder.
    entries.sort_by_key(|entry| entry.path().as_os_str() == BUILD_STAMP_FILE);
    for entry in entries {
        match entry {
            DirEntry::Dir(inner) => write_files(home, inner)?,
            DirEntry::File(file) if is_written(home, file) => {}
            DirEntry::File(file) => home.write(&format!("{FOLDER}/{}", file.path().display()), file.contents())?,
        }
    }
    Ok(())
}

fn is_written(home: &Home, file: &File) -> bool {
    fs::read(folder(home).join(file.path())).is_ok_and(|on_disk| on_disk == file.contents())
}
