//! Masking for text that a tool filters, cuts or encodes before the renderer sees it.

use tabwright_policy::Masker;

use crate::{access::gate::Trail, dispatch::context::Call};

impl Call {
    /// `None` where the person has lifted masking.
    pub fn masker(&self) -> Option<Masker> {
        self.dispatcher.credentials.masker_for_reply(&self.agent, &self.gate.trail())
    }

    /// For what is kept or passed on: it masks also where the person has lifted masking.
    pub fn strict_masker(&self) -> Masker {
        self.dispatcher.credentials.masker(&self.agent, &Trail::default())
    }

    pub fn masked(&self, text: &str) -> String {
        self.masker().map_or(text.into(), |masker| masker.mask(text).text).into_owned()
    }

    pub fn masked_header(&self, name: &str, value: &str) -> String {
        self.masker().map_or(value.into(), |masker| masker.mask_header(name, value).text).into_owned()
    }
}
