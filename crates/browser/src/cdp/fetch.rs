use super::{Done, commands, network::Request, page::FrameId, received};

commands! {
    "Fetch.enable" Enable { patterns: Vec<RequestPattern> } => Done;
    "Fetch.disable" Disable {} => Done;
    "Fetch.continueRequest" ContinueRequest { request_id: String } => Done;
    "Fetch.failRequest" FailRequest { request_id: String, error_reason: &'static str } => Done;
    "Fetch.fulfillRequest" FulfillRequest {
        request_id: String,
        response_code: u16,
        response_phrase: &'static str,
        response_headers: Vec<HeaderEntry>,
        body: String,
    } => Done;
    "Network.setCacheDisabled" SetCacheDisabled { cache_disabled: bool } => Done;
    "Network.setBypassServiceWorker" SetBypassServiceWorker { bypass: bool } => Done;
}

#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestPattern {
    url_pattern: String,
}

impl RequestPattern {
    pub fn containing(part: &str) -> Self {
        let escaped = part.replace('\\', "\\\\").replace('*', "\\*").replace('?', "\\?");
        Self { url_pattern: format!("*{escaped}*") }
    }
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct HeaderEntry {
    pub name: String,
    pub value: String,
}

received! {
    /// `network_id` is the request's id in the `Network` domain.
    RequestPaused {
        request_id: String,
        request: Request,
        frame_id: FrameId,
        resource_type: String,
        network_id: Option<String>,
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// Chrome's rules for a pattern: `*` is any text, `?` is one character or none, and a backslash escapes.
    fn matches(pattern: &[u8], url: &[u8]) -> bool {
        match pattern {
            [] => url.is_empty(),
            [b'*', rest @ ..] => (0..=url.len()).any(|taken| matches(rest, &url[taken..])),
            [b'?', rest @ ..] => (0..=url.len().min(1)).any(|taken| matches(rest, &url[taken..])),
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => url.first() == Some(byte) && matches(rest, &url[1..]),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_pattern_matches_the_urls_that_contain_its_text(part in r"[a*?\\]{1,3}", url in r"[ab*?\\]{0,12}") {
            let pattern = RequestPattern::containing(&part).url_pattern;
            prop_assert_eq!(matches(pattern.as_bytes(), url.as_bytes()), url.contains(&part));
        }
    }
}
