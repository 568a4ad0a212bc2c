use super::{Done, commands, received};

commands! {
    "Debugger.enable" Enable { max_scripts_cache_size: u32 } => Done;
    "Debugger.disable" Disable {} => Done;
    "Debugger.setSkipAllPauses" SetSkipAllPauses { skip: bool } => Done;
    "Debugger.getPossibleBreakpoints" GetPossibleBreakpoints { start: Location, restrict_to_function: bool } => Locations;
    "Debugger.setBreakpointsActive" SetBreakpointsActive { active: bool } => Done;
    "Debugger.setBreakpointOnFunctionCall" SetBreakpointOnFunctionCall { object_id: String, condition: &'static str } => Done;
}

received! {
    #[derive(serde::Serialize)]
    Location { script_id: String, line_number: i64, column_number: i64 }
    Locations { locations: Vec<Location> }
}
