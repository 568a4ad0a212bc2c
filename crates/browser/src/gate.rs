//! The access check that stands between a call and the documents of a tab.

use url::Url;

use crate::error::Result;

/// Says which documents a call may touch. `Page` consults it before every command, so no tool can forget to.
///
/// No method has a default body, so that a new gate cannot permit something by leaving a method out.
#[async_trait::async_trait]
pub trait Gate: Send + Sync {
    /// Decides at once, without asking anyone.
    fn check(&self, site: &Url) -> Result<()>;

    /// Like `check`, when nothing of the site is about to reach a reply.
    fn permits(&self, site: &Url) -> bool;

    /// Whose call it is.
    fn agent_id(&self) -> Option<&str>;

    /// Like `check`, before input is sent to the site or a value is put in its fields.
    fn check_input(&self, site: &Url) -> Result<()>;

    /// Like `check` of the first site, but it may ask the person, and then asks for the others in the same question.
    async fn request(&self, sites: &[Url]) -> Result<()>;

    /// Whether an answer given in advance may accept a dialog with this message. If not, the dialog stays open.
    fn may_auto_accept(&self, site: &Url, message: &str) -> bool;

    /// Whether the person has closed the site outright, as against not having been asked.
    fn denies(&self, url: &str) -> bool;

    /// Whether the values of password, card and code fields may leave this site's pages.
    fn reveals_secrets(&self, site: &Url) -> bool;
}
