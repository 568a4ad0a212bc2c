//! Input state that outlives a call: the pointer, held buttons and keys, and intercepted file choosers.

use std::collections::HashSet;

use serde_json::value::RawValue;
use tabwright_protocol::page::Point;

use super::{Tab, event_queue::TabEvent, frames::Document};
use crate::cdp::{
    Session,
    dom::BackendNodeId,
    input::{DragIntercepted, FileChooserOpened, SetInterceptFileChooserDialog},
};

#[derive(Default)]
pub(crate) struct KeyboardState {
    /// The modifier keys that are down, as DevTools' bits.
    pub modifiers: u8,
}

/// A file picker that the page asked for.
#[derive(Debug, Clone)]
pub struct FileChooser {
    pub document: Document,
    /// Absent for `showOpenFilePicker` and `showSaveFilePicker`. The input need not be in the document's tree.
    pub input: Option<BackendNodeId>,
}

/// The sessions in which file pickers are intercepted instead of shown.
#[derive(Default)]
pub(crate) struct InterceptedSessions(pub HashSet<Session>);

#[derive(Default)]
pub(crate) struct FileChooserState {
    pub expected: bool,
    pub opened: Option<FileChooser>,
}

#[derive(Default)]
pub(crate) struct MouseState {
    /// In the top document's viewport.
    pub position: Option<Point>,
    pub held: Option<HeldButton>,
}

/// The left button is down.
#[derive(Default)]
pub(crate) struct HeldButton {
    /// It was pressed by `mouse_down`, so it stays down between calls.
    pub is_persistent: bool,
    /// The page's own data, once an HTML drag has begun.
    pub dragged: Option<Box<RawValue>>,
    pub entered: bool,
}

/// A new DevTools session holds no key or button, and intercepts no file pickers.
pub(super) fn reset(tab: &Tab) {
    tab.slot::<InterceptedSessions>().lock().0.clear();
    *tab.slot::<MouseState>().lock() = MouseState::default();
    *tab.slot::<KeyboardState>().lock() = KeyboardState::default();
}

pub(super) fn stop_intercepting_file_choosers(tab: &Tab) {
    for session in tab.slot::<InterceptedSessions>().lock().0.drain() {
        tab.send_and_forget(&session, &SetInterceptFileChooserDialog { enabled: false });
    }
}

pub(super) fn on_file_chooser_opened(tab: &Tab, opened: FileChooserOpened) {
    let choosers = tab.slot::<FileChooserState>();
    if !choosers.lock().expected {
        // Without an input it is `showSaveFilePicker` or one of its kin, which Chrome does not tell apart.
        let line = match opened.backend_node_id {
            Some(_) => "the page asked for a file; give it one with upload_file",
            None => {
                "the page asked for the system's dialog to save or open a file, which was cancelled; only the person \
                 can use that, by ask_user"
            }
        };
        return tab.report(TabEvent::Line(line.to_owned()));
    }
    tab.update(|state| {
        let document = state.frames.document(&opened.frame_id);
        choosers.lock().opened = document.map(|document| FileChooser { document, input: opened.backend_node_id });
    });
}

pub(super) fn on_drag_intercepted(tab: &Tab, drag: DragIntercepted) {
    if let Some(button) = &mut tab.slot::<MouseState>().lock().held {
        button.dragged = Some(drag.data);
    }
}
