//! Pure decisions on sites, uploads and masking. No I/O.

mod address;
mod consequence;
pub mod masking;
mod pattern;
mod rules;
mod sensitive;
mod uploads;

pub use address::{Address, Host, Restricted, Site};
pub use consequence::{BadWord, Consequence, ListedWord, Press};
pub use masking::{MARK, Masked, Masker, is_credential_name, mask, mask_cookie};
pub use pattern::{BadPattern, SitePattern};
pub use rules::{Access, Grant, Rule, RuleSet, SiteRules, Verdict};
pub use sensitive::Sensitive;
pub use uploads::{UploadBounds, UploadRefusal};
