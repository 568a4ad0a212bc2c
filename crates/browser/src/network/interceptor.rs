//! What decides about a request that Chrome holds back before sending it.

use std::{any::Any, sync::Arc, time::Duration};

use url::Url;

use crate::cdp::network::Headers;

/// Answers, delays or fails some of a tab's requests. It must check the site rules itself, for each request.
#[async_trait::async_trait]
pub trait Interceptor: Any + Send + Sync {
    /// Chrome holds back only the requests whose URL contains one of these.
    fn url_parts(&self) -> Vec<String>;

    /// Whether it stands in for real servers. If so, the log marks what it changes, and the tab bypasses the cache and
    /// service workers, which would otherwise answer first.
    fn is_mock(&self) -> bool;

    async fn decide(&self, request: &PausedRequest) -> Decision;
}

#[derive(Debug)]
pub struct PausedRequest {
    pub method: String,
    pub url: Url,
    pub headers: Headers,
    /// Chrome's resource type: `Document`, `XHR`, `Script` and so on.
    pub kind: String,
    /// The site that the response is for: that of the document or worker that asked, of a frame's parent, or of the
    /// top document that is being loaded.
    pub requester: Option<Url>,
    pub is_in_top_frame: bool,
    /// Its frame shows a PDF, and so has no scripts but ours.
    pub is_from_pdf: bool,
}

impl PausedRequest {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// If this is a CORS preflight, the method of the request that it asks about.
    pub fn preflighted_method(&self) -> Option<&str> {
        self.header("access-control-request-method").filter(|_| self.method == "OPTIONS")
    }

    /// Chrome stores such a script, so an answer to this request would outlast its interceptor.
    pub fn is_for_service_worker(&self) -> bool {
        self.header("service-worker").is_some()
    }
}

/// The default leaves the request alone.
#[derive(Debug, Default)]
pub struct Decision {
    pub delay: Duration,
    pub handling: Handling,
    /// A line for the next reply to the interceptor's agent.
    pub notice: Option<String>,
    /// For an answer to a preflight: the request that follows must not reach the server, which has not agreed to it.
    /// That request is not delayed, so any delay belongs here.
    pub withholds_request: bool,
}

impl From<Handling> for Decision {
    fn from(handling: Handling) -> Self {
        Self { handling, ..Self::default() }
    }
}

#[derive(Debug, Clone, Default)]
pub enum Handling {
    #[default]
    Send,
    Fail,
    Answer(Answer),
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub status: http::StatusCode,
    pub headers: Vec<(String, String)>,
    pub body: Arc<[u8]>,
}

/// What a mock did to a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Interference {
    /// It was answered or failed, and never reached the server.
    Mocked,
    Delayed,
}
