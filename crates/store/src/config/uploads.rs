//! Resolves paths for the upload policy, so that what is checked is what is read.

use std::{
    fs::File,
    io,
    path::{Component, Path, PathBuf},
};

use tabwright_policy::{UploadBounds, UploadRefusal};

use crate::{ConfigFile, Home, StoreError};

/// A file of one of these names marks a folder of Chromium or Firefox profiles, wherever it was put.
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

/// A file that may be uploaded. Read it through `file`: the path could be made to lead elsewhere after the check.
#[derive(Debug)]
pub struct Upload {
    pub file: File,
    pub path: PathBuf,
    pub bytes: u64,
}

impl ConfigFile {
    /// Allows uploads from a folder and those inside it. Returns it with links resolved.
    pub fn allow_upload_folder(&self, folder: &Path) -> Result<PathBuf, UploadError> {
        let folder = resolve(folder)?;
        bounds(&self.home)?.check_place(&folder)?;
        check_not_in_profile(&folder)?;
        if !folder.is_dir() {
            return Err(UploadError::NotAFolder(folder));
        }
        self.add_upload_folder(&folder)?;
        Ok(folder)
    }

    /// Says whether the folder was listed. It need not exist any more.
    pub fn revoke_upload_folder(&self, folder: &Path) -> Result<bool, StoreError> {
        let resolved = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = resolved(folder);
        self.edit_upload_folders(|folders| {
            let listed = folders.len();
            folders.retain(|listed| listed.as_str().is_none_or(|listed| resolved(Path::new(listed)) != folder));
            folders.len() < listed
        })
    }

    /// Resolves, checks and opens a file for upload.
    pub fn open_upload(&self, asked: &Path) -> Result<Upload, UploadError> {
        let listed = &self.current().map_err(StoreError::from)?.uploads.folders;
        if listed.is_empty() {
            return Err(UploadRefusal::Off.into());
        }
        let folders: Vec<PathBuf> = listed.iter().map(|folder| resolve(folder).unwrap_or(folder.clone())).collect();
        let bounds = bounds(&self.home)?;
        let path = resolve(asked).or_else(|error| {
            // Whether a file exists outside the allowed folders is not the agent's to learn.
            if asked.components().any(|part| part == Component::ParentDir) {
                return Err(UploadRefusal::Outside(asked.into()).into());
            } else if asked.is_absolute() {
                bounds.check_file(asked, &[folders.as_slice(), listed].concat())?;
            }
            Err(error)
        })?;
        bounds.check_file(&path, &folders)?;
        check_not_in_profile(&path)?;
        // Before opening, which on a named pipe would never return.
        if !path.is_file() {
            return Err(UploadError::NotAFile(path));
        }
        let unreadable = |cause| UploadError::Unreadable { path: path.clone(), cause };
        let file = File::open(&path).map_err(unreadable)?;
        if resolve(&path)? != path {
            return Err(UploadRefusal::Outside(asked.into()).into());
        }
        let bytes = file.metadata().map_err(unreadable)?.len();
        Ok(Upload { file, path, bytes })
    }
}

fn resolve(path: &Path) -> Result<PathBuf, UploadError> {
    if !path.is_absolute() {
        return Err(UploadError::Relative(path.into()));
    }
    dunce::canonicalize(path).map_err(|cause| UploadError::Unreadable { path: path.into(), cause })
}

fn bounds(home: &Home) -> Result<UploadBounds, StoreError> {
    let user_home = etcetera::home_dir().map_err(io::Error::other).map_err(StoreError::file("~"))?;
    let user_home = dunce::canonicalize(&user_home).unwrap_or(user_home);
    Ok(UploadBounds { user_home, tabwright_home: home.path().into() })
}

fn check_not_in_profile(path: &Path) -> Result<(), UploadRefusal> {
    if path.ancestors().any(|folder| PROFILE_MARKERS.iter().any(|marker| folder.join(marker).is_file())) {
        return Err(UploadRefusal::Blocked { path: path.into(), place: "a browser profile" });
    }
    Ok(())
}
