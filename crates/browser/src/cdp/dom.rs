use super::{commands, page::FrameId, received, runtime::RemoteObject};

pub type BackendNodeId = i64;

commands! {
    "DOM.describeNode" DescribeNode { object_id: String } => ElementDescription;
    "DOM.getFrameOwner" GetFrameOwner { frame_id: FrameId } => FrameOwner;
    "DOM.resolveNode" ResolveNode {
        backend_node_id: BackendNodeId, execution_context_id: i64, object_group: &'static str,
    } => Resolved;
}

received! {
    ElementDescription { node: Node }
    Node { backend_node_id: BackendNodeId, frame_id: Option<FrameId> }
    FrameOwner { backend_node_id: BackendNodeId }
    Resolved { object: RemoteObject }
}
