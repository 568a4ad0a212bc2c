//! The home folder, `config.toml`, the database and stored secrets.

mod home;

pub use home::Home;
