//! Request and response bodies. Chrome forgets them at a navigation, so those of API calls are kept here.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{NetworkLog, Request};
use crate::{
    Page, Tab,
    cdp::network::{GetRequestPostData, GetResponseBody, ResponseBody},
    tab::PATIENCE,
};

#[derive(Debug, Clone)]
pub enum Body {
    Text(Arc<str>),
    Binary(Arc<[u8]>),
}

impl Body {
    /// Chrome sends as base64 whatever it does not take for text, including text of a type it does not know.
    fn from_devtools(body: String, base64: bool) -> Self {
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

impl Request {
    /// Chrome gives an empty body for one that it did not see, as when the page read it into a `Blob`.
    fn body_from(&self, got: ResponseBody) -> Option<Body> {
        let is_real = !got.body.is_empty() || self.response_header("content-length") == Some("0");
        is_real.then(|| Body::from_devtools(got.body, got.base64_encoded))
    }
}

impl Tab {
    pub(crate) fn keep_body(self: &Arc<Self>, request_id: &str) {
        let fits = |bytes: usize| bytes <= NetworkLog::byte_limit() / 4;
        let session = match self.live().network.get(request_id) {
            Some(request)
                if request.is_api_call() && !request.is_unrecorded && fits(request.transferred_bytes as usize) =>
            {
                request.session.clone()
            }
            _ => return,
        };
        let request_id = request_id.to_owned();
        self.send_then(&session, &GetResponseBody { request_id: request_id.clone() }, move |live, got| {
            if fits(got.body.len()) {
                live.network.change(&request_id, |request| request.received_body = request.body_from(got));
            }
        });
    }
}

impl Page {
    /// `None` if there was none, or Chrome no longer has it.
    pub async fn received_body(&self, request: &Request) -> Option<Body> {
        if request.received_body.is_some() || request.is_pending() {
            return request.received_body.clone();
        }
        let ask = GetResponseBody { request_id: request.devtools_id.clone() };
        let got = self.tab().send(&request.session, &ask, PATIENCE).await.ok()?;
        request.body_from(got)
    }

    pub async fn sent_body(&self, request: &Request) -> Option<Body> {
        if request.sent_body.is_some() || !request.has_sent_body {
            return request.sent_body.clone();
        }
        let ask = GetRequestPostData { request_id: request.devtools_id.clone() };
        let got = self.tab().send(&request.session, &ask, PATIENCE).await.ok()?;
        Some(Body::from_devtools(got.post_data, got.base64_encoded))
    }
}
