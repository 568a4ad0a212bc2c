//! Gets the extension into a browser: writes it to the home, and can launch a browser that has it loaded.

mod launcher;
pub mod on_demand;
pub mod unpacked;

pub use launcher::LaunchOptions;
