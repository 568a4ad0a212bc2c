//! Moves a place in a Vue or Svelte file to where it is now. An edit that only shifts a part of such a file brings no
//! hot update for that part, so the page keeps its old source map.

use std::sync::Arc;

use tokio::time::timeout_at;
use url::Url;

use super::{
    Place, SourceMaps, Unmapped,
    cache::ServedFile,
    hot_updates::find_again,
    load,
    map::{SourceMap, map_url_in},
    place::{file_name, source_path},
};

impl SourceMaps<'_> {
    /// `place` comes from the map of `file`, and `script_url` is where the dev server serves the compiled component.
    pub(super) async fn after_edits(&self, place: Place, file: &ServedFile, script_url: &str) -> Place {
        let name = file_name(&place.file);
        let Some(loaded) = self.permitted_map(file).ok().and_then(|map| map.component_text(name)) else { return place };
        if place.is_library || place.line == 0 {
            return place;
        }
        let Some(current) = self.current_text(script_url, name).await else { return place };
        match moved(loaded, &current, place.line as usize - 1, place.column.saturating_sub(1) as usize) {
            Some((line, _)) if place.column == 0 => Place { line: line as u32 + 1, ..place },
            Some((line, column)) => Place { line: line as u32 + 1, column: column as u32 + 1, ..place },
            None => Place { line: 0, column: 0, unmapped: Some(Unmapped::Edited), ..place },
        }
    }

    /// The component's text as the dev server has it now, if the script at `script_url` is that component alone.
    pub(super) async fn current_text(&self, script_url: &str, name: &str) -> Option<Arc<str>> {
        let mut url = Url::parse(script_url).ok().filter(|_| file_name(&source_path(script_url, None)) == name)?;
        // Vite's `?raw` would add a module that nothing imports, and the next edit would then reload the whole page.
        url.set_query(None);
        let cell = self.current_texts.lock().entry(url.clone()).or_default().clone();
        let read = async {
            let script = match load::fetch(self.page, &url).await {
                // The file no longer compiles or is gone, so none of its lines can be trusted.
                Err(Unmapped::NotFetched(reason)) if reason == "status 500" || reason == "status 404" => {
                    return Some("".into());
                }
                fetched => fetched.ok()?,
            };
            let map = load::off_thread(move || {
                let link = map_url_in(&script).filter(|link| link.starts_with("data:"));
                SourceMap::parse_data_url(link.ok_or(Unmapped::NoMap)?, None)
            });
            map.await.ok()?.component_text(name).map(Arc::<str>::from)
        };
        cell.get_or_init(|| Box::pin(async { timeout_at(self.deadline, read).await.ok()? })).await.clone()
    }
}

/// Where a line and a column of `old` are in `new`. Both count from 0.
fn moved(old: &str, new: &str, line: usize, column: usize) -> Option<(usize, usize)> {
    let same_at_start = old.lines().zip(new.lines()).take_while(|(one, other)| one == other).count();
    let same_at_end = old.lines().rev().zip(new.lines().rev()).take_while(|(one, other)| one == other).count();
    if line < same_at_start || old == new {
        return Some((line, column));
    }
    match old.lines().count().checked_sub(line)? {
        from_end if from_end <= same_at_end => Some((new.lines().count() - from_end, column)),
        _ => find_again(old, new, line, column),
    }
}
