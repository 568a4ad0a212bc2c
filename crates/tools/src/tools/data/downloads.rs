use std::{collections::VecDeque, time::Duration};

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Fault, Result, tab::Download};
use tabwright_protocol::{ErrorCode, extension::downloads::DownloadState};

use crate::{
    arguments::{Shared, mismatched},
    dispatch::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext, argument_words},
    response::Reply,
};

const START_PATIENCE: Duration = Duration::from_secs(10);
const PROGRESS_EVERY_MS: u32 = 2000;

#[derive(Deserialize, JsonSchema)]
pub struct Downloads {
    /// `list` by default.
    #[serde(default)]
    action: Action,
    /// A download's number. Without it, `wait` takes those that are new or running, or else the next to begin.
    id: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    List,
    Wait,
    Cancel,
}

#[derive(Debug, thiserror::Error)]
enum DownloadError {
    #[error("This agent has no download {0}. Call downloads with no arguments to list its own.")]
    Unknown(u32),
    #[error("No download began in {} s. Start one in a tab of yours, or wait again.", START_PATIENCE.as_secs())]
    NoneBegan,
    #[error("{0}. Start it again from the page.")]
    Lost(Download),
    #[error("{0}. Tell them, with ask_user, and then wait again.")]
    Held(Download),
}

impl Fault for DownloadError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Unknown(_) => ErrorCode::NotFound,
            Self::NoneBegan => ErrorCode::Timeout,
            Self::Lost(_) => ErrorCode::DownloadFailed,
            Self::Held(_) => ErrorCode::NeedsUser,
        }
    }
}

impl Tool for Downloads {
    const NAME: &str = "downloads";
    const DESCRIPTION: &str = "Downloads that your tabs started. wait returns the saved file's path.";
    const SHARED: &[Shared] = &[Shared::MaxChars];
    const PANEL_WORDING: PanelWording = &[("cancel", "Cancel a download"), ("", "Check downloads")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        match (self.action, self.id) {
            (Action::Cancel, None) => {
                Err(mismatched("`cancel` needs the download's `id`. The receipt and `list` give it."))
            }
            _ => Ok(Scope::Hub),
        }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let mut downloads = self.chosen(context).await?;
        for download in &mut downloads {
            if self.action == Action::Cancel {
                context.downloads().cancel(download).await?;
            }
            context.downloads().refresh(download, 0).await?;
            while self.action == Action::Wait && download.item.state == DownloadState::Running {
                let (done, total) = (download.item.received_bytes, download.item.total_bytes);
                context.report_progress(done, total, download.to_string());
                context.downloads().refresh(download, PROGRESS_EVERY_MS).await?;
            }
        }
        context.downloads().list().send_modify(|list| {
            for kept in list {
                if let Some(download) = downloads.iter().find(|download| download.number == kept.number) {
                    kept.item = download.item.clone();
                    kept.is_old |= self.action != Action::List && download.has_ended();
                }
            }
        });
        match (self.action, downloads.as_slice()) {
            (_, []) => Ok(Reply::saying("this agent's tabs have started no downloads")),
            (Action::Wait, [only]) if only.item.state == DownloadState::Held => {
                Err(DownloadError::Held(only.clone()).into())
            }
            (Action::Wait, [only]) if only.item.state != DownloadState::Complete => {
                Err(DownloadError::Lost(only.clone()).into())
            }
            _ => Ok(Reply::default()
                .fenced("downloads", downloads.iter().rev().map(|it| format!("{it}\n")).collect::<String>())),
        }
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["action", "id"])
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(self.action == Action::List)
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["id"]).then_some(ArgumentRole::VisitOnly)
    }
}

impl Downloads {
    async fn chosen(&self, context: &ToolContext) -> Result<Vec<Download>> {
        let mut list = context.downloads().list().subscribe();
        let new =
            |list: &VecDeque<Download>| list.iter().filter(|download| !download.is_old).cloned().collect::<Vec<_>>();
        match (self.action, self.id) {
            (_, Some(id)) => {
                let found = list.borrow().iter().find(|download| download.number == id).cloned();
                Ok(vec![found.ok_or(DownloadError::Unknown(id))?])
            }
            (Action::Wait, None) => {
                let began = tokio::time::timeout(START_PATIENCE, list.wait_for(|list| !new(list).is_empty())).await;
                Ok(began.ok().and_then(|list| Some(new(&*list.ok()?))).ok_or(DownloadError::NoneBegan)?)
            }
            (_, None) => Ok(list.borrow().iter().cloned().collect()),
        }
    }
}
