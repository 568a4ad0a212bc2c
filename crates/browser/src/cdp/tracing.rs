use super::{Done, commands, received};

commands! {
    "Tracing.start" Start { transfer_mode: &'static str, trace_config: TraceConfig } => Done;
    "Tracing.end" End {} => Done;
}

#[derive(Debug, Clone, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TraceConfig {
    pub record_mode: &'static str,
    pub trace_buffer_size_in_kb: usize,
    pub included_categories: &'static [&'static str],
    pub excluded_categories: &'static [&'static str],
}

received! {
    TracingComplete { data_loss_occurred: bool, stream: String }
}
