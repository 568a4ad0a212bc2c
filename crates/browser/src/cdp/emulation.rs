use super::{Done, commands};

commands! {
    "Emulation.setFocusEmulationEnabled" SetFocusEmulationEnabled { enabled: bool } => Done;
}
