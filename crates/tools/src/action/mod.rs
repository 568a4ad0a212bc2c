pub mod input_policy;
pub mod receipt;
pub mod scripts;
