//! Finds the places that frameworks and dev servers name only roughly.

use super::{
    Place, Position, SourceMaps,
    place::{file_name, source_path},
    script_number,
};
use crate::cdp::{Session, debugger::ScriptParsed};

/// How many JSX calls before an element's own record are tried. All of its children's calls are among them.
const MAX_JSX_CALLS: usize = 2000;

/// Whether a dev server serves the file at `path` under this URL.
fn serves(url: &str, path: &str) -> bool {
    let served = source_path(url, None);
    !served.is_empty() && path.strip_suffix(&served).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

impl SourceMaps<'_> {
    /// A file's path within its project, if the URL that it was loaded from shows that. Otherwise `path` itself.
    pub(crate) fn project_path(&self, path: &str) -> String {
        let state = self.page.tab().state();
        let name = file_name(path);
        let urls = state.network.iter().filter(|it| it.kind == "Script").map(|it| &it.exchange.url);
        let served = urls.filter(|url| url.contains(name) && serves(url, path)).map(|url| source_path(url, None));
        served.max_by_key(String::len).unwrap_or_else(|| path.to_owned())
    }

    /// Like `project_path`, for a file that has no URL because it was compiled into the file at `importer`.
    pub(crate) fn imported_path(&self, path: &str, importer: &str) -> String {
        let root = importer.strip_suffix(&self.project_path(importer)).filter(|root| !root.is_empty());
        root.and_then(|root| path.strip_prefix(root)).map_or_else(|| self.project_path(path), str::to_owned)
    }

    /// The newest script that was compiled from the file.
    pub(super) async fn compiled_script(&self, session: &Session, path: &str) -> Option<ScriptParsed> {
        let scripts = self.scripts(session).await;
        let compiled = scripts.iter().filter(|script| !script.url.contains("type=style") && serves(&script.url, path));
        compiled.max_by_key(|script| (source_path(&script.url, None).len(), script_number(script))).cloned()
    }

    /// The text of a Vue or Svelte file: as it is now, or else from the source map of the script that the page has.
    pub(crate) async fn component_text(&self, session: &Session, path: &str) -> Option<String> {
        let script = self.compiled_script(session, path).await?;
        if let Some(current) = Box::pin(self.current_text(&script.url, file_name(path))).await {
            return Some(current.to_string());
        }
        let (file, _) = self.script(&position_in(session, &script, 0, 0)).await.ok()?;
        self.permitted_map(&file).ok()?.component_text(file_name(path)).map(str::to_owned)
    }

    /// The place of a line that was recorded when the component was compiled, as Svelte does for each element.
    pub(crate) async fn locate_recorded(&self, session: &Session, path: &str, line: u32) -> Place {
        let recorded = Place::in_source(&self.project_path(path), line, 0);
        let Some(script) = self.compiled_script(session, path).await else { return recorded };
        let Ok((file, _)) = self.script(&position_in(session, &script, 0, 0)).await else { return recorded };
        Box::pin(self.after_edits(recorded, &file, &script.url)).await
    }

    /// The place of a JSX call in React 19's stack, which dates from when the element was first drawn.
    pub(crate) async fn locate_jsx_call(&self, position: &Position) -> Place {
        let place = self.locate(position).await;
        if position.url.starts_with("http") || place.is_library {
            return place;
        }
        // Webpack evaluates each hot update under the same URL, so the stack could be of any version.
        let versions = self.scripts(&position.session).await.iter().filter(|it| it.url == position.url).count();
        if versions > 1 { Place { line: 0, ..place } } else { place }
    }

    /// Corrects the line that React 18 records for an element. Vite's React plugin puts code above the file before its
    /// JSX is compiled, which shifts the recorded line but not the column.
    pub(crate) async fn locate_jsx(&self, session: &Session, path: &str, line: u32, column: u32) -> Place {
        let recorded = Place::in_source(&self.project_path(path), line, column);
        let Some(script) = self.compiled_script(session, path).await else { return recorded };
        let Ok(served) = self.read_script(session, &script).await else { return recorded };
        let (text, record) = (&*served.text, format!("lineNumber: {line},"));
        let is_its_record = |(at, _): &(usize, &str)| {
            let rest = text[at + record.len()..].trim_start().strip_prefix("columnNumber: ");
            rest.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()) == Some(column)
        };
        let Some((end, _)) = text.match_indices(&record).find(is_its_record) else { return recorded };
        let Ok((file, _)) = self.script(&position_in(session, &script, 0, 0)).await else { return recorded };
        let (mut served_line, mut counted_from) = (text[..end].matches('\n').count(), end);
        for (at, _) in text[..end].rmatch_indices("jsxDEV").take(MAX_JSX_CALLS) {
            served_line -= text[at..counted_from].matches('\n').count();
            counted_from = at;
            let served_column = text[..at].rsplit('\n').next().unwrap_or_default().encode_utf16().count();
            match self.look_up(&file, served_line as u32, served_column as u32) {
                Ok(place) if place.column == column => return place,
                _ => {}
            }
        }
        // The recorded line cannot be trusted in a file that the plugin has changed.
        if text.contains("RefreshRuntime") { Place { line: 0, ..recorded } } else { recorded }
    }
}

fn position_in(session: &Session, script: &ScriptParsed, line: u32, column: u32) -> Position {
    let script_id = Some(script.script_id.clone());
    Position { script_id, session: session.clone(), ..Position::new(&script.url, line, column) }
}
