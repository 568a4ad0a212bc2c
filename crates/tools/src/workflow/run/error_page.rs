//! A step that fails on a "Not found" page is rarely at fault itself, so its error names the page's status first.

use tabwright_browser::{Failure, Fault, navigation};
use tabwright_protocol::ErrorCode;
use tabwright_state::TabId;

use super::{cause_of, leaves_tab_readable, try_enter_tab};
use crate::{dispatch::ToolContext, response::FailureWithReceipt};

#[derive(Debug, thiserror::Error)]
#[error("The page loaded with status {status}, so check its URL and the inputs first. On that page: {cause}")]
struct OnErrorPage {
    status: u16,
    cause: Failure,
}

impl Fault for OnErrorPage {
    fn code(&self) -> ErrorCode {
        self.cause.code()
    }

    fn page_text(&self) -> Option<String> {
        self.cause.page_text()
    }
}

/// Puts the status before `failure` if the tab's page loaded with one of 400 or more. The code and the receipt stay.
/// It waits for the tab, so the caller must not be holding it.
pub async fn blame_error_page(context: &ToolContext, tab: TabId, failure: Failure) -> Failure {
    if !leaves_tab_readable(failure.code()) || failure.code() == ErrorCode::NeedsUser {
        return failure;
    }
    let Some((context, _permit)) = try_enter_tab(context, tab).await else { return failure };
    let Some(status @ 400..) = context.page().ok().and_then(navigation::current).and_then(|load| load.status) else {
        return failure;
    };
    let said = cause_of(&failure).to_string();
    if ["status", "got"].iter().any(|word| said.contains(&format!("{word} {status}"))) {
        return failure;
    }
    let receipt = failure.downcast_ref::<FailureWithReceipt>().map(|it| it.receipt.clone()).unwrap_or_default();
    FailureWithReceipt { cause: OnErrorPage { status, cause: failure }.into(), receipt }.into()
}
