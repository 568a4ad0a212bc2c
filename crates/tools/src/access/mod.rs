pub mod confirmations;
pub mod gate;
