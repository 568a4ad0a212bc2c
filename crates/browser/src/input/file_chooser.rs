//! Keeping the system's file picker shut while our input runs.

use std::{collections::HashSet, time::Duration};

use super::Hands;
use crate::{
    Document, News, Tab,
    cdp::{
        Session,
        dom::BackendNodeId,
        input::{FileChooserOpened, SetInterceptFileChooserDialog},
    },
};

/// A file picker that the page asked for.
#[derive(Debug, Clone)]
pub struct FileChooser {
    pub document: Document,
    /// Absent for `showOpenFilePicker`. The input need not be in the document's tree.
    pub input: Option<BackendNodeId>,
}

/// The sessions in which pickers are kept shut.
#[derive(Default)]
struct Intercepting(HashSet<Session>);

#[derive(Default)]
struct Choosers {
    expected: bool,
    opened: Option<FileChooser>,
}

impl Tab {
    pub(crate) fn stop_intercepting_choosers(&self) {
        for session in self.state::<Intercepting>().lock().0.drain() {
            self.post(&session, &SetInterceptFileChooserDialog { enabled: false });
        }
    }

    /// A new DevTools session intercepts none.
    pub(crate) fn forget_choosers(&self) {
        self.state::<Intercepting>().lock().0.clear();
    }

    pub(crate) fn chooser_opened(&self, opened: FileChooserOpened) {
        let choosers = self.state::<Choosers>();
        if !choosers.lock().expected {
            return self.report(News::Line("the page asked for a file; give it one with upload_file".to_owned()));
        }
        self.update(|live| {
            let document = live.frames.document(&opened.frame_id);
            choosers.lock().opened = document.map(|document| FileChooser { document, input: opened.backend_node_id });
        });
    }
}

impl Hands<'_> {
    /// Call before the click that `file_chooser` is to follow.
    pub fn expect_file_chooser(&self) {
        *self.page.tab().state::<Choosers>().lock() = Choosers { expected: true, opened: None };
    }

    pub async fn file_chooser(&self, patience: Duration) -> Option<FileChooser> {
        let choosers = self.page.tab().state::<Choosers>();
        tokio::time::timeout(patience, self.page.tab().until(|_| choosers.lock().opened.take())).await.ok()
    }

    pub(super) fn intercept_choosers(&self, session: &Session) {
        if self.page.tab().state::<Intercepting>().lock().0.insert(session.clone()) {
            self.page.tab().post(session, &SetInterceptFileChooserDialog { enabled: true });
        }
    }

    pub(super) fn expect_no_chooser(&self) {
        *self.page.tab().state::<Choosers>().lock() = Choosers::default();
    }
}
