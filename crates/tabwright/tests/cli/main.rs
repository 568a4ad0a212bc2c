//! End-to-end tests of the commands that need no browser.
#![cfg(unix)]

mod manual;
mod settings;
mod setup;
mod user;
