use super::{Done, commands};

commands! {
    "Debugger.enable" Enable { max_scripts_cache_size: u32 } => Done;
    "Debugger.disable" Disable {} => Done;
    "Debugger.setSkipAllPauses" SetSkipAllPauses { skip: bool } => Done;
    "Debugger.setBreakpointsActive" SetBreakpointsActive { active: bool } => Done;
    "Debugger.setBreakpointOnFunctionCall" SetBreakpointOnFunctionCall { object_id: String, condition: &'static str } => Done;
}
