use std::{io, path::PathBuf};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// Why `config.toml` cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    #[error("{}, line {line}: {problem}. Every site is closed to agents until the person corrects it.", .path.display())]
    Invalid { path: PathBuf, line: usize, problem: String },
    #[error(
        "Cannot read {}: {cause}. Every site is closed to agents until it is a readable UTF-8 file.",
        .path.display()
    )]
    Unreadable { path: PathBuf, cause: String },
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("Cannot use {}: {cause}. Check the folder's permissions and free space.", .path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("Tabwright's database failed: {0}. `tabwright doctor` says more.")]
    Database(rusqlite::Error),
    #[error("{what} was written by a newer Tabwright (format {found}). Update Tabwright.")]
    TooNew { what: String, found: u32 },
    #[error("{what} cannot be read: {cause}. Remove it and save it again.")]
    Unreadable { what: String, cause: serde_json::Error },
    #[error("{what} is over the limit of {limit}. Make it smaller, or remove something first.")]
    TooLarge { what: &'static str, limit: String },
    #[error("{0:?} cannot be a secret's name. Use up to 64 letters, digits, dots, dashes and underscores.")]
    BadSecretName(String),
    #[error("A secret belongs to one site. Name that site instead of *.")]
    SecretForAnySite,
    #[error("The system keyring is locked or not running ({0}). Unlock it in the desktop session, then try again.")]
    Keyring(keyring::Error),
}

impl StoreError {
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }
}

// `#[from]` would also make the cause the error's source, so a printed chain of errors would show it twice.
impl From<rusqlite::Error> for StoreError {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Database(cause)
    }
}
