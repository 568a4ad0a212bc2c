//! Searches the outline for elements that match a plain-text query.

use serde::Serialize;
use tabwright_protocol::page::outline::{FindElements, FindResult, FindResults, LineElement};

use super::{line::fill_refs, probe};
use crate::{
    dom::{self, Element, escape_refs},
    error::Result,
    page::Page,
};

#[derive(Debug, Default, Serialize)]
pub struct Match {
    /// The match as a reply shows it.
    #[serde(skip)]
    pub line: String,
    pub r#ref: Option<String>,
    pub role: String,
    pub name: String,
    /// The words of the passage that matched, or of the row that a control is in.
    pub text: String,
    pub href: Option<String>,
}

#[derive(Debug, Default)]
pub struct SearchResults {
    /// The best first.
    pub matches: Vec<Match>,
    pub total: usize,
    /// The words of the query that even the best match lacks.
    pub missing: Vec<String>,
    /// A document is larger or deeper than is read at once, and the rest was not searched.
    pub is_cut: bool,
    /// A list draws only the rows near its view, and the others were not searched.
    pub is_partly_drawn: bool,
    /// The origins of visible frames that were not searched because they are not granted.
    pub denied_origins: Vec<String>,
}

pub async fn find(page: &Page, query: &str, scope: Option<&Element>, limit: usize) -> Result<SearchResults> {
    page.retry_if_detached(|| find_once(page, query, scope, limit)).await
}

async fn find_once(page: &Page, query: &str, scope: Option<&Element>, limit: usize) -> Result<SearchResults> {
    let (start, scope) = super::resolve_scope(page, scope).await?;
    let start_id = start.id;
    let frames = dom::visit_frames(page, &start, &|document| {
        let scope = scope.filter(|_| document.id == start_id);
        Box::pin(async move {
            let call = |settings| FindElements { settings, query: query.to_owned(), scope, limit };
            let mut reply = probe::call(page, &document, call).await?;
            let frames = std::mem::take(&mut reply.frames);
            Ok((reply, frames))
        })
    })
    .await?;

    let (by_document, denied_origins) = frames.into_values();
    let (mut results, mut matches) = (SearchResults { denied_origins, ..Default::default() }, Vec::new());
    for (document, FindResults { found, total, is_cut, is_partly_drawn, .. }) in by_document {
        matches.extend(found.into_iter().map(|result| (document.clone(), result)));
        results.total += total;
        results.is_cut |= is_cut;
        results.is_partly_drawn |= is_partly_drawn;
    }
    matches.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
    results.missing = matches.first().map(|(_, best)| best.missing.clone()).unwrap_or_default();
    for (document, FindResult { text, mark, context, href, locator, words, url, .. }) in matches.into_iter().take(limit)
    {
        let mut line = String::new();
        let reference = dom::assign_ref(page, &document, &mark);
        fill_refs(&mut line, &text, std::slice::from_ref(&mark), |_| reference);
        let locator = match locator {
            Some(locator) if dom::is_unique_across_frames(page, &locator).await => Some(format!("· {locator}")),
            _ => None,
        };
        let frame = document.parent.is_some().then(|| "(in a frame)".to_owned());
        let parts = [href.map(|href| format!("→ {href}")), Some(context), frame, locator];
        for part in parts.into_iter().flatten().filter(|part| !part.is_empty()) {
            line.extend([" ", &escape_refs(&part)]);
        }
        let LineElement(_, role, name) = mark;
        results.matches.push(Match { line, r#ref: Some(reference.to_string()), role, name, text: words, href: url });
    }
    Ok(results)
}
