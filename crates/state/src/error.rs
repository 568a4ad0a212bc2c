use tabwright_browser::Fault;
use tabwright_protocol::ErrorCode;

use crate::ids::{GroupId, TabId, WindowId};

#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error(
        "No browser is connected. Ask the person to open the browser that has the Tabwright extension, which \
         `tabwright setup` installs; or, for a separate profile with no set-up, to add `--launch` to this server's \
         command or run `tabwright browser`."
    )]
    NoBrowser,
    #[error("The browser profile {name:?} is not connected. Ask the person to open it.{}", connected_hint(connected))]
    NoSuchProfile { name: String, connected: Vec<String> },
    #[error(
        "The browser profile {0:?} disconnected a moment ago. It comes back by itself if the browser is running: \
         try again, and then ask the person to open it."
    )]
    Reconnecting(String),
    #[error("This agent may use only the browser profile {0:?}. Leave out `profile`.")]
    Pinned(String),
    #[error("This agent has no current tab. Call navigate with a URL, or pass a tabId from tabs_context.")]
    NoTab,
    #[error("There is no tab {0}. List the open ones with tabs_context.")]
    TabNotFound(TabId),
    #[error("There is no group {0}. List the groups with tabs_context.")]
    GroupNotFound(GroupId),
    #[error("There is no window {0}. List the windows with tabs_context.")]
    WindowNotFound(WindowId),
    #[error(
        "The current tab, {0}, was closed, or its browser restarted. \
         Open another with tabs_create, or pick one with tabs_select."
    )]
    CurrentTabClosed(TabId),
    #[error("This agent has no tab named {name:?}. {}", names_hint(known))]
    UnknownName { name: String, known: Vec<String> },
    #[error("This agent has named {0} tabs, which is the limit. Reuse a name, or close a tab by its name.")]
    TooManyNames(usize),
    #[error(
        "The agent {holder:?} is working in tab {tab}. You can read it; to act, wait until that agent is idle, \
         or open your own tab with tabs_create."
    )]
    TabBusy { tab: TabId, holder: String },
    #[error("{0} calls of this agent are waiting already, so this one was not run. Send it again when they answer.")]
    AgentQueueFull(usize),
    #[error("{0} calls are waiting already, so this one was not run. Try again in a moment.")]
    QueueFull(usize),
    #[error(
        "{0} agents are connected, which is the limit. Try again when one has left, \
         or ask the person to raise `limits.agents` in config.toml."
    )]
    TooManyAgents(usize),
}

fn connected_hint(connected: &[String]) -> String {
    match connected {
        [] => String::new(),
        _ => format!(" Connected: {connected:?}; tabs_create takes a `profile`."),
    }
}

fn names_hint(known: &[String]) -> String {
    match known {
        [] => "Name one with tabs_create, or with tabs_select and its tabId.".to_owned(),
        _ => format!("Its names are {known:?}."),
    }
}

impl Fault for StateError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoBrowser | Self::NoSuchProfile { .. } => ErrorCode::NoBrowser,
            Self::Reconnecting(_) => ErrorCode::BrowserReconnecting,
            Self::Pinned(_) => ErrorCode::Denied,
            Self::NoTab => ErrorCode::NoTab,
            Self::TabNotFound(_) | Self::UnknownName { .. } => ErrorCode::TabNotFound,
            Self::GroupNotFound(_) | Self::WindowNotFound(_) => ErrorCode::NotFound,
            Self::CurrentTabClosed(_) => ErrorCode::TabClosed,
            Self::TooManyNames(_) => ErrorCode::TooLarge,
            Self::TabBusy { .. } => ErrorCode::TabBusy,
            Self::AgentQueueFull(_) | Self::QueueFull(_) | Self::TooManyAgents(_) => ErrorCode::QueueFull,
        }
    }
}
