//! Reports which page a tab shows, and how its load went.

use tabwright_protocol::page::settle::DescribeDocument;

use super::{error::NavigationError, redirect_loop::is_blank};
use crate::{
    error::{Failure, Result, load_error_advice},
    page::Page,
    tab::Document,
    text::origin_of,
};

/// The page that a tab shows, compared with the one in the last reply.
#[derive(Debug, Clone)]
pub struct NavigationResult {
    pub document: Document,
    /// False for a change of URL within the same document.
    pub is_new_document: bool,
    pub status: Option<u16>,
    /// Chrome's reason, if the tab shows an error page.
    pub failure: Option<String>,
}

impl NavigationResult {
    /// Why the page did not load, and what to do about it.
    pub fn error_message(&self) -> Option<String> {
        self.failure.as_ref().map(|reason| format!("{reason}. {}", load_error_advice(reason)))
    }
}

pub(super) fn check_loaded(page: &Page) -> Result<()> {
    match current(page) {
        Some(NavigationResult { document, failure: Some(reason), .. }) => {
            Err(NavigationError::Failed { origin: origin_of(document.site.as_str()), reason }.into())
        }
        _ => Ok(()),
    }
}

/// A load that was interrupted can leave a new tab on its blank page, with no error from Chrome.
pub(super) fn check_not_blank(page: &Page) -> Result<()> {
    if is_blank(&page.tab().state()) { Err(NavigationError::Blank.into()) } else { Ok(()) }
}

/// Keeps the receipt from repeating what the failure says. After a redirect, the error page may be another site's.
pub(super) fn mark_reported(page: &Page, failure: &Failure) {
    if let Some(NavigationError::Failed { origin, .. } | NavigationError::SignInPrompt(origin)) = failure.downcast_ref()
        && current(page).is_some_and(|now| now.failure.is_some() && origin_of(now.document.site.as_str()) == *origin)
    {
        take_change(page);
    }
}

/// Where the tab is now.
pub fn current(page: &Page) -> Option<NavigationResult> {
    let state = page.tab().state();
    let (top, document) = (state.frames.top()?, state.frames.top_document()?);
    let request =
        state.network.iter().rev().find(|request| request.is_document() && request.loader_id == top.loader_id);
    Some(NavigationResult {
        is_new_document: state.last_reported.as_ref().is_none_or(|(id, _)| *id != document.id),
        status: request.and_then(|request| request.status()),
        failure: state.load_failure(),
        document,
    })
}

/// Where the tab is, if that has changed since this was last asked.
pub fn take_change(page: &Page) -> Option<NavigationResult> {
    let result = current(page)?;
    let now = (result.document.id, result.document.url.clone());
    let before = page.tab().state().last_reported.replace(now.clone())?;
    (before != now).then_some(result)
}

pub async fn title(page: &Page) -> Result<String> {
    Ok(page.call(&page.top()?, &DescribeDocument {}).await?.title)
}
