use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use crate::{Result, StoreError, files};

/// The folder that holds all of Tabwright's state: `TABWRIGHT_HOME`, or `~/.tabwright`.
#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn locate() -> io::Result<Self> {
        match std::env::var_os("TABWRIGHT_HOME").filter(|path| !path.is_empty()) {
            Some(path) => Self::at(path),
            None => Self::at(default_path()?),
        }
    }

    /// Creates the folder if it is missing, so that only its owner can access it.
    pub fn at(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut folder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&path)?;
        dunce::canonicalize(path).map(Self)
    }

    /// Whether this is the home that is used when `TABWRIGHT_HOME` is not set.
    pub fn is_default(&self) -> bool {
        default_path().and_then(dunce::canonicalize).is_ok_and(|default| default == self.0)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The folder for output files. It is created if it is missing.
    pub fn outputs(&self) -> io::Result<PathBuf> {
        Self::at(self.outputs_path()).map(|folder| folder.0)
    }

    pub(crate) fn outputs_path(&self) -> PathBuf {
        self.0.join("outputs")
    }

    /// Atomically writes a file in the home that only its owner can access.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<()> {
        files::write_and_rename(tempfile::NamedTempFile::new_in(&self.0)?, contents.as_ref(), &self.0.join(name))
    }

    /// Takes the lock that keeps two processes from editing the home's files at once. It is released when the returned
    /// file is dropped or the process dies.
    pub(crate) fn lock_for_edit(&self) -> Result<File> {
        let path = self.0.join("edit.lock");
        File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(StoreError::file(path))
    }
}

fn default_path() -> io::Result<PathBuf> {
    Ok(etcetera::home_dir().map_err(io::Error::other)?.join(".tabwright"))
}
