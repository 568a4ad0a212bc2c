pub mod agent;
pub mod process;
