//! Commands that look into the page's objects.

use super::{commands, received, runtime::RemoteObject};

commands! {
    "DOMDebugger.getEventListeners" GetHandlers { object_id: String } => Handlers;
    "Runtime.getProperties" GetProperties { object_id: String, own_properties: bool } => Properties;
}

received! {
    Handlers { listeners: Vec<Handler> }
    Handler { handler: RemoteObject }
    Properties { internal_properties: Vec<InternalProperty> }
    InternalProperty { name: String, value: RemoteObject }
}
