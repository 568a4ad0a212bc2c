use super::{
    Done, commands,
    dom::{BackendNodeId, Resolved},
    received,
};

commands! {
    "DOMDebugger.getEventListeners" GetEventListeners { object_id: String, depth: i32, pierce: bool } => Listeners;
    "DOM.resolveNode" ResolveInPage { backend_node_id: BackendNodeId } => Resolved;
    "Runtime.releaseObject" ReleaseObject { object_id: String } => Done;
}

received! {
    Listeners { listeners: Vec<Listener> }
    Listener { r#type: String, backend_node_id: BackendNodeId }
}
