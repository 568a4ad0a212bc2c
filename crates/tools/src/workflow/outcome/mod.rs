//! What came of a step. Recording and replaying both describe it in these terms, so that they agree.

pub mod messages;
pub mod observed;
pub mod urls;
