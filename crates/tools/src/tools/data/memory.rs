//! The site memory code that several tools use.

use tabwright_browser::{Fault, text::quoted};
use tabwright_policy::Site;
use tabwright_protocol::ErrorCode;
use tabwright_store::{Database, SavedKind, StoreError};

use crate::{dispatch::ToolContext, tools::counted};

const MAX_NAMES: usize = 3;

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct MemoryError(pub StoreError);

impl Fault for MemoryError {
    fn code(&self) -> ErrorCode {
        if matches!(self.0, StoreError::TooLarge { .. }) { ErrorCode::TooLarge } else { ErrorCode::StorageError }
    }
}

/// The agent and site for which a tab last produced a hint.
#[derive(Default)]
struct LastHint(Option<(String, Site)>);

/// Returns one line that summarises the site memory of the tab's site. It is not repeated while the agent stays on that
/// site.
pub fn hint(context: &ToolContext) -> Option<String> {
    let page = context.page().ok()?;
    let top = page.top().ok().filter(|top| page.allows(top))?;
    let site = Site::to_remember(top.site.as_str())?;
    let line = summary(context.database(), &site).ok()??;
    let now = (context.agent.identity.id.clone(), site);
    let before = page.tab().slot::<LastHint>().lock().0.replace(now.clone());
    (before != Some(now)).then_some(line)
}

fn summary(database: &Database, site: &Site) -> Result<Option<String>, StoreError> {
    let notes = database.notes(site)?.len();
    let mut known = Vec::from_iter((notes > 0).then(|| counted(notes, "note")));
    for kind in SavedKind::ALL {
        let saved = database.saved_names(kind, Some(site))?;
        let more = (saved.len() > MAX_NAMES).then(|| format!("{} more", saved.len() - MAX_NAMES));
        let names: Vec<_> = saved.iter().take(MAX_NAMES).map(|saved| quoted(&saved.name, 60)).chain(more).collect();
        let plural = if saved.len() > 1 { "s" } else { "" };
        known.extend((!saved.is_empty()).then(|| format!("{}{plural} {}", kind.as_str(), names.join(", "))));
    }
    Ok((!known.is_empty()).then(|| format!("site_memory has {}", known.join("; "))))
}
