use tabwright_browser::Fault;
use tabwright_policy::{AddressError, Consequence, Host, Site};
use tabwright_protocol::ErrorCode;
use tabwright_store::{ConfigError, LocalFileError};

/// Why the gate refused a call. The messages point to the popup and never to a command, because an agent with a shell
/// could run that command itself.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Restricted(#[from] AddressError),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    LocalFile(#[from] LocalFileError),
    #[error("Files on this computer are closed to this caller. Use an http or https page.")]
    NoLocalFiles,
    #[error("Of this computer's files, only HTML files and PDFs can be opened. For a web page, give its whole URL.")]
    NotADocument,
    #[error(
        "The person has paused this agent. Ask them to resume it in the Tabwright popup; do not retry before that."
    )]
    Paused,
    #[error(
        "The person paused this agent during this call, which may have taken effect. \
         Ask them to resume it in the Tabwright popup, and look at the page before repeating it."
    )]
    PausedMidway,
    /// The site is not named, because the agent may not be allowed to know what the tab shows.
    #[error("The person has closed that site to agents. Do not look for a way round; tell them what you needed.")]
    Denied,
    #[error(
        "{0} is read-only for agents: you may open and read its pages, but not act on them. \
         The person can change that in Tabwright's settings."
    )]
    ReadOnly(Host),
    /// The call met this site midway, too late to wait for the person. The dispatcher leaves a request for it.
    #[error("{}", Self::Unanswered(.0.site_to_grant().to_string()))]
    Ungranted(Host),
    #[error(
        "The person has not yet allowed this agent on {0}. Ask them to answer the request in the Tabwright popup \
         (its button in the browser's toolbar), then repeat the call."
    )]
    Unanswered(String),
    #[error(
        "The person declined to allow {0} for now. Ask them before you try again; they decide in the Tabwright popup."
    )]
    Declined(String),
    #[error(
        "The MCP client declined the question whether you may {0}, so that was not done. Some clients do so without \
         showing it. Ask the person before you try again; they can still answer in the Tabwright popup."
    )]
    DeclinedInClient(String),
    #[error(
        "This seems to {0}, so it waits for the person, and was not done. Ask them to confirm it in the \
         Tabwright popup (its button in the browser's toolbar), then repeat the call."
    )]
    Unconfirmed(Consequence),
    #[error("This seems to {0}, and the person declined, so it was not done. Do not try it another way.")]
    ConfirmationDeclined(Consequence),
    #[error("The tab is with the person, and closed to agents until they hand it back. Wait for ask_user's answer.")]
    WithPerson,
    #[error(
        "The person has taken over this tab, and it is closed to agents until they hand it back. Ask them, or use another."
    )]
    TakenOver,
    #[error(
        "The person took over the tab during this call, which may have taken effect. Once they have handed it back, \
         look at the page before repeating it."
    )]
    TakenOverMidway,
    #[error(
        "The page has a frame of {0} that this agent may not act on, and a script here could reach into it. \
         Use the other tools on this page."
    )]
    ScriptNearClosedFrame(Site),
    #[error("A stored secret has been typed into this page, so no script may run in it. Use the other tools.")]
    ScriptNearSecret,
}

impl Fault for Refusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::LocalFile(LocalFileError::Missing) => ErrorCode::NotFound,
            Self::LocalFile(LocalFileError::TooLarge) => ErrorCode::TooLarge,
            Self::Restricted(_) | Self::LocalFile(_) | Self::NoLocalFiles | Self::NotADocument => {
                ErrorCode::RestrictedPage
            }
            Self::Paused | Self::PausedMidway => ErrorCode::Paused,
            Self::Ungranted(_) | Self::Unanswered(_) | Self::Unconfirmed(_) => ErrorCode::NeedsPermission,
            Self::WithPerson | Self::TakenOver | Self::TakenOverMidway => ErrorCode::NeedsUser,
            Self::Config(_)
            | Self::Denied
            | Self::ReadOnly(_)
            | Self::Declined(_)
            | Self::DeclinedInClient(_)
            | Self::ConfirmationDeclined(_)
            | Self::ScriptNearClosedFrame(_)
            | Self::ScriptNearSecret => ErrorCode::Denied,
        }
    }
}
