//! Keeping credentials out of replies: learning their values, masking them, and typing stored secrets.

mod call;
mod known;
mod reservation;
mod scan;
pub mod stored;

pub use call::CallSecrets;
pub use known::{KnownCredentials, Source};
pub use reservation::{reserve, same_site_documents};
pub use scan::CredentialScan;
