use super::{Done, commands};

commands! {
    "Emulation.setFocusEmulationEnabled" SetFocusEmulationEnabled { enabled: bool } => Done;
    "Emulation.setScriptExecutionDisabled" SetScriptExecutionDisabled { value: bool } => Done;
}
