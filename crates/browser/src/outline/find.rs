//! Searching the outline by plain words.

use tabwright_protocol::page::outline::{FindElements, FindResult};

use super::{line::fill_refs, probe};
use crate::{
    dom::{self, Element, FrameResult, escape_refs},
    error::Result,
    page::Page,
    text::origin_of,
};

#[derive(Debug, Default)]
pub struct SearchResults {
    /// The best first, one line each.
    pub lines: Vec<String>,
    pub total: usize,
    /// The sites of visible frames that the gate keeps closed.
    pub denied_origins: Vec<String>,
}

pub async fn find(page: &Page, query: &str, scope: Option<&Element>, limit: usize) -> Result<SearchResults> {
    page.retry_if_detached(|| find_once(page, query, scope, limit)).await
}

async fn find_once(page: &Page, query: &str, scope: Option<&Element>, limit: usize) -> Result<SearchResults> {
    let (start, scope) = super::resolve_scope(page, scope).await?;
    let first = start.id;
    let frames = dom::visit_frames(page, &start, &|document| {
        let scope = scope.filter(|_| document.id == first);
        Box::pin(async move {
            let call = |settings| FindElements { settings, query: query.to_owned(), scope, limit };
            let findings = probe::call(page, &document, call).await?;
            Ok(((findings.found, findings.total), findings.frames))
        })
    })
    .await?;

    let (mut found, mut findings) = (SearchResults::default(), Vec::new());
    for frame in frames.into_flat() {
        match frame {
            FrameResult::Read { document, value: (some, total), .. } => {
                findings.extend(some.into_iter().map(|finding| (document.clone(), finding)));
                found.total += total;
            }
            FrameResult::Denied(document) => found.denied_origins.push(origin_of(document.site.as_str())),
            FrameResult::Unavailable => {}
        }
    }
    findings.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
    for (document, FindResult { text, mark, context, href, locator, .. }) in findings.into_iter().take(limit) {
        let mut line = String::new();
        fill_refs(&mut line, &text, &[mark], |mark| dom::assign_ref(page, &document, mark));
        let locator = match locator {
            Some(locator) if dom::is_unique_across_frames(page, &locator).await => Some(format!("· {locator}")),
            _ => None,
        };
        let frame = document.parent.is_some().then(|| "(in a frame)".to_owned());
        let parts = [href.map(|href| format!("→ {href}")), Some(context), frame, locator];
        for part in parts.into_iter().flatten().filter(|part| !part.is_empty()) {
            line.extend([" ", &escape_refs(&part)]);
        }
        found.lines.push(line);
    }
    Ok(found)
}
