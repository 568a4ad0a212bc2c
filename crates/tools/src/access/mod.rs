//! What an agent may do: which sites it may read or act on, and which actions the person must confirm first.

pub mod confirmations;
mod gate;
mod refusal;

pub use gate::{AuditInfo, Elicitor, SiteGate};
pub use refusal::Refusal;
