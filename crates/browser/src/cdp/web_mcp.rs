use serde_json::{Map, Value};

use super::{Done, commands, page::FrameId, received, runtime::RemoteObject};

commands! {
    /// Announces the tools that exist already, each time that it is sent.
    "WebMCP.enable" Enable {} => Done;
    /// Chrome 156 goes by `tool_name` and later versions by `tool_id`. Each ignores the other.
    "WebMCP.invokeTool" InvokeTool {
        frame_id: FrameId, tool_name: String, tool_id: Option<Value>, input: Map<String, Value>,
    } => Invocation;
    "WebMCP.cancelInvocation" CancelInvocation { invocation_id: String } => Done;
}

received! {
    Invocation { invocation_id: String }
    Tools { tools: Vec<Tool> }
    /// Only a tool that a form declares has a `backend_node_id`.
    Tool {
        name: String,
        tool_id: Option<Value>,
        description: String,
        input_schema: Value,
        annotations: Annotations,
        frame_id: FrameId,
        backend_node_id: Option<i64>,
    }
    Annotations { read_only: bool, consequential: bool, autosubmit: bool }
    ToolResponded {
        invocation_id: String,
        status: String,
        output: Value,
        error_text: String,
        exception: Option<RemoteObject>,
    }
}
