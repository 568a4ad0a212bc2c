//! What Tabwright keeps on disk: the home folder, `config.toml`, the database and stored secrets.

mod config;
mod database;
mod error;
pub mod files;
mod home;
mod secrets;

pub use config::{
    Config, ConfigFile, Confirm, ExtensionDoor, ExtensionId, HttpDoor, Limits, LocalFile, LocalFileError, Loosening,
    McpCenterDoor, Upload, UploadError, Uploads,
};
pub use database::{
    AuditEntry, AuditQuery, Database, MAX_NOTES_PER_SITE, Note, Saved, SavedKind, SavedName, SessionSummary,
    UploadEntry,
};
pub use error::{ConfigError, Result, StoreError};
pub use home::Home;
pub use secrets::{Secret, SecretInfo, Secrets};
