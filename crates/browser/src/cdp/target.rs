use super::{Done, commands, received};

commands! {
    "Target.setAutoAttach" SetAutoAttach {
        auto_attach: bool, wait_for_debugger_on_start: bool, flatten: bool, filter: Vec<Filter>,
    } => Done;
}

/// The first entry that matches a target decides. One with no type matches any.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Filter {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#type: Option<&'static str>,
    pub exclude: bool,
}

received! {
    AttachedToTarget { session_id: std::sync::Arc<str>, target_info: TargetInfo }
    TargetInfo { r#type: String, url: String }
    DetachedFromTarget { session_id: std::sync::Arc<str> }
}
