//! End-to-end tests of the commands that need no browser.

mod hub;
mod manual;
mod settings;
mod setup;
mod user;
#[cfg(windows)]
mod windows;
