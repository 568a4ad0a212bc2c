//! Turns what was observed after a step into what a replay should expect, leaving out whatever may differ then.

use tabwright_policy::{MARK, Masker};
use tabwright_protocol::page::notices::{Notice, NoticeKind};

use crate::workflow::{
    format::{Expect, ExpectedRequest},
    outcome::{
        messages::{Entered, has_few_texts},
        observed::{Observed, SentRequest},
        urls::{path_pattern, url_pattern},
    },
};

const MAX_REQUESTS: usize = 3;
const MAX_IGNORED: usize = 10;

pub struct Outcomes<'a> {
    pub entered: Entered,
    pub masker: &'a Masker,
    /// The macro has inputs, so what a page shows may differ from one run to the next.
    pub varies: bool,
}

/// A step's place in its macro.
#[derive(Clone, Copy)]
pub struct Place {
    /// No later step acts on the page.
    pub is_last: bool,
    pub in_loop: bool,
    /// It only enters a value. What that sends depends on the value, and on what the field held before.
    pub only_fills: bool,
}

impl Outcomes<'_> {
    /// Returns `None` if there is nothing to check. A step that writes nothing is checked only if it is the last,
    /// since otherwise the next step would not find its target.
    pub fn expect(&self, observed: &Observed, place: Place) -> Option<Expect> {
        let mut expect = Expect { ignore: self.ignored(observed, place), ..Expect::default() };
        if !place.only_fills && (observed.wrote() || place.is_last) {
            expect.requests = self.requests(observed);
            // What follows a request that had no answer yet was not seen.
            if !observed.writes().any(|request| request.is_pending) {
                expect.url = self.url(observed).filter(|_| !place.in_loop);
                expect.message = self.message(observed, !expect.requests.is_empty() || expect.url.is_some());
            }
        }
        (expect != Expect::default()).then_some(expect)
    }

    /// Says so if the step, which is the last, seems not to have worked while it was recorded.
    pub fn doubt(&self, observed: &Observed) -> Option<String> {
        let quote = |text: &str| tabwright_browser::text::quoted(&self.masker.mask(text).text, 120);
        let is_confirmed = observed.notices.iter().any(|it| it.kind == NoticeKind::Success);
        let request = observed
            .refused()
            .first()
            .map(|it| format!("{} {}", self.name_of(it), it.failure.as_deref().unwrap_or("")));
        let message = self.entered.refusals(&observed.notices).into_iter().find(|it| it.is_new && !is_confirmed);
        let sign = request.or_else(|| Some(quote(observed.errors.first().or(message.map(|it| &it.text))?)))?;
        Some(format!("warning: the last step ended in {sign}; record a run that works, unless that is harmless"))
    }

    fn name_of(&self, request: &SentRequest) -> String {
        format!("{} {}", request.method, self.without_secrets(path_pattern(&request.url, &self.entered.values)))
    }

    fn without_secrets(&self, pattern: String) -> String {
        self.masker.mask(&pattern).text.replace(MARK, "*")
    }

    fn requests(&self, observed: &Observed) -> Vec<ExpectedRequest> {
        // A form's own submission says more than the calls that scripts make along with it.
        let submits_form = observed.writes().any(|request| request.is_document);
        let mut expected = Vec::new();
        for request in observed.writes().filter(|it| it.failure.is_none() && it.is_document == submits_form) {
            let path = self.without_secrets(path_pattern(&request.url, &self.entered.values));
            let request = ExpectedRequest { method: request.method.clone(), path, status: request.status };
            if !expected.contains(&request) && expected.len() < MAX_REQUESTS {
                expected.push(request);
            }
        }
        expected
    }

    fn url(&self, observed: &Observed) -> Option<String> {
        let pattern = url_pattern(&observed.url, &self.entered.values)?;
        let without_fragment = |url: &str| url.split('#').next().map(str::to_owned);
        if !observed.has_moved()
            || (!pattern.contains('#') && without_fragment(&observed.url) == without_fragment(&observed.url_before))
        {
            return None;
        }
        // A link that an input led to may be named after anything, as a product's page is after the product.
        let pattern = match pattern.split(['?', '#']).next()?.trim_end_matches('/').rsplit_once('/') {
            Some((folder, name))
                if self.varies
                    && !observed.wrote()
                    && !folder.is_empty()
                    && !name.contains('*')
                    && !pattern.contains('#') =>
            {
                format!("{folder}/*")
            }
            _ => pattern,
        };
        Some(self.without_secrets(pattern))
    }

    /// The constant words of the text that best shows success. `has_other_signs` means that a weak one is not needed.
    fn message(&self, observed: &Observed, has_other_signs: bool) -> Option<String> {
        use NoticeKind::{Heading, Item, Plain, Status, Success};
        let Observed { notices, is_new_document, .. } = observed;
        let is_answer = observed.shows_answer();
        // The page that a step goes on to, and whatever a mere search shows, are the site's data and not a message.
        let is_reaction = (observed.wrote() || !self.varies) && (is_answer || !observed.has_moved());
        let rank = |notice: &Notice| match (notice.kind, self.entered.tells_of_success(notice)) {
            _ if !notice.is_new || self.entered.tells_of_refusal(notice) => None,
            (Success | Status, true) if observed.wrote() || !is_new_document => Some(0),
            (Plain | Heading, true) if is_reaction || (!observed.has_moved() && has_few_texts(notices)) => Some(1),
            (Status, _) if is_reaction || (observed.wrote() && !is_new_document) => Some(2),
            (Plain | Heading, _) if is_reaction && has_few_texts(notices) => Some(3),
            (Heading, _) if is_answer || (!self.varies && !observed.wrote()) => Some(4),
            _ => None,
        };
        let words = |notice: &Notice| self.entered.constant_words(&self.masker.mask(&notice.text).text);
        let best =
            notices.iter().filter_map(|notice| Some((rank(notice)?, words(notice)?))).min_by_key(|(rank, _)| *rank);
        // An app that keeps its data in the browser may show nothing but the new entry.
        let entry = || {
            let is_shown = |value: &&String| {
                notices.iter().any(|it| it.is_new && matches!(it.kind, Item | Plain) && it.text.contains(*value))
            };
            self.entered
                .values
                .iter()
                .filter(|value| value.len() >= 3 && self.masker.mask(value).count == 0)
                .find(is_shown)
                .cloned()
        };
        best.map(|(_, words)| words).or_else(|| entry().filter(|_| !has_other_signs))
    }

    /// What went wrong while the step was recorded, although the task went on. If the last step's only request was
    /// refused, the recording itself failed, and that must not pass for success.
    fn ignored(&self, observed: &Observed, place: Place) -> Vec<String> {
        let has_failed =
            place.is_last && observed.wrote() && observed.writes().all(|request| request.failure.is_some());
        if has_failed {
            return Vec::new();
        }
        let words = |text: &String| {
            let text = self.masker.mask(text).text;
            self.entered.constant_words(&text).or_else(|| (!text.contains(MARK)).then(|| text.to_string()))
        };
        // Likewise, an error message that answers the last step is a refusal, unless the site went on to another page.
        let is_harmless = !place.is_last || (observed.has_moved() && !observed.shows_answer());
        let refusals = self.entered.refusals(&observed.notices).into_iter();
        let messages = refusals.filter(|notice| is_harmless || !notice.is_new).map(|notice| &notice.text);
        let requests = observed.refused().into_iter().map(|request| self.name_of(request));
        let all: indexmap::IndexSet<_> =
            requests.chain(observed.errors.iter().chain(messages).filter_map(words)).collect();
        all.into_iter().take(MAX_IGNORED).collect()
    }
}
