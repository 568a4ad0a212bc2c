pub mod output;
pub mod render;
pub mod reply;
