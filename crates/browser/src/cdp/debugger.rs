use super::{Done, commands, received};

commands! {
    "Debugger.enable" Enable {} => Done;
    "Debugger.disable" Disable {} => Done;
    "Debugger.setSkipAllPauses" SetSkipAllPauses { skip: bool } => Done;
    "Debugger.getScriptSource" GetScriptSource { script_id: String } => ScriptSource;
}

received! {
    ScriptParsed {
        script_id: String,
        url: String,
        execution_context_id: i64,
        start_line: u32,
        start_column: u32,
        #[serde(rename = "hasSourceURL")] has_source_url: bool,
        #[serde(rename = "sourceMapURL")] source_map_url: String,
    }
    ScriptSource { script_source: String }
}
