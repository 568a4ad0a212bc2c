use std::{
    env, io,
    path::{Path, PathBuf},
};

/// The folders from which the paths of clients' files are derived.
pub struct Folders {
    pub user_home: PathBuf,
    /// The current folder.
    pub project: PathBuf,
    pub tabwright_home: PathBuf,
}

impl Folders {
    pub fn locate(tabwright_home: PathBuf) -> io::Result<Self> {
        let user_home = etcetera::home_dir().map_err(io::Error::other)?;
        Ok(Self { user_home, project: env::current_dir()?, tabwright_home })
    }

    /// The path for display, with `~` in place of the user's home.
    pub fn abbreviate(&self, path: &Path) -> String {
        path.strip_prefix(&self.user_home)
            .map_or(path.into(), |inside| Path::new("~").join(inside))
            .display()
            .to_string()
    }
}
