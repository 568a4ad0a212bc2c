//! Site memory: notes, extraction recipes, macros and scripts, shared by all agents.
//!
//! An entry is saved either for one port of a site or for all its ports. A lookup for one port returns both kinds, and
//! if two have the same name, the one for that port wins.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row, params};
use serde::{Serialize, de::DeserializeOwned};
use tabwright_policy::{Site, mask};

use super::{Database, timestamp_in};
use crate::{Result, StoreError};

pub const MAX_NOTES_PER_SITE: u32 = 50;
const MAX_NOTE_BYTES: usize = 4000;
const MAX_SAVED_PER_SITE: u32 = 200;
const MAX_NAME_BYTES: usize = 200;
const MAX_SPEC_BYTES: usize = 1024 * 1024;
/// Finds a recipe or macro. The parameters are the kind, the site, the site without its port, and the name. Ordering by
/// length prefers the entry whose site has a port.
const SELECT_SAVED_ROWID: &str =
    "SELECT rowid FROM saved WHERE kind = ? AND site IN (?, ?) AND name = ? ORDER BY length(site) DESC LIMIT 1";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    /// An id is never reused, even after its note is deleted.
    pub id: i64,
    pub at: Timestamp,
    pub obstacle: String,
    pub solution: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SavedKind {
    Recipe,
    Macro,
    Script,
}

impl SavedKind {
    pub const ALL: [Self; 3] = [Self::Recipe, Self::Macro, Self::Script];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Recipe => "recipe",
            Self::Macro => "macro",
            Self::Script => "script",
        }
    }
}

/// A recipe, macro or script, which site memory stores as JSON.
pub trait Saved: Serialize + DeserializeOwned {
    const KIND: SavedKind;
    /// Increase this when the JSON changes in a way that older versions would misread.
    const VERSION: u32;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SavedName {
    pub site: Site,
    pub name: String,
    pub at: Timestamp,
}

impl Database {
    /// Saves a note with credentials masked, and returns its id. It replaces the site's note on the same obstacle.
    pub fn save_note(&self, site: &Site, obstacle: &str, solution: &str) -> Result<i64> {
        check_limit(obstacle.len() + solution.len(), MAX_NOTE_BYTES, "The note", "bytes")?;
        let (obstacle, solution) = (mask(obstacle).text, mask(solution).text);
        let connection = self.connection();
        let others: u32 = connection.query_row(
            "SELECT count(*) FROM notes WHERE site = ? AND obstacle != ?",
            params![site.as_str(), obstacle],
            |row| row.get(0),
        )?;
        check_limit(others + 1, MAX_NOTES_PER_SITE, "This site's memory", "notes")?;
        Ok(connection.query_row(
            "INSERT INTO notes (at, site, obstacle, solution) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT (site, obstacle) DO UPDATE SET at = ?1, solution = ?4 RETURNING id",
            params![Timestamp::now().as_millisecond(), site.as_str(), obstacle, solution],
            |row| row.get(0),
        )?)
    }

    /// The site's notes, oldest first.
    pub fn notes(&self, site: &Site) -> Result<Vec<Note>> {
        let sql = "SELECT * FROM notes
             WHERE site = ?1 OR (site = ?2 AND obstacle NOT IN (SELECT obstacle FROM notes WHERE site = ?1))
             ORDER BY id";
        self.select_all(sql, [site.as_str(), site.on_port(None).as_str()], |row| {
            Ok(Note {
                id: row.get("id")?,
                at: timestamp_in(row, "at")?,
                obstacle: row.get("obstacle")?,
                solution: row.get("solution")?,
            })
        })
    }

    /// Returns whether the site had that note.
    pub fn forget_note(&self, site: &Site, id: i64) -> Result<bool> {
        let delete = "DELETE FROM notes WHERE site IN (?, ?) AND id = ?";
        Ok(self.connection().execute(delete, params![site.as_str(), site.on_port(None).as_str(), id])? > 0)
    }

    /// Saves a recipe or macro, replacing the site's one of the same name.
    pub fn save<T: Saved>(&self, site: &Site, name: &str, spec: &T) -> Result<()> {
        let spec =
            serde_json::to_string(spec).map_err(|cause| StoreError::Unreadable { what: title::<T>(name), cause })?;
        check_limit(name.len(), MAX_NAME_BYTES, "The name", "bytes")?;
        check_limit(spec.len(), MAX_SPEC_BYTES, "What is to be saved", "bytes")?;
        let connection = self.connection();
        let others: u32 = connection.query_row(
            "SELECT count(*) FROM saved WHERE kind = ? AND site = ? AND name != ?",
            [T::KIND.as_str(), site.as_str(), name],
            |row| row.get(0),
        )?;
        check_limit(others + 1, MAX_SAVED_PER_SITE, "This site's memory", &format!("{}s", T::KIND.as_str()))?;
        connection.execute(
            "INSERT OR REPLACE INTO saved (kind, site, name, at, version, spec) VALUES (?, ?, ?, ?, ?, ?)",
            params![T::KIND.as_str(), site.as_str(), name, Timestamp::now().as_millisecond(), T::VERSION, spec],
        )?;
        Ok(())
    }

    pub fn load<T: Saved>(&self, site: &Site, name: &str) -> Result<Option<T>> {
        let select = format!("SELECT version, spec FROM saved WHERE rowid = ({SELECT_SAVED_ROWID})");
        let every_port = site.on_port(None);
        let read = |row: &Row| Ok((row.get::<_, u32>(0)?, row.get::<_, String>(1)?));
        let what = title::<T>(name);
        let params = [T::KIND.as_str(), site.as_str(), every_port.as_str(), name];
        match self.connection().query_row(&select, params, read).optional()? {
            None => Ok(None),
            Some((found, _)) if found > T::VERSION => Err(StoreError::TooNew { what, found }),
            Some((_, spec)) => {
                serde_json::from_str(&spec).map(Some).map_err(|cause| StoreError::Unreadable { what, cause })
            }
        }
    }

    /// The recipes or macros of one site, or of all sites, newest first.
    pub fn saved_names(&self, kind: SavedKind, site: Option<&Site>) -> Result<Vec<SavedName>> {
        let sql = "SELECT site, name, at FROM saved
             WHERE kind = ?1 AND (
                 ?2 IS NULL OR site = ?2
                 OR (site = ?3 AND name NOT IN (SELECT name FROM saved WHERE kind = ?1 AND site = ?2))
             )
             ORDER BY at DESC, rowid DESC";
        let every_port = site.map(|site| site.on_port(None).to_string());
        self.select_all(sql, params![kind.as_str(), site.map(Site::as_str), every_port], |row| {
            Ok(SavedName {
                site: Site::from_stored(row.get("site")?),
                name: row.get("name")?,
                at: timestamp_in(row, "at")?,
            })
        })
    }

    /// The entries that `NAME` or `SITE/NAME` could mean, on the sites that `is_visible` accepts. `SITE` need not
    /// include the port.
    pub fn find_saved(
        &self,
        kind: SavedKind,
        name: &str,
        is_visible: impl Fn(&Site) -> bool,
    ) -> Result<Vec<SavedName>> {
        let is_named = |site: &Site, saved: &SavedName| format!("{site}/{}", saved.name) == name;
        let mut candidates = self.saved_names(kind, None)?;
        candidates.retain(|saved| {
            let fits = saved.name == name || is_named(&saved.site, saved) || is_named(&saved.site.on_port(None), saved);
            fits && is_visible(&saved.site)
        });
        let exact = candidates.iter().find(|saved| is_named(&saved.site, saved));
        Ok(exact.map(|exact| vec![exact.clone()]).unwrap_or(candidates))
    }

    /// Returns whether the site had a recipe or macro of that name.
    pub fn forget_saved(&self, kind: SavedKind, site: &Site, name: &str) -> Result<bool> {
        let delete = format!("DELETE FROM saved WHERE rowid = ({SELECT_SAVED_ROWID})");
        Ok(self.connection().execute(&delete, [kind.as_str(), site.as_str(), site.on_port(None).as_str(), name])? > 0)
    }

    /// The ports of this site that have entries of their own, each as a site with that port.
    pub fn ports_with_memory(&self, site: &Site) -> Result<Vec<Site>> {
        let sql =
            "SELECT site FROM (SELECT site FROM notes UNION SELECT site FROM saved) WHERE instr(site, ? || ':') = 1";
        self.select_all(sql, [site.as_str()], |row| row.get(0).map(Site::from_stored))
    }
}

fn title<T: Saved>(name: &str) -> String {
    format!("The {} {name:?}", T::KIND.as_str())
}

fn check_limit<N: PartialOrd + std::fmt::Display>(size: N, limit: N, what: &'static str, unit: &str) -> Result<()> {
    if size > limit { Err(StoreError::TooLarge { what, limit: format!("{limit} {unit}") }) } else { Ok(()) }
}
