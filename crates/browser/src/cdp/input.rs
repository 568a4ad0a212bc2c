use serde_json::value::RawValue;

use super::{Done, commands, dom::BackendNodeId, page::FrameId, received};

commands! {
    "Input.dispatchMouseEvent" DispatchMouseEvent {
        r#type: &'static str,
        x: f64,
        y: f64,
        modifiers: u8,
        button: Option<&'static str>,
        buttons: u8,
        click_count: u8,
        force: f64,
        delta_x: f64,
        delta_y: f64,
    } => Done;
    "Input.dispatchKeyEvent" DispatchKeyEvent {
        r#type: &'static str,
        modifiers: u8,
        key: String,
        code: String,
        windows_virtual_key_code: u8,
        location: u8,
        text: Option<String>,
        commands: Vec<&'static str>,
    } => Done;
    "Input.insertText" InsertText { text: String } => Done;
    "Input.setInterceptDrags" SetInterceptDrags { enabled: bool } => Done;
    "Input.dispatchDragEvent" DispatchDragEvent {
        r#type: &'static str, x: f64, y: f64, modifiers: u8, data: Box<RawValue>,
    } => Done;
    "Page.setInterceptFileChooserDialog" SetInterceptFileChooserDialog { enabled: bool } => Done;
}

received! {
    DragIntercepted { data: Box<RawValue> }
    FileChooserOpened { frame_id: FrameId, backend_node_id: Option<BackendNodeId> }
}
