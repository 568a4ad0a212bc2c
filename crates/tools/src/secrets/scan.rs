//! Learning what a page's credential fields hold.

use std::time::Duration;

use futures_util::future::join_all;
use tabwright_browser::{Document, Fault, Result};
use tabwright_protocol::{ErrorCode, page::secrets::ListCredentials};

use super::known::Source;
use crate::dispatch::context::Call;

/// How long a page may hold up a reply that needs nothing else from it.
const PATIENCE: Duration = Duration::from_millis(500);

const LOGS_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
#[error(
    "The page does not answer, so what its password and card fields hold could not be masked in its logs. \
     Try again, or navigate elsewhere with force; the logs outlive the page."
)]
struct Unsurveyed;

impl Fault for Unsurveyed {
    fn code(&self) -> ErrorCode {
        ErrorCode::PageUnresponsive
    }
}

impl Call {
    /// Notes what the page's credential fields hold, so that the reply masks it wherever it stands.
    pub(crate) async fn learn_credentials(&self) {
        drop(tokio::time::timeout(PATIENCE, self.survey_credentials()).await);
    }

    /// For a call that needs no answer from the page. Logs may hold what only a busy page can say is a credential.
    pub(crate) async fn learn_credentials_for_logs(&self, shows_logs: bool) -> Result<()> {
        let surveyed =
            tokio::time::timeout(if shows_logs { LOGS_TIMEOUT } else { PATIENCE }, self.survey_credentials()).await;
        self.learn_entered_passwords();
        if surveyed.is_err() && shows_logs { Err(Unsurveyed.into()) } else { Ok(()) }
    }

    /// Notes the passwords that the tab's pages have told of by themselves.
    pub(crate) fn learn_entered_passwords(&self) {
        let (Ok(page), Ok(tab)) = (self.page(), self.tab()) else { return };
        for (site, value) in page.tab().entered_passwords() {
            if !page.gate().reveals_secrets(&site) {
                self.dispatcher.credentials.learn(&self.agent, tab.id, site.as_str(), Source::Page, &value);
            }
        }
    }

    /// Like `learn_credentials`, at no cost in time: the page answers in order, so this is done before `work` acts.
    pub(crate) async fn learning_credentials<T>(&self, work: impl Future<Output = T>) -> T {
        let (mut survey, mut work) = (std::pin::pin!(self.survey_credentials()), std::pin::pin!(work));
        tokio::select! {
            biased;
            () = &mut survey => work.await,
            done = &mut work => {
                drop(tokio::time::timeout(PATIENCE, survey).await);
                done
            }
        }
    }

    async fn survey_credentials(&self) {
        let Ok(page) = self.page() else { return };
        self.learn_entered_passwords();
        let is_seen = |document: &&Document| document.parent.is_none() || page.has_script(document);
        join_all(page.documents().iter().filter(is_seen).map(|document| self.survey_document(document, false))).await;
    }

    pub(crate) async fn survey_document(&self, document: &Document, thorough: bool) {
        let (Ok(page), Ok(tab)) = (self.page(), self.tab()) else { return };
        if document.site.has_host() && page.admits(document) {
            let found = page.call(document, &ListCredentials { thorough }).await.unwrap_or_default();
            if found.holds_card {
                self.gate.note_card();
            }
            for value in found.values.into_iter().filter(|_| !page.reveals_secrets(document)) {
                self.dispatcher.credentials.learn(&self.agent, tab.id, document.site.as_str(), Source::Page, &value);
            }
        }
    }
}
