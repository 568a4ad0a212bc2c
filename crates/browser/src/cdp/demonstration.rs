//! The commands and the fields of events that only the recording of a person needs.

use super::{Done, commands, received};

commands! {
    /// The binding is defined only in the isolated worlds of that name.
    "Runtime.addBinding" AddWorldBinding { name: &'static str, execution_context_name: &'static str } => Done;
    /// Reports file pickers without intercepting them.
    "Page.enable" EnablePage { enable_file_chooser_opened_event: bool } => Done;
}

received! {
    NamedBindingCalled { name: String, payload: String, execution_context_id: i64 }
    JavascriptDialogClosed { result: bool, user_input: String }
}
