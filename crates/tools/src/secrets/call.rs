//! The known credentials as they apply to one call.

use std::sync::Arc;

use tabwright_browser::{Page, text};
use tabwright_policy::Masker;
use tabwright_state::{Agent, TabId};

use super::{CredentialScan, KnownCredentials, Source};
use crate::access::{AuditInfo, SiteGate};

/// The renderer masks every reply. A tool must use this to mask text itself before it filters, cuts or encodes it,
/// since the renderer could not recognise a secret afterwards.
#[derive(Clone)]
pub struct CallSecrets {
    known: Arc<KnownCredentials>,
    agent: Arc<Agent>,
    pub(super) gate: Arc<SiteGate>,
}

impl CallSecrets {
    pub fn new(known: &Arc<KnownCredentials>, agent: &Arc<Agent>, gate: &Arc<SiteGate>) -> Self {
        Self { known: known.clone(), agent: agent.clone(), gate: gate.clone() }
    }

    /// `None` if the person has turned masking off for every site that the call has touched.
    pub fn masker(&self) -> Option<Masker> {
        self.known.masker_for_reply(&self.agent.identity.id, &self.gate.audit_info())
    }

    /// Masks even where the person has turned masking off. Use it for text that is stored or passed on.
    pub fn strict_masker(&self) -> Masker {
        self.known.masker(&self.agent.identity.id, &AuditInfo::default())
    }

    /// Like `strict_masker`, but also masks what other agents have seen in the call's tab.
    pub fn audit_masker(&self) -> Masker {
        self.known.masker(&self.agent.identity.id, &self.gate.audit_info())
    }

    pub fn mask(&self, text: &str) -> String {
        self.masker().map_or(text.into(), |masker| masker.mask(text).text).into_owned()
    }

    pub fn mask_header(&self, name: &str, value: &str) -> String {
        self.masker().map_or(value.into(), |masker| masker.mask_header(name, value).text).into_owned()
    }

    /// Masks the text, and then cuts it to `max_chars`.
    pub fn shortened(&self, text: &str, max_chars: usize) -> String {
        text::shortened(&self.mask(text), max_chars)
    }

    /// Masks the text, and then cuts it to `max_chars` and quotes it.
    pub fn quoted(&self, text: &str, max_chars: usize) -> String {
        text::quoted(&self.mask(text), max_chars)
    }

    pub fn learn(&self, tab: TabId, url: &str, source: Source, value: &str) {
        self.known.learn(&self.agent.identity.id, tab, url, source, value);
    }

    pub fn scan<'a>(&'a self, page: &'a Page, tab: TabId) -> CredentialScan<'a> {
        CredentialScan { secrets: self, page, tab }
    }
}
