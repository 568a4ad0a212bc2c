use std::io;

use tabwright_protocol::{
    ErrorCode,
    agent::{Door, ToolResult},
};

use crate::{ports::Ports, wire::MAX_CALL_BYTES};

/// What can go wrong between an agent and the hub.
#[derive(Debug, thiserror::Error)]
pub enum HubError {
    #[error("{0}")]
    NotStarted(String),
    #[error("Tabwright's hub is not answering on port {port} ({reason}). Try again; if it lasts, end process {pid}.")]
    Unreachable { pid: u32, port: u16, reason: String },
    #[error(
        "Tabwright's hub is running on port {running}, but port {wanted} was asked for. Use one port everywhere, or run `tabwright stop`."
    )]
    OtherPort { running: u16, wanted: Ports },
    #[error("Tabwright cannot use its home folder: {0}. Run `tabwright doctor`.")]
    Home(#[from] io::Error),
    #[error("{}", .0.text)]
    Refused(ToolResult),
    #[error("Tabwright does not accept calls from this caller ({0}). Ask the person to allow it.")]
    DoorClosed(Door),
    #[error("The arguments are over {} MB, so nothing was done. Send less at once.", MAX_CALL_BYTES >> 20)]
    TooLarge,
    #[error("The arguments are nested over {0} levels deep, so nothing was done.")]
    TooDeep(usize),
    #[error(
        "A sandbox or firewall keeps this process from connecting to Tabwright's hub on 127.0.0.1. Use Tabwright's MCP tools instead, or ask the person to allow this command."
    )]
    Sandboxed,
    #[error(
        "The MCP client declined the question, so nothing was done. Some clients do that without showing it. Ask the person before you try again; they can still answer in the Tabwright popup."
    )]
    Declined,
    #[error("The call was cancelled before it was sent.")]
    Cancelled,
    #[error(
        "Tabwright's hub stopped answering during this call, which may or may not have taken effect. It was not sent again. Look at the page before you repeat it."
    )]
    NoReply,
    #[error(
        "Tabwright hit a bug during this call, which may or may not have taken effect. Look at the page before you repeat it. hub.log in Tabwright's home has the details."
    )]
    Crashed,
}

impl From<HubError> for ToolResult {
    fn from(error: HubError) -> Self {
        use HubError::*;
        let code = match error {
            Refused(result) => return result,
            NotStarted(_) | Unreachable { .. } | OtherPort { .. } => ErrorCode::NoHub,
            Home(_) => ErrorCode::StorageError,
            DoorClosed(_) | Declined => ErrorCode::Denied,
            TooLarge => ErrorCode::TooLarge,
            TooDeep(_) => ErrorCode::BadArguments,
            Sandboxed => ErrorCode::NoHub,
            Cancelled => ErrorCode::Cancelled,
            NoReply | Crashed => ErrorCode::OutcomeUnknown,
        };
        Self {
            text: format!("[{code}] {error}"),
            images: Vec::new(),
            error: Some(code),
            acted: code == ErrorCode::OutcomeUnknown,
            job: None,
        }
    }
}
