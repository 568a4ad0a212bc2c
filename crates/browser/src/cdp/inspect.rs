use serde_json::Value;

use super::{
    Done, commands,
    dom::{BackendNodeId, Resolved},
    received,
    runtime::RemoteObject,
};

commands! {
    /// It describes a getter, and does not call it.
    "Runtime.getProperties" GetProperties { object_id: String, own_properties: bool, generate_preview: bool } => Properties;
    "DOM.resolveNode" ResolveInMainWorld { backend_node_id: BackendNodeId, object_group: &'static str } => Resolved;
    "DOMDebugger.getEventListeners" GetOwnListeners { object_id: String } => OwnListeners;
    "Overlay.setInspectMode" SetInspectMode { mode: &'static str, highlight_config: Value } => Done;
    "Overlay.hideHighlight" HideHighlight {} => Done;
    /// Gives the bytes of a response that has not ended.
    "Network.streamResourceContent" StreamResourceContent { request_id: String } => BufferedContent;
}

received! {
    Properties { result: Vec<Property>, internal_properties: Vec<Property> }
    Property { name: String, value: Option<RemoteObject>, enumerable: bool }
    OwnListeners { listeners: Vec<OwnListener> }
    OwnListener { r#type: String, script_id: String, line_number: u32, column_number: u32 }
    InspectNodeRequested { backend_node_id: BackendNodeId }
    BufferedContent { buffered_data: String }
}

impl Properties {
    /// One of the slots that only DevTools can see, such as `[[Target]]`.
    pub fn internal(&self, name: &str) -> Option<&RemoteObject> {
        self.internal_properties.iter().find(|property| property.name == name)?.value.as_ref()
    }
}
