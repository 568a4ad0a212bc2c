//! The files that agents may open in a tab: those in the outputs folder, and in the folders allowed for uploads.

use std::{
    io::Read,
    path::{Component, Path, PathBuf},
};

use sha2::{Digest, Sha256};

use super::{
    Config, ConfigFile,
    uploads::{bounds, check_not_in_profile, open_resolved},
};
use crate::{ConfigError, files::canonicalize_if_present};

/// A file goes to the browser in one message.
const MAX_FILE_BYTES: u64 = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub enum LocalFileError {
    #[error(
        "That file is outside the folders that agents may open. Copy it into {}, or ask the person to add its folder \
         under Upload folders in Tabwright's options.",
        .outputs.display()
    )]
    Outside { outputs: PathBuf },
    #[error("That file is hidden, or in a place for keys or settings, so it cannot be opened. Use a copy elsewhere.")]
    Blocked,
    #[error("There is no such file, or it cannot be read. Check the path.")]
    Missing,
    #[error("The file is over {} MB, which is too large to open. Serve it from a web server.", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    Config(#[from] ConfigError),
}

/// A file by its place in an allowed folder.
#[derive(Debug)]
pub struct LocalFile {
    /// Stays the same for as long as the folder is allowed, and does not reveal its path.
    pub folder_id: String,
    pub path: PathBuf,
}

fn id_of(folder: &Path) -> String {
    hex::encode(&Sha256::digest(folder.as_os_str().as_encoded_bytes())[..6])
}

/// Whether the path only leads downwards, and through nothing hidden.
fn is_plain(relative: &Path) -> bool {
    relative
        .components()
        .all(|part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")))
}

impl ConfigFile {
    fn local_folders(&self, config: &Config) -> impl Iterator<Item = PathBuf> {
        [self.home.outputs_path()].into_iter().chain(config.uploads.folders.clone())
    }

    pub fn has_local_folder(&self, config: &Config, id: &str) -> bool {
        self.local_folders(config).any(|folder| id_of(&folder) == id)
    }

    /// Finds the innermost allowed folder that holds the file, and checks that the file can be opened.
    pub fn locate_local_file(&self, requested: &Path) -> Result<LocalFile, LocalFileError> {
        // Whether a file exists outside the allowed folders must make no difference to the answer.
        let resolved = requested
            .ancestors()
            .find_map(|above| Some(dunce::canonicalize(above).ok()?.join(requested.strip_prefix(above).ok()?)));
        let resolved = resolved.unwrap_or_else(|| requested.into());
        let config = self.current()?;
        let candidates = self.local_folders(&config).filter_map(|folder| {
            let path = resolved.strip_prefix(canonicalize_if_present(&folder)).ok()?.components().collect();
            Some(LocalFile { folder_id: id_of(&folder), path })
        });
        let file = candidates.min_by_key(|file| file.path.components().count()).ok_or_else(|| self.outside())?;
        self.open_local_file(&file).map(|_| file)
    }

    pub fn read_local_file(&self, file: &LocalFile) -> Result<Vec<u8>, LocalFileError> {
        let mut bytes = Vec::new();
        self.open_local_file(file)?
            .take(MAX_FILE_BYTES)
            .read_to_end(&mut bytes)
            .map_err(|_| LocalFileError::Missing)?;
        Ok(bytes)
    }

    fn open_local_file(&self, file: &LocalFile) -> Result<std::fs::File, LocalFileError> {
        let config = self.current()?;
        let listed = self.local_folders(&config).find(|folder| id_of(folder) == file.folder_id);
        let listed = listed.ok_or_else(|| self.outside())?;
        if !is_plain(&file.path) {
            return Err(LocalFileError::Blocked);
        }
        let folder = canonicalize_if_present(&listed);
        let path = dunce::canonicalize(folder.join(&file.path)).map_err(|_| LocalFileError::Missing)?;
        // A symbolic link may lead out of the folder, or to something hidden in it.
        let is_allowed = is_plain(path.strip_prefix(&folder).map_err(|_| self.outside())?)
            && (listed == self.home.outputs_path()
                || (bounds(&self.home).is_ok_and(|bounds| bounds.check_place(&path).is_ok())
                    && check_not_in_profile(&path).is_ok()));
        if !is_allowed {
            return Err(LocalFileError::Blocked);
        }
        let opened = open_resolved(path, &file.path).map_err(|_| LocalFileError::Missing)?;
        if opened.bytes > MAX_FILE_BYTES { Err(LocalFileError::TooLarge) } else { Ok(opened.file) }
    }

    fn outside(&self) -> LocalFileError {
        LocalFileError::Outside { outputs: self.home.outputs().unwrap_or_else(|_| self.home.outputs_path()) }
    }
}
