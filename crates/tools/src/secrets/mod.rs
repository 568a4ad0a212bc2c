pub mod known;
pub mod masking;
pub mod scan;
pub mod stored;
