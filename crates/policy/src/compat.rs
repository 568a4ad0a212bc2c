//! Old names, until their users are updated.

#[deprecated(note = "use AddressError")]
pub use crate::AddressError as Restricted;
#[deprecated(note = "use InvalidSitePattern")]
pub use crate::InvalidSitePattern as BadPattern;
#[deprecated(note = "use InvalidWord")]
pub use crate::InvalidWord as BadWord;
#[deprecated(note = "use SensitiveSites")]
pub use crate::SensitiveSites as Sensitive;
#[deprecated(note = "use UploadPolicy")]
pub use crate::UploadPolicy as UploadBounds;
