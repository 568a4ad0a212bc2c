use super::{Done, commands, received};

commands! {
    "Target.setAutoAttach" SetAutoAttach {
        auto_attach: bool, wait_for_debugger_on_start: bool, flatten: bool, filter: Vec<Filter>,
    } => Done;
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct Filter {
    pub r#type: &'static str,
}

received! {
    AttachedToTarget { session_id: std::sync::Arc<str> }
    DetachedFromTarget { session_id: std::sync::Arc<str> }
}
