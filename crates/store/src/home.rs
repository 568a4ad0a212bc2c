use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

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

    /// Creates the folder if need be, open to its owner alone.
    pub fn at(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut folder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&path)?;
        dunce::canonicalize(path).map(Self)
    }

    /// Whether a program finds this home without `TABWRIGHT_HOME`.
    pub fn is_default(&self) -> bool {
        default_path().and_then(dunce::canonicalize).is_ok_and(|default| default == self.0)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The folder of output files, made if need be.
    pub fn outputs(&self) -> io::Result<PathBuf> {
        Self::at(self.0.join("outputs")).map(|folder| folder.0)
    }

    /// Replaces a file atomically, open to its owner alone.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(contents.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(self.0.join(name))?;
        Ok(())
    }
}

fn default_path() -> io::Result<PathBuf> {
    Ok(etcetera::home_dir().map_err(io::Error::other)?.join(".tabwright"))
}
