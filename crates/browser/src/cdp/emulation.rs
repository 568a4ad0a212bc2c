use super::{Done, commands, received};

commands! {
    "Emulation.setFocusEmulationEnabled" SetFocusEmulationEnabled { enabled: bool } => Done;
    "Emulation.setScriptExecutionDisabled" SetScriptExecutionDisabled { value: bool } => Done;
    "Emulation.setCPUThrottlingRate" SetCpuThrottlingRate { rate: f64 } => Done;
    "Emulation.setLocaleOverride" SetLocaleOverride { locale: String } => Done;
    "Emulation.setTimezoneOverride" SetTimezoneOverride { timezone_id: String } => Done;
    /// An empty `user_agent` leaves the browser's own.
    "Emulation.setUserAgentOverride" SetUserAgentOverride {
        user_agent: String,
        accept_language: Option<String>,
        platform: Option<&'static str>,
        user_agent_metadata: Option<UserAgentMetadata>,
    } => Done;
    /// In milliseconds and bytes a second. A throughput of -1 is unlimited.
    "Network.emulateNetworkConditions" EmulateNetworkConditions {
        offline: bool, latency: f64, download_throughput: f64, upload_throughput: f64,
    } => Done;
    "Page.addScriptToEvaluateOnNewDocument" AddRemovableScript { source: String, run_immediately: bool } => AddedScript;
    "Page.removeScriptToEvaluateOnNewDocument" RemoveScript { identifier: String } => Done;
}

/// The client hints. Chrome fills in its own brands and versions.
#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UserAgentMetadata {
    pub platform: &'static str,
    pub platform_version: &'static str,
    pub architecture: &'static str,
    pub model: &'static str,
    pub mobile: bool,
}

received! {
    AddedScript { identifier: String }
}
