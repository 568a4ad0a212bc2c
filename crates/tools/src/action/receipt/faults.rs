//! The lines of a receipt about what went wrong in the page: console errors, and the answers to failed requests.

use std::{sync::LazyLock, time::Duration};

use futures_util::future::join_all;
use regex::Regex;
use tabwright_browser::{
    Page,
    network::{Body, Request},
    source_maps::{Place, SourceMaps},
    text::quoted,
};

use crate::{response::Reply, secrets::CallSecrets};

const MAX_ERRORS: usize = 3;
const MAX_ERROR_CHARS: usize = 160;
const MAX_BODIES: usize = 2;
const MAX_BODY_CHARS: usize = 200;
/// Only this much of a body is masked and searched for its text.
const MAX_READ_CHARS: usize = 20_000;
/// How long a receipt waits for source maps or bodies. The tools that read the logs wait longer.
const READ_TIMEOUT: Duration = Duration::from_secs(1);

/// Takes the console errors that no reply has reported yet.
pub async fn console_errors(page: &Page, secrets: &CallSecrets) -> Reply {
    let errors = page.take_console_errors();
    let maps = &SourceMaps::new(page, READ_TIMEOUT);
    let first_errors = join_all(errors.iter().take(MAX_ERRORS).map(|error| async move {
        let place = Box::pin(maps.locate_entry(error)).await.origin.map(|place| place_words(secrets, &place));
        let first_line = error.text.lines().next().unwrap_or_default();
        format!("console error: {}{}", secrets.quoted(first_line, MAX_ERROR_CHARS), place.unwrap_or_default())
    }));
    let more = (errors.len() > MAX_ERRORS).then(|| format!("{} more console errors", errors.len() - MAX_ERRORS));
    first_errors.await.into_iter().chain(more).fold(Reply::default(), Reply::note)
}

/// The page names its own files, so a name that could pass for our words is quoted.
fn place_words(secrets: &CallSecrets, place: &Place) -> String {
    let file = secrets.mask(&place.file);
    let is_plain = file.len() <= 100
        && !file.contains("ref_")
        && file.chars().all(|c| c.is_ascii_alphanumeric() || "/.:@_-+".contains(c));
    format!(" at {}", Place { file: if is_plain { file } else { quoted(&file, 100) }, ..place.clone() })
}

/// The start of what the server answered to the first API calls that failed.
pub async fn failed_answers(page: &Page, secrets: &CallSecrets, requests: &[Request]) -> Reply {
    let failed = requests.iter().filter(|it| it.is_api_call() && it.status().is_some_and(|status| status >= 400));
    let lines = join_all(failed.take(MAX_BODIES).map(|request| async move {
        let body = tokio::time::timeout(READ_TIMEOUT, Box::pin(page.response_body_so_far(request))).await.ok()??;
        let Body::Text(text) = body else { return None };
        let text = readable(&secrets.mask(&tabwright_browser::text::shortened(&text, MAX_READ_CHARS)));
        (!text.is_empty()).then(|| format!("{} answered: {}", request.id(), quoted(&text, MAX_BODY_CHARS)))
    }));
    lines.await.into_iter().flatten().fold(Reply::default(), Reply::note)
}

/// An error page starts with markup that says nothing, so only its text is kept.
fn readable(body: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)<style.*?(</style>|$)|<script.*?(</script>|$)|<[^>]*>|&nbsp;").expect("the pattern is valid")
    });
    let text = if body.trim_start().starts_with('<') { MARKUP.replace_all(body, " ") } else { body.into() };
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
