//! Turns positions in the code that a page runs into places in its source files.
//!
//! A script is taken from the network log where possible, because that is the version that ran and costs the page
//! nothing. Only for the others, such as those from `eval`, is the debugger switched on.

mod cache;
mod edits;
mod frameworks;
mod hot_updates;
mod load;
mod map;
mod place;
mod stack;

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    sync::OnceCell,
    time::{Instant, timeout_at},
};

use crate::{
    cdp::{
        Session,
        debugger::{self, GetScriptSource, ScriptParsed, SetSkipAllPauses},
    },
    network::{Body, Request},
    page::Page,
    tab::{COMMAND_TIMEOUT, Document, DocumentId},
    text::origin_of,
};
use cache::{ServedFile, Version};
pub(crate) use load::Served;
pub use place::{Place, Position, Unmapped};
pub use stack::LocatedEntry;
pub(crate) use stack::parse_frame;

const MAX_FILE_BYTES: usize = 24 << 20;
/// A map that was too slow is tried again only by a call with this much time, so that it delays no more than one receipt.
const MIN_TIME_TO_RETRY: Duration = Duration::from_secs(2);

type Once<Key, Value> = Mutex<HashMap<Key, Arc<OnceCell<Value>>>>;

/// The scripts that the debugger last listed for `locate_in_script`.
#[derive(Default)]
struct ScriptUrls {
    /// The top document, the session and the agent that they were listed for.
    owner: Option<(DocumentId, Session, Option<String>)>,
    by_id: HashMap<String, String>,
}

/// Looks places up for one call. Dropping it switches off whatever it has switched on.
pub struct SourceMaps<'a> {
    page: &'a Page,
    time_limit: Duration,
    deadline: Instant,
    /// The scripts of each session in which the debugger has been switched on.
    scripts: Once<Session, Arc<[ScriptParsed]>>,
    files: Once<Version, Arc<ServedFile>>,
    /// The text that the dev server now has for the component at each URL.
    current_texts: Once<url::Url, Option<Arc<str>>>,
}

impl<'a> SourceMaps<'a> {
    /// A map that has not been read within `time_limit` from now leaves its places unmapped.
    pub fn new(page: &'a Page, time_limit: Duration) -> Self {
        let deadline = Instant::now() + time_limit;
        Self {
            page,
            time_limit,
            deadline,
            scripts: Once::default(),
            files: Once::default(),
            current_texts: Once::default(),
        }
    }

    /// Never fails: a position that cannot be mapped is given as it is, with the reason.
    pub async fn locate(&self, position: &Position) -> Place {
        let Position { url, line, column, .. } = position;
        let mapped = match url.as_str() {
            _ if place::is_library(url) => Err(Unmapped::Library),
            "" | "<anonymous>" | crate::causes::SCRIPT_URL => Err(Unmapped::NoMap),
            _ => match self.successor_of(position).await {
                None => self.map(position).await,
                Some(successor) => match Box::pin(self.follow(position, successor)).await {
                    Some(followed) => self.map(&followed).await,
                    None => return self.unmapped(url, 0, 0, Unmapped::Replaced),
                },
            },
        };
        mapped.unwrap_or_else(|reason| self.unmapped(url, line.saturating_add(1), column.saturating_add(1), reason))
    }

    async fn map(&self, position: &Position) -> Result<Place, Unmapped> {
        let (file, (first_line, first_column)) = self.script(position).await?;
        let indent = if position.line == first_line { first_column } else { 0 };
        let place =
            self.look_up(&file, position.line.saturating_sub(first_line), position.column.saturating_sub(indent))?;
        Ok(Box::pin(self.after_edits(place, &file, &position.url)).await)
    }

    /// Like `locate`, for an offset in UTF-16 code units from the start of the script's file.
    pub async fn locate_offset(&self, url: &str, offset: u32) -> Place {
        let file = match self.script(&Position::new(url, 0, 0)).await {
            Ok((file, _)) => file,
            Err(reason) => return self.unmapped(url, 0, 0, reason),
        };
        let Some(line) = file.line_starts.partition_point(|start| *start <= offset).checked_sub(1) else {
            return self.unmapped(url, 0, 0, file.map.as_ref().err().cloned().unwrap_or(Unmapped::Gone));
        };
        let (line, column) = (line as u32, offset - file.line_starts[line]);
        match self.look_up(&file, line, column) {
            Ok(place) => Box::pin(self.after_edits(place, &file, url)).await,
            Err(reason) => self.unmapped(url, line + 1, column + 1, reason),
        }
    }

    /// Like `locate`, for a function or a listener, of whose script DevTools gives only the id.
    pub(crate) async fn locate_in_script(&self, session: &Session, id: &str, line: u32, column: u32) -> Option<Place> {
        let url = self.script_url(session, id).await?;
        let position = Position { url, line, column, script_id: Some(id.into()), session: session.clone(), ran: None };
        Some(self.locate(&position).await)
    }

    /// Asks the debugger only about a script that is newer than its last answer, since it lists them all each time.
    async fn script_url(&self, session: &Session, id: &str) -> Option<String> {
        let (slot, top) = (self.page.tab().slot::<ScriptUrls>(), self.page.top().ok()?.id);
        let owner = Some((top, session.clone(), self.page.gate().agent_id().map(str::to_owned)));
        let known = || Some(slot.lock()).filter(|it| it.owner == owner)?.by_id.get(id).cloned();
        if known().is_none() {
            let scripts = self.scripts(session).await;
            let by_id = scripts.iter().map(|script| (script.script_id.clone(), script.url.clone())).collect();
            *slot.lock() = ScriptUrls { owner: owner.clone(), by_id };
        }
        known()
    }

    /// Maps a position in a style sheet. It counts from 0, and from the start of the sheet's own text.
    pub(crate) async fn locate_in_sheet(
        &self,
        document: &Document,
        sheet: &Served,
        (line, column): (u32, u32),
    ) -> Result<Place, Unmapped> {
        let mut hasher = DefaultHasher::new();
        (&sheet.url, &sheet.text, &sheet.map_url).hash(&mut hasher);
        let copy =
            Served { url: sheet.url.clone(), text: sheet.text.clone(), map_url: sheet.map_url.clone(), ..*sheet };
        let file = self.file(Version::StyleSheet(document.id, hasher.finish()), async { Ok(copy) }).await;
        let place = self.look_up(&file, line, column)?;
        if self.permitted_map(&file)?.component_text(place::file_name(&place.file)).is_some()
            && let Some(script) = self.compiled_script(&document.session, &place.file).await
        {
            return Ok(Box::pin(self.after_edits(place, &file, &script.url)).await);
        }
        Ok(place)
    }

    /// A place in a served file. The line and the column count from 1.
    pub(crate) fn unmapped(&self, url: &str, line: u32, column: u32, reason: Unmapped) -> Place {
        if self.page.gate().denies(url) {
            return Place { unmapped: Some(Unmapped::NoMap), ..Place::in_source("(a denied site)", 0, 0) };
        }
        let origin = self.page.top().map(|top| origin_of(&top.url)).unwrap_or_default();
        let file = url.strip_prefix(&origin).filter(|path| path.starts_with('/')).unwrap_or(url);
        let file = file.split(['?', '#']).next().filter(|file| !file.is_empty()).unwrap_or("<anonymous>");
        Place { unmapped: Some(reason), ..Place::in_source(file, line, column) }
    }

    fn permitted_map<'f>(&self, file: &'f ServedFile) -> Result<&'f map::SourceMap, Unmapped> {
        let map = file.map.as_ref().map_err(Clone::clone)?;
        if file.map_url.as_ref().is_some_and(|url| self.page.gate().check(url).is_err()) {
            return Err(Unmapped::NotGranted);
        }
        Ok(map)
    }

    fn look_up(&self, file: &ServedFile, line: u32, column: u32) -> Result<Place, Unmapped> {
        self.permitted_map(file)?.look_up(line, column)
    }

    /// The script that the position is in, and the line and column of its document at which it starts.
    async fn script(&self, position: &Position) -> Result<(Arc<ServedFile>, (u32, u32)), Unmapped> {
        if self.page.gate().denies(&position.url) {
            return Err(Unmapped::NotGranted);
        }
        if let Some(request) = self.logged_request(position) {
            let file = self.file(Version::Response(request.number), self.read_response(&request)).await;
            if !matches!(file.map, Err(Unmapped::Gone)) {
                return Ok((file, (0, 0)));
            }
        }
        let (script, session) = (self.announced_script(position).await?, &position.session);
        let top = self.page.top().map_err(|_| Unmapped::Gone)?;
        let version = Version::Script(top.id, session.clone(), script.script_id.clone());
        let start = if script.has_source_url { (0, 0) } else { (script.start_line, script.start_column) };
        Ok((self.file(version, self.read_script(session, &script)).await, start))
    }

    fn is_in_current_document(&self, position: &Position) -> bool {
        self.page.top().is_ok_and(|top| position.ran.is_none_or(|(_, document)| document == Some(top.id)))
    }

    /// Asks the debugger for a script that the network log does not have.
    async fn announced_script(&self, position: &Position) -> Result<ScriptParsed, Unmapped> {
        if !self.is_in_current_document(position) {
            return Err(Unmapped::Gone);
        }
        let scripts = self.scripts(&position.session).await;
        let is_it = |script: &&ScriptParsed| {
            script.url == position.url && position.script_id.as_ref().is_none_or(|id| *id == script.script_id)
        };
        scripts.iter().filter(is_it).max_by_key(|script| script_number(script)).cloned().ok_or(Unmapped::Gone)
    }

    /// The last request for the script before it ran. The URL of an inline script is that of its document.
    fn logged_request(&self, position: &Position) -> Option<Request> {
        let is_it = |request: &&Request| {
            (request.kind == "Script" || request.is_document())
                && request.redirects.first().into_iter().chain([&request.exchange]).any(|it| it.url == position.url)
                && position.ran.is_none_or(|(time, _)| request.exchange.started <= time)
        };
        let mut request = self.page.tab().state().network.iter().rev().find(is_it)?.clone();
        self.page.filter_request(&mut request).then_some(request)
    }

    async fn read_response(&self, request: &Request) -> Result<Served, Unmapped> {
        if request.body_bytes > MAX_FILE_BYTES as u64 {
            return Err(Unmapped::TooLarge);
        }
        let url = request.exchange.url.clone();
        let body = self.page.response_body(request).await;
        let Some(Body::Text(text)) = body else {
            return Err(if request.is_document() { Unmapped::NoMap } else { Unmapped::Gone });
        };
        if request.is_document() {
            // Only the debugger knows which of a document's scripts a map belongs to.
            return if text.contains("//# sourceMappingURL=") {
                Err(Unmapped::Gone)
            } else {
                Ok(Served { url, text, ..Served::default() })
            };
        }
        let header = request.response_header("sourcemap").or_else(|| request.response_header("x-sourcemap"));
        let map_url = header.or_else(|| map::map_url_in(&text)).map(str::to_owned);
        Ok(Served { url, text, map_url, is_whole_file: true })
    }

    async fn read_script(&self, session: &Session, script: &ScriptParsed) -> Result<Served, Unmapped> {
        let command = GetScriptSource { script_id: script.script_id.clone() };
        let source = self.page.tab().send(session, &command, COMMAND_TIMEOUT).await.map_err(|_| Unmapped::Gone)?;
        Ok(Served {
            url: script.url.clone(),
            text: source.script_source.into(),
            map_url: Some(script.source_map_url.clone()).filter(|url| !url.is_empty()),
            is_whole_file: !script.has_source_url && (script.start_line, script.start_column) == (0, 0),
        })
    }

    /// Takes the file from the cache, or else awaits `read` and loads the map.
    async fn file(&self, version: Version, read: impl Future<Output = Result<Served, Unmapped>>) -> Arc<ServedFile> {
        let is_final = |file: &Arc<ServedFile>| match file.map {
            Err(Unmapped::TooSlow) => self.time_limit < MIN_TIME_TO_RETRY,
            Err(Unmapped::NotGranted) => !file.map_url.as_ref().is_some_and(|url| self.page.gate().permits(url)),
            _ => true,
        };
        let load = async {
            if let Some(file) = cache::get(&version).filter(is_final) {
                return file;
            }
            let (mut line_starts, mut map_url) = (Vec::new(), None);
            let loading = async {
                let served = read.await?;
                (line_starts, map_url) = (load::line_starts(&served.text), served.linked_map());
                load::load_map(self.page, served).await
            };
            let map = timeout_at(self.deadline, Box::pin(loading)).await.unwrap_or(Err(Unmapped::TooSlow));
            let file = Arc::new(ServedFile { line_starts, map_url, map });
            // A page that is blocked by a dialog gives no script either, but may do so later.
            if !matches!(file.map, Err(Unmapped::Gone)) {
                cache::insert(self.page.tab(), version.clone(), file.clone());
            }
            file
        };
        let cell = self.files.lock().entry(version.clone()).or_default().clone();
        cell.get_or_init(|| Box::pin(load)).await.clone()
    }

    /// The session's scripts on the sites that the gate allows.
    async fn scripts(&self, session: &Session) -> Arc<[ScriptParsed]> {
        let tab = self.page.tab();
        let list = async {
            let enabling = async {
                let enabled = tab.send(session, &debugger::Enable {}, COMMAND_TIMEOUT);
                tab.send_and_forget(session, &SetSkipAllPauses { skip: true });
                enabled.await
            };
            let announced = timeout_at(self.deadline, tab.collect_announced(session, enabling)).await;
            let mut scripts: Vec<ScriptParsed> = announced.ok().and_then(Result::ok).unwrap_or_default();
            let mut permitted = HashMap::new();
            scripts.retain(|script| {
                *permitted.entry(script.execution_context_id).or_insert_with(|| {
                    let site = tab.state().frames.site_of_context(session, Some(script.execution_context_id));
                    site.is_some_and(|site| self.page.gate().permits(&site))
                })
            });
            Arc::<[ScriptParsed]>::from(scripts)
        };
        let cell = self.scripts.lock().entry(session.clone()).or_default().clone();
        cell.get_or_init(|| Box::pin(list)).await.clone()
    }
}

/// A script that was compiled later has a higher number.
fn script_number(script: &ScriptParsed) -> u64 {
    script.script_id.parse().unwrap_or_default()
}

impl Drop for SourceMaps<'_> {
    fn drop(&mut self) {
        for session in self.scripts.get_mut().keys() {
            self.page.tab().send_and_forget(session, &debugger::Disable {});
        }
    }
}
