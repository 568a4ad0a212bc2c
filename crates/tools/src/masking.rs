//! Masking for text that a tool filters, cuts or encodes before the renderer sees it.

use tabwright_policy::Masker;

use crate::call::Call;

impl Call {
    pub fn masked(&self, text: &str) -> String {
        Masker::default().mask(text).text.into_owned()
    }

    pub fn masked_header(&self, name: &str, value: &str) -> String {
        Masker::default().mask_header(name, value).text.into_owned()
    }
}
