//! Reading the values of a page's credential fields, so that the reply can mask them wherever else they appear.

use std::time::Duration;

use futures_util::future::join_all;
use tabwright_browser::{Document, Fault, Page, Result};
use tabwright_protocol::{ErrorCode, page::secrets::ListCredentials};
use tabwright_state::TabId;
use tokio::time::timeout;

use super::{CallSecrets, Source};

/// How long a busy page may delay a reply that needs nothing else from it.
const SCAN_TIMEOUT: Duration = Duration::from_millis(500);
const SCAN_FOR_LOGS_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
#[error(
    "The page does not answer, so what its password and card fields hold could not be masked in its logs. \
     Try again, or navigate elsewhere with force; the logs outlive the page."
)]
struct ScanTimedOut;

impl Fault for ScanTimedOut {
    fn code(&self) -> ErrorCode {
        ErrorCode::PageUnresponsive
    }
}

#[derive(Clone, Copy)]
pub struct CredentialScan<'a> {
    pub(super) secrets: &'a CallSecrets,
    pub(super) page: &'a Page,
    pub(super) tab: TabId,
}

impl CredentialScan<'_> {
    /// Gives up after a moment if the page is busy.
    pub async fn run(self) {
        drop(timeout(SCAN_TIMEOUT, self.scan_page()).await);
    }

    /// Fails if the page stays busy. Its logs could then hold a credential that we would not recognise.
    pub async fn run_for_logs(self) -> Result<()> {
        let scanned = timeout(SCAN_FOR_LOGS_TIMEOUT, self.scan_page()).await;
        self.learn_reported_passwords();
        Ok(scanned.map_err(|_| ScanTimedOut)?)
    }

    /// Scans while `work` runs, which saves a round trip. The page answers calls in order, so it reads the fields
    /// before `work` can change them.
    pub async fn run_during<T>(self, work: impl Future<Output = T>) -> T {
        let (mut scan, mut work) = (std::pin::pin!(self.scan_page()), std::pin::pin!(work));
        tokio::select! {
            biased;
            () = &mut scan => work.await,
            result = &mut work => {
                drop(timeout(SCAN_TIMEOUT, scan).await);
                result
            }
        }
    }

    /// Learns the passwords that the tab's pages reported as they were entered. This needs no round trip.
    pub fn learn_reported_passwords(self) {
        for (site, value) in self.page.tab().entered_passwords() {
            if !self.page.gate().reveals_secrets(&site) {
                self.secrets.learn(self.tab, site.as_str(), Source::Page, &value);
            }
        }
    }

    /// Frames that no call has read yet are skipped, since nothing of them can be in the reply.
    async fn scan_page(self) {
        self.learn_reported_passwords();
        let has_been_read = |document: &&Document| document.parent.is_none() || self.page.has_script(document);
        let documents = self.page.documents();
        join_all(documents.iter().filter(has_been_read).map(|document| self.scan_document(document, false))).await;
    }

    /// With `thorough`, it also searches the shadow roots that no outline has visited.
    pub async fn scan_document(self, document: &Document, thorough: bool) {
        if document.site.has_host() && self.page.allows(document) {
            let found = self.page.call(document, &ListCredentials { thorough }).await.unwrap_or_default();
            if found.holds_card {
                self.secrets.gate.record_card();
            }
            for value in found.values.into_iter().filter(|_| !self.page.reveals_secrets(document)) {
                self.secrets.learn(self.tab, document.site.as_str(), Source::Page, &value);
            }
        }
    }
}
