//! What tools share of site memory.

use tabwright_browser::{Fault, text::quoted};
use tabwright_policy::Site;
use tabwright_protocol::ErrorCode;
use tabwright_store::{Database, SavedKind, StoreError};

use crate::dispatch::ToolContext;

const MOST_NAMED: usize = 3;

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Unstored(pub StoreError);

impl Fault for Unstored {
    fn code(&self) -> ErrorCode {
        if matches!(self.0, StoreError::TooLarge { .. }) { ErrorCode::TooLarge } else { ErrorCode::StorageError }
    }
}

/// The agent and site that a tab's last navigation spoke of.
#[derive(Default)]
struct Mentioned(Option<(String, Site)>);

/// One line about what site memory holds for the site that the tab has just arrived at. It is not repeated while the
/// agent stays on that site.
pub fn hint(context: &ToolContext) -> Option<String> {
    let page = context.page().ok()?;
    let top = page.top().ok().filter(|top| page.allows(top))?;
    let site = Site::to_remember(top.site.as_str())?;
    let line = summary(context.database(), &site).ok()??;
    let now = (context.agent.identity.id.clone(), site);
    let before = page.tab().slot::<Mentioned>().lock().0.replace(now.clone());
    (before != Some(now)).then_some(line)
}

fn summary(database: &Database, site: &Site) -> Result<Option<String>, StoreError> {
    let mut known = match database.notes(site)?.len() {
        0 => vec![],
        1 => vec!["1 note".to_owned()],
        count => vec![format!("{count} notes")],
    };
    for kind in [SavedKind::Recipe, SavedKind::Macro] {
        let saved = database.saved_names(kind, Some(site))?;
        let more = (saved.len() > MOST_NAMED).then(|| format!("{} more", saved.len() - MOST_NAMED));
        let names: Vec<_> = saved.iter().take(MOST_NAMED).map(|saved| quoted(&saved.name, 60)).chain(more).collect();
        let plural = if saved.len() > 1 { "s" } else { "" };
        known.extend((!saved.is_empty()).then(|| format!("{}{plural} {}", kind.as_str(), names.join(", "))));
    }
    Ok((!known.is_empty()).then(|| format!("site_memory has {}", known.join("; "))))
}
