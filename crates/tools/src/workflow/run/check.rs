//! Decides whether a step of a macro worked: the site must not have refused it, and must show what was recorded.

use std::{collections::HashSet, time::Duration};

use tabwright_browser::{Fault, Page, Result, dom::notices, text::shortened};
use tabwright_protocol::{ErrorCode, page::notices::Notice};
use tokio::time::Instant;

use crate::{
    secrets::CallSecrets,
    workflow::{
        format::{Expect, ExpectedRequest},
        outcome::{
            messages::{Entered, has_few_texts, is_marked, mention_of},
            observed::{Observed, SentRequest, Watch},
            urls::fits,
        },
    },
};

/// How long to wait, once the page has settled, for an outcome that is not there yet.
const OUTCOME_TIMEOUT: Duration = Duration::from_secs(3);
/// How long to wait for the answer to a request that changes something.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_QUOTED_CHARS: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum OutcomeError {
    #[error("The site refused it: {0}. Check the values; if this is harmless, add it to the step's expect.ignore.")]
    Refused(String),
    #[error("It did not end as recorded: {0}. Check whether it took effect; if so, edit the step's expect.")]
    Different(String),
    #[error("{0}")]
    NotSent(String),
    #[error("It ended on a page with status {0}. Check the values and the macro's URLs.")]
    ErrorPage(u16),
    #[error("{0} has not been answered, so it may yet take effect. Check before running it again.")]
    Unanswered(String),
}

impl Fault for OutcomeError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Unanswered(_) => ErrorCode::OutcomeUnknown,
            _ => ErrorCode::UnexpectedOutcome,
        }
    }
}

/// What is known of one run, for judging its steps.
pub struct Checker {
    entered: Entered,
    secrets: CallSecrets,
    /// The tab's state before the run's first step.
    start: Option<Watch>,
    /// Error messages that pages showed on arrival, such as a banner, and that no step can have caused.
    standing: HashSet<String>,
}

/// One step, as far as it is to be judged.
pub struct Check<'a> {
    pub watch: &'a Watch,
    pub expect: &'a Expect,
    /// Whether error messages count. While a form is being filled in, they may be about what is still to come.
    pub reads_messages: bool,
    pub awaits_answers: bool,
}

enum Verdict {
    Passed,
    Failed(OutcomeError),
    /// It has failed unless the page changes within this time.
    NotYet(OutcomeError, Duration),
}

impl Checker {
    pub fn new(entered: Entered, secrets: CallSecrets) -> Self {
        Self { entered, secrets, start: None, standing: HashSet::new() }
    }

    pub fn step_began(&mut self, watch: &Watch) {
        self.start.get_or_insert_with(|| watch.clone());
    }

    pub async fn note_standing_messages(&mut self, page: &Page) {
        let notices = notices::read(page, &[]).await;
        self.standing.extend(self.entered.refusals(&notices).into_iter().map(|notice| notice.text.clone()));
    }

    /// Waits until the step has passed or failed, and returns what was last observed.
    pub async fn check(&self, page: &Page, check: &Check<'_>) -> Result<Observed> {
        let began = Instant::now();
        loop {
            let mut observed = check.watch.observe(page);
            if check.reads_messages {
                observed.notices = check.watch.read_notices(page).await;
            }
            match self.judge(check, &observed) {
                Verdict::Passed => return Ok(observed),
                Verdict::NotYet(_, limit) if began.elapsed() < limit => {
                    // While a form's answer is awaited, Chrome holds every call to the page.
                    match observed.requests.iter().any(|request| request.is_pending) || page.dialog().is_some() {
                        true => tokio::time::sleep(Duration::from_millis(50)).await,
                        false => notices::wait_for_change(page).await?,
                    }
                }
                Verdict::Failed(error) | Verdict::NotYet(error, _) => return Err(error.into()),
            }
        }
    }

    /// For a step after which the page cannot be read, as when it has left for a site that is not granted.
    pub fn check_once(&self, check: &Check, observed: &Observed) -> Result<()> {
        match self.judge(check, observed) {
            Verdict::Passed => Ok(()),
            Verdict::Failed(error) | Verdict::NotYet(error, _) => Err(error.into()),
        }
    }

    fn judge(&self, check: &Check, observed: &Observed) -> Verdict {
        let expect = check.expect;
        let shown = self.find_message(expect, &observed.notices);
        // Once the page has said that it worked, an error message elsewhere on it is about something else.
        let is_confirmed = shown.is_some_and(|notice| is_marked(notice) && self.entered.tells_of_success(notice));
        let message = self.error_message(expect, observed).filter(|_| !is_confirmed);
        let refusals: Vec<_> = self.failures(check, observed).into_iter().chain(message).collect();
        if !refusals.is_empty() {
            return Verdict::Failed(OutcomeError::Refused(refusals.join("; ")));
        }
        let is_expected = |request: &&SentRequest| expect.requests.iter().any(|expected| is_like(expected, request));
        let mut awaited = observed.writes().filter(|request| check.awaits_answers || is_expected(request));
        if let Some(request) = awaited.find(|request| request.is_pending) {
            return Verdict::NotYet(OutcomeError::Unanswered(self.name_of(request)), ANSWER_TIMEOUT);
        }
        let different = |how: String| OutcomeError::Different(how + &self.what_it_says(&observed.notices));
        let sent: Vec<_> = observed.requests.iter().filter(is_expected).collect();
        let is_answered = |request: &SentRequest| {
            let mut like = expect.requests.iter().filter(|expected| is_like(expected, request));
            request.failure.is_none()
                && like.any(|it| it.status.zip(request.status).is_none_or(|(a, b)| a / 100 == b / 100))
        };
        // Of several attempts at one request, the last one counts.
        let last_attempt = |expected| sent.iter().rfind(|request| is_like(expected, request)).map(|it| (expected, *it));
        if let Some((expected, request)) = expect.requests.iter().filter_map(last_attempt).find(|it| !is_answered(it.1))
        {
            let got = request.failure.clone().or(request.status.map(|status| status.to_string())).unwrap_or_default();
            let wanted = expected.status.map(|status| format!(", not {status}")).unwrap_or_default();
            return Verdict::Failed(different(format!("{} got {got}{wanted}", self.name_of(request))));
        }
        let missing = match (expect.requests.first(), &expect.url, &expect.message) {
            (Some(ExpectedRequest { method, path, .. }), ..) if sent.is_empty() => {
                format!("no {method} {path} was sent")
            }
            (_, Some(url), _) if !observed.has_moved() => format!("the tab did not go on to {url}"),
            (_, Some(url), _) if !fits(url, &observed.url) => {
                format!("the tab is at {}, not at {url}", self.secrets.shortened(&observed.url, MAX_QUOTED_CHARS))
            }
            (.., Some(words)) if shown.is_none() && !words.trim().is_empty() => {
                format!("the page does not say {}", self.secrets.quoted(words, MAX_QUOTED_CHARS))
            }
            _ => return Verdict::Passed,
        };
        Verdict::NotYet(different(missing), OUTCOME_TIMEOUT)
    }

    /// The message with the expected words. A site may word success in several ways, such as "created" and "updated",
    /// so any new message that tells of success will do.
    fn find_message<'a>(&self, expect: &Expect, notices: &'a [Notice]) -> Option<&'a Notice> {
        let mention = mention_of(expect.message.as_ref()?);
        let has_words = |notice: &&Notice| mention.as_ref().is_none_or(|mention| mention.is_match(&notice.text));
        let is_success = |notice: &&Notice| notice.is_new && is_marked(notice) && self.entered.tells_of_success(notice);
        let is_refusal = |notice: &&Notice| self.entered.tells_of_refusal(notice) && !ignores(expect, &notice.text);
        notices.iter().filter(|notice| !is_refusal(notice)).find(has_words).or_else(|| notices.iter().find(is_success))
    }

    /// The refused requests and the uncaught errors.
    fn failures(&self, Check { watch, expect, .. }: &Check, observed: &Observed) -> Vec<String> {
        let is_ignored = |request: &&SentRequest| {
            let mut entries = expect.ignore.iter().filter_map(|entry| entry.split_once(' '));
            entries.any(|(method, path)| method == request.method && fits(path, &request.url))
        };
        let requests = observed.refused().into_iter().filter(|request| !is_ignored(request));
        let requests = requests.map(|it| format!("{} got {}", self.name_of(it), it.failure.as_deref().unwrap_or("")));
        let is_background = |error: &str| self.start.as_ref().is_some_and(|start| watch.saw_error_since(start, error));
        let errors = observed.errors.iter().filter(|error| !is_background(error) && !ignores(expect, error));
        let errors = errors.map(|error| format!("the page threw {}", self.secrets.quoted(error, MAX_QUOTED_CHARS)));
        requests.take(1).chain(errors.take(1)).collect()
    }

    fn error_message(&self, expect: &Expect, observed: &Observed) -> Option<String> {
        let mut refusals = self.entered.refusals(&observed.notices);
        refusals.retain(|it| !self.standing.contains(&it.text) && !ignores(expect, &it.text));
        // On the page that success leads to, unmarked text is the site's content, whatever it says.
        let has_arrived = observed.has_moved() && expect.url.as_ref().is_some_and(|url| fits(url, &observed.url));
        refusals.retain(|it| is_marked(it) || !has_arrived || (observed.shows_answer() && expect.message.is_none()));
        (!refusals.is_empty()).then(|| self.quote(refusals))
    }

    fn what_it_says(&self, notices: &[Notice]) -> String {
        let is_message = |notice: &&Notice| notice.is_new && (is_marked(notice) || has_few_texts(notices));
        let messages: Vec<_> = notices.iter().filter(is_message).collect();
        if messages.is_empty() { String::new() } else { format!("; {}", self.quote(messages)) }
    }

    fn quote(&self, notices: Vec<&Notice>) -> String {
        let texts: Vec<_> = notices.iter().take(3).map(|it| self.secrets.quoted(&it.text, MAX_QUOTED_CHARS)).collect();
        format!("the page says {}", texts.join(", "))
    }

    fn name_of(&self, request: &SentRequest) -> String {
        let path = url::Url::parse(&request.url).map_or_else(|_| request.url.clone(), |url| url.path().to_owned());
        format!("{} {}", shortened(&request.method, 20), self.secrets.shortened(&path, MAX_QUOTED_CHARS))
    }
}

fn is_like(expected: &ExpectedRequest, request: &SentRequest) -> bool {
    expected.method.eq_ignore_ascii_case(&request.method) && fits(&expected.path, &request.url)
}

fn ignores(expect: &Expect, text: &str) -> bool {
    expect.ignore.iter().filter_map(|entry| mention_of(entry)).any(|mention| mention.is_match(text))
}
