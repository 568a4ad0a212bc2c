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

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::test_support::TestHub;

    #[derive(serde::Serialize, serde::Deserialize)]
    struct Version1(Value);

    impl Saved for Version1 {
        const KIND: SavedKind = SavedKind::Macro;
        const VERSION: u32 = 1;
    }

    #[tokio::test]
    async fn a_macro_of_version_1_is_loaded_whole() {
        let written: Value =
            serde_json::from_str(include_str!("../../../../../tests/fixtures/version-1/book.json")).unwrap();
        let hub = TestHub::new("");
        let (database, site) = (&hub.state.database, Site::to_remember("https://shop.example/").unwrap());
        database.save(&site, "book", &Version1(written.clone())).unwrap();
        assert_eq!(serde_json::json!(Macro::load(database, "book", |_| true).unwrap()), written);
        assert_eq!(serde_json::json!(Macro::read(written.clone()).unwrap()), written);
    }
}
