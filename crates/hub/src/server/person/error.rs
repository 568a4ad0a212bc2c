use std::io;

use tabwright_browser::Failure;
use tabwright_policy::{Host, InvalidSitePattern, InvalidWord, SitePattern};
use tabwright_store::{ConfigError, StoreError, UploadError};

/// These messages are shown to the person, not to an agent.
#[derive(Debug, thiserror::Error)]
pub(super) enum CommandError {
    #[error(transparent)]
    Site(#[from] InvalidSitePattern),
    #[error("{0}.")]
    Word(#[from] InvalidWord),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Folder(#[from] UploadError),
    #[error("The secrets could not be replaced: {0}.")]
    Secrets(#[from] io::Error),
    #[error("That {0} is no longer there.")]
    Gone(&'static str),
    #[error("A wider rule also allows {0}. Take that one back, or deny this site in the settings.")]
    StillGranted(SitePattern),
    #[error("That did not work. {0}")]
    Tab(Failure),
    #[error("{0}")]
    Macro(Failure),
    #[error("There is a recording already. Save or discard it in the side panel first.")]
    AlreadyRecording,
    #[error("A macro is running already. Wait for it, or cancel it.")]
    AlreadyRunning,
    #[error("Agents are paused, and recording with them. Resume them first.")]
    Paused,
    #[error("Only a web page can be recorded. Open the site first.")]
    NotAWebPage,
    #[error("{0} is closed to agents, so it cannot be recorded. You can change that in the settings.")]
    SiteDenied(Host),
    #[error("This site has a macro of that name already.")]
    NameTaken,
}
