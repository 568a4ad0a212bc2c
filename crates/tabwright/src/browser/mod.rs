pub mod launcher;
pub mod unpacked;
