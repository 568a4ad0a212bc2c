//! The access check between a tool call and the documents of a tab.

use url::Url;

use crate::error::Result;

/// Says which documents a call may touch. `Page` consults it before every command, so no tool can forget to.
///
/// No method has a default body, so that a new gate cannot permit something by leaving a method out.
#[async_trait::async_trait]
pub trait Gate: Send + Sync {
    /// Fails unless the agent may read the site. It never makes a permission request.
    fn check(&self, site: &Url) -> Result<()>;

    /// Like `check`, for when nothing from the site is about to appear in a reply, as when recording logs.
    fn permits(&self, site: &Url) -> bool;

    /// The agent that made the call.
    fn agent_id(&self) -> Option<&str>;

    /// Like `check`, before input is sent to the site or a value is put in its fields.
    fn check_input(&self, site: &Url) -> Result<()>;

    /// Like `check` for the first site, but may make a permission request, which then covers the other sites too.
    async fn request(&self, sites: &[Url]) -> Result<()>;

    /// Whether an answer given in advance may accept a dialog with this message. If not, the dialog stays open.
    fn may_auto_accept(&self, site: &Url, message: &str) -> bool;

    /// Whether the person has denied the site, as opposed to not having granted it yet.
    fn denies(&self, url: &str) -> bool;

    /// Whether the values of password, card and code fields may leave this site's pages.
    fn reveals_secrets(&self, site: &Url) -> bool;
}
