//! The commands that need no browser, run as a person runs them.
#![cfg(unix)]

mod manual;
mod settings;
mod setup;
mod user;
