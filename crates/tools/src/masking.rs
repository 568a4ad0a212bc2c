//! Masking for text that a tool filters, cuts or encodes before the renderer sees it.

use tabwright_policy::Masker;

use crate::call::Call;

impl Call {
    /// `None` where the person has lifted masking.
    pub fn masker(&self) -> Option<Masker> {
        self.dispatcher.credentials.masker_for_reply(&self.agent, &self.gate.trail())
    }

    pub fn masked(&self, text: &str) -> String {
        self.masker().map_or(text.into(), |masker| masker.mask(text).text).into_owned()
    }

    pub fn masked_header(&self, name: &str, value: &str) -> String {
        self.masker().map_or(value.into(), |masker| masker.mask_header(name, value).text).into_owned()
    }
}
