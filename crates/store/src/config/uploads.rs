//! The upload folders in `config.toml`, and opening a file from them.
//!
//! Symlinks are resolved before the upload policy sees a path, so that the file it checks is the file that is read.

use std::{
    fs::File,
    io,
    path::{Component, Path, PathBuf},
};

use tabwright_policy::{UploadPolicy, UploadRefusal};

use super::{ConfigFile, document::array_at};
use crate::{Home, StoreError, files::canonicalize_if_present};

/// A folder that has one of these files holds Chromium or Firefox profile data, wherever that folder is.
const PROFILE_MARKERS: [&str; 2] = ["Local State", "key4.db"];

#[derive(Debug, thiserror::Error)]
pub enum UploadError {
    #[error(transparent)]
    Refused(#[from] UploadRefusal),
    #[error("Cannot open {}: {cause}. Check the path.", .path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is not a full path. Give it from the root.", .0.display())]
    Relative(PathBuf),
    #[error("{} is not a file. Name each file to upload.", .0.display())]
    NotAFile(PathBuf),
    #[error("{} is not a folder. Name the folder that holds it.", .0.display())]
    NotAFolder(PathBuf),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// A file that may be uploaded. Read it through `file`, because `path` could point elsewhere after the check.
#[derive(Debug)]
pub struct Upload {
    pub file: File,
    pub path: PathBuf,
    pub bytes: u64,
}

impl ConfigFile {
    /// Allows uploads from a folder and those inside it. Returns its path with symlinks resolved.
    pub fn allow_upload_folder(&self, folder: &Path) -> Result<PathBuf, UploadError> {
        let folder = resolve(folder)?;
        bounds(&self.home)?.check_place(&folder)?;
        check_not_in_profile(&folder)?;
        if !folder.is_dir() {
            return Err(UploadError::NotAFolder(folder));
        }
        self.edit(|document| {
            let folders = array_at(document, "uploads", "folders");
            if !folders.iter().any(|listed| listed.as_str().map(Path::new) == Some(&folder)) {
                folders.push(folder.to_string_lossy().as_ref());
            }
        })?;
        Ok(folder)
    }

    /// Returns whether the folder was listed. This also works for a folder that no longer exists.
    pub fn revoke_upload_folder(&self, folder: &Path) -> Result<bool, StoreError> {
        let folder = canonicalize_if_present(folder);
        self.edit(|document| {
            let folders = array_at(document, "uploads", "folders");
            let count = folders.len();
            folders.retain(|listed| {
                listed.as_str().is_none_or(|listed| canonicalize_if_present(Path::new(listed)) != folder)
            });
            folders.len() < count
        })
    }

    /// Resolves, checks and opens a file for upload.
    pub fn open_upload(&self, requested: &Path) -> Result<Upload, UploadError> {
        let listed = &self.current().map_err(StoreError::from)?.uploads.folders;
        if listed.is_empty() {
            return Err(UploadRefusal::Off.into());
        }
        let folders: Vec<PathBuf> = listed.iter().map(|folder| resolve(folder).unwrap_or(folder.clone())).collect();
        let bounds = bounds(&self.home)?;
        let path = resolve(requested).or_else(|error| {
            // Outside the allowed folders, refuse a missing file in the same way as an existing one, so that the agent
            // cannot probe which files exist.
            if requested.components().any(|part| part == Component::ParentDir) {
                return Err(UploadRefusal::Outside(requested.into()).into());
            } else if requested.is_absolute() {
                bounds.check_file(requested, &[folders.as_slice(), listed].concat())?;
            }
            Err(error)
        })?;
        bounds.check_file(&path, &folders)?;
        check_not_in_profile(&path)?;
        open_resolved(path, requested)
    }
}

/// Opens a file whose resolved path has been checked.
pub(super) fn open_resolved(path: PathBuf, requested: &Path) -> Result<Upload, UploadError> {
    // Check this before opening, because opening a named pipe would block.
    if !path.is_file() {
        return Err(UploadError::NotAFile(path));
    }
    let unreadable = |cause| UploadError::Unreadable { path: path.clone(), cause };
    let file = File::open(&path).map_err(unreadable)?;
    // A part of the path may have been replaced with a symlink since it was checked.
    if resolve(&path)? != path {
        return Err(UploadRefusal::Outside(requested.into()).into());
    }
    let bytes = file.metadata().map_err(unreadable)?.len();
    Ok(Upload { file, path, bytes })
}

fn resolve(path: &Path) -> Result<PathBuf, UploadError> {
    if !path.is_absolute() {
        return Err(UploadError::Relative(path.into()));
    }
    dunce::canonicalize(path).map_err(|cause| UploadError::Unreadable { path: path.into(), cause })
}

pub(super) fn bounds(home: &Home) -> Result<UploadPolicy, StoreError> {
    let user_home = etcetera::home_dir().map_err(io::Error::other).map_err(StoreError::file("~"))?;
    Ok(UploadPolicy { user_home: canonicalize_if_present(&user_home), tabwright_home: home.path().into() })
}

pub(super) fn check_not_in_profile(path: &Path) -> Result<(), UploadRefusal> {
    if path.ancestors().any(|folder| PROFILE_MARKERS.iter().any(|marker| folder.join(marker).is_file())) {
        return Err(UploadRefusal::Blocked { path: path.into(), place: "a browser profile" });
    }
    Ok(())
}
