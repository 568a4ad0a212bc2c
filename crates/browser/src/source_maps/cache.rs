//! Keeps the source maps that were used last, for all tabs together.

use std::sync::{Arc, LazyLock, Weak};

use indexmap::IndexMap;
use parking_lot::Mutex;
use url::Url;

use super::{map::SourceMap, place::Unmapped};
use crate::{
    cdp::Session,
    tab::{DocumentId, Tab},
};

const MAX_BYTES: usize = 32 << 20;
const MAX_FILES: usize = 500;

/// One version of a file. A URL would not do, because a reload or a hot update gives it new content.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Version {
    /// The answer to the logged request with this number.
    Response(u64),
    /// The script with this id, under this top document.
    Script(DocumentId, Session, String),
    /// The style sheet whose text and URLs have this hash.
    StyleSheet(DocumentId, u64),
}

/// What is kept of a script or a style sheet.
pub(super) struct ServedFile {
    /// The offset of each line, in UTF-16 code units. Empty if the text is unknown.
    pub line_starts: Vec<u32>,
    /// Where a linked map is. Each call checks it against its own gate.
    pub map_url: Option<Url>,
    pub map: Result<SourceMap, Unmapped>,
}

struct Entry {
    file: Arc<ServedFile>,
    bytes: usize,
    owner: Weak<Mutex<Owner>>,
}

/// Lives as long as a tab does, and then takes that tab's files out of the cache.
#[derive(Default)]
struct Owner;

impl Drop for Owner {
    fn drop(&mut self) {
        FILES.lock().retain(|_, entry| entry.owner.strong_count() > 0);
    }
}

/// The least recently used come first.
static FILES: LazyLock<Mutex<IndexMap<Version, Entry>>> = LazyLock::new(Mutex::default);

pub(super) fn get(version: &Version) -> Option<Arc<ServedFile>> {
    let mut files = FILES.lock();
    let entry = files.shift_remove(version)?;
    let file = entry.file.clone();
    files.insert(version.clone(), entry);
    Some(file)
}

pub(super) fn insert(tab: &Tab, version: Version, file: Arc<ServedFile>) {
    let bytes = file.line_starts.len() * size_of::<u32>() + file.map.as_ref().map_or(0, SourceMap::bytes);
    let owner = Arc::downgrade(&tab.slot::<Owner>());
    let mut files = FILES.lock();
    files.insert(version, Entry { file, bytes, owner });
    while files.len() > MAX_FILES || (files.len() > 1 && files.values().map(|it| it.bytes).sum::<usize>() > MAX_BYTES) {
        files.shift_remove_index(0);
    }
}
