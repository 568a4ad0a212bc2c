//! Keeps the source maps that were used last, for all tabs together.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use parking_lot::Mutex;
use url::Url;

use super::{map::SourceMap, place::Unmapped};
use crate::{cdp::Session, tab::DocumentId};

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

/// Each file with its size in bytes, the least recently used first.
type Files = IndexMap<Version, (usize, Arc<ServedFile>)>;

static FILES: LazyLock<Mutex<Files>> = LazyLock::new(Mutex::default);

pub(super) fn get(version: &Version) -> Option<Arc<ServedFile>> {
    let mut files = FILES.lock();
    let entry = files.shift_remove(version)?;
    files.insert(version.clone(), entry.clone());
    Some(entry.1)
}

pub(super) fn insert(version: Version, file: Arc<ServedFile>) {
    let bytes = file.line_starts.len() * size_of::<u32>() + file.map.as_ref().map_or(0, SourceMap::bytes);
    let mut files = FILES.lock();
    files.insert(version, (bytes, file));
    while files.len() > MAX_FILES || (files.len() > 1 && files.values().map(|it| it.0).sum::<usize>() > MAX_BYTES) {
        files.shift_remove_index(0);
    }
}
