//! Searching the outline by plain words.

use tabwright_protocol::page::outline::{FindElements, FindResult};

use super::{Frame, line::fill};
use crate::{Element, Page, Result, refs::defused, text::origin_of};

#[derive(Debug, Default)]
pub struct Found {
    /// The best first, one line each.
    pub lines: Vec<String>,
    pub total: usize,
    /// The sites of visible frames that the gate keeps closed.
    pub closed: Vec<String>,
}

impl Page {
    pub async fn find(&self, query: &str, scope: Option<&Element>, limit: usize) -> Result<Found> {
        self.retry_if_detached(|| self.find_once(query, scope, limit)).await
    }

    async fn find_once(&self, query: &str, scope: Option<&Element>, limit: usize) -> Result<Found> {
        let (start, scope) = self.starting_point(scope).await?;
        let first = start.id;
        let frames = self
            .through_frames(&start, &|document| {
                let scope = scope.filter(|_| document.id == first);
                Box::pin(async move {
                    let call = |settings| FindElements { settings, query: query.to_owned(), scope, limit };
                    let findings = self.read(&document, call).await?;
                    Ok(((findings.found, findings.total), findings.frames))
                })
            })
            .await?;

        let (mut found, mut findings) = (Found::default(), Vec::new());
        for frame in frames.flattened() {
            match frame {
                Frame::Read { document, value: (some, total), .. } => {
                    findings.extend(some.into_iter().map(|finding| (document.clone(), finding)));
                    found.total += total;
                }
                Frame::Closed(document) => found.closed.push(origin_of(document.site.as_str())),
                Frame::Unread => {}
            }
        }
        findings.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
        for (document, FindResult { text, mark, context, href, locator, .. }) in findings.into_iter().take(limit) {
            let mut line = String::new();
            fill(&mut line, &text, &[mark], |mark| self.mint(&document, mark));
            let locator = match locator {
                Some(locator) if self.is_unique_across_frames(&locator).await => Some(format!("· {locator}")),
                _ => None,
            };
            let frame = document.parent.is_some().then(|| "(in a frame)".to_owned());
            let parts = [href.map(|href| format!("→ {href}")), Some(context), frame, locator];
            for part in parts.into_iter().flatten().filter(|part| !part.is_empty()) {
                line.extend([" ", &defused(&part)]);
            }
            found.lines.push(line);
        }
        Ok(found)
    }
}
