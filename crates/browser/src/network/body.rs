//! The body of a request or a response.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};

#[derive(Debug, Clone)]
pub enum Body {
    Text(Arc<str>),
    Binary(Arc<[u8]>),
}

impl Body {
    /// Chrome sends as base64 whatever it does not take for text, including text of a type it does not know.
    pub(crate) fn from_devtools(body: String, base64: bool) -> Self {
        if !base64 {
            return Self::Text(body.into());
        }
        match String::from_utf8(BASE64_STANDARD.decode(body).unwrap_or_default()) {
            Ok(text) if !text.contains('\0') => Self::Text(text.into()),
            Ok(text) => Self::Binary(text.into_bytes().into()),
            Err(not_text) => Self::Binary(not_text.into_bytes().into()),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Binary(bytes) => bytes.len(),
        }
    }
}
