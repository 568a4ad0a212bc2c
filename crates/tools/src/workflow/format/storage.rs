//! Saves macros in the database, each under a site and a name, and loads them again.

use tabwright_browser::text::shortened;
use tabwright_policy::Site;
use tabwright_store::{Database, Saved, SavedKind};

use super::{Macro, MacroError, VERSION};
use crate::dispatch::Registry;

impl Saved for Macro {
    const KIND: SavedKind = SavedKind::Macro;
    const VERSION: u32 = VERSION;
}

impl Macro {
    /// Saves the macro under `site`. If one of the same name is saved for all of the host's ports but starts on
    /// `site`'s port, it is an earlier version of this macro and is deleted.
    pub fn save(&self, tools: &Registry, database: &Database, site: &Site, name: &str) -> Result<(), MacroError> {
        database.save(site, name, self)?;
        let every_port = site.on_port(None);
        let earlier = database.load::<Self>(&every_port, name).ok().flatten().filter(|_| every_port != *site);
        if earlier.is_some_and(|earlier| earlier.first_url(tools).and_then(Site::to_remember).as_ref() == Some(site)) {
            database.forget_saved(SavedKind::Macro, &every_port, name)?;
        }
        Ok(())
    }

    /// Loads the macro called `NAME` or `SITE/NAME`, from the sites that `is_visible` accepts. `SITE` need not include
    /// the port.
    pub fn load(database: &Database, name: &str, is_visible: impl Fn(&Site) -> bool) -> Result<Self, MacroError> {
        let candidates = database.find_saved(SavedKind::Macro, name, is_visible)?;
        let not_saved = || MacroError::NotSaved(shortened(name, 60));
        match &candidates[..] {
            [] => Err(not_saved()),
            [only] => database.load(&only.site, &only.name)?.ok_or_else(not_saved),
            _ => Err(MacroError::AmbiguousName(
                candidates.iter().map(|saved| format!("{}/{name}", saved.site)).collect(),
            )),
        }
    }
}
