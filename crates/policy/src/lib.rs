//! Decisions about sites, uploads, confirmations and masking. This crate does no I/O.

mod consequence;
pub mod masking;
mod sites;
mod uploads;

pub use consequence::{Consequence, InvalidWord, ListedWord, Press};
pub use masking::{MARK, Masked, Masker, is_credential_name, mask, mask_cookie};
pub use sites::{
    Access, Address, AddressError, Grant, Host, InvalidSitePattern, LOCAL_FILES_DOMAIN, Rule, RuleSet, SensitiveSites,
    Site, SitePattern, SiteRules, Verdict,
};
pub use uploads::{UploadPolicy, UploadRefusal};
