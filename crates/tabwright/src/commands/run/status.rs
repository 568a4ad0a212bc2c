use tabwright_protocol::ErrorCode;

/// How a run or a batch ended. Each value is the exit code that the command's help documents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunStatus {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    NeedsUser = 3,
    NoBrowser = 4,
    Unknown = 5,
    Interrupted = 130,
}

impl RunStatus {
    pub fn of(error: Option<ErrorCode>) -> Self {
        use ErrorCode::*;
        match error {
            None => Self::Done,
            Some(BadArguments) => Self::BadInput,
            Some(NeedsUser | NeedsPermission | Denied | Paused) => Self::NeedsUser,
            Some(NoHub | NoBrowser | BrowserReconnecting) => Self::NoBrowser,
            Some(OutcomeUnknown) => Self::Unknown,
            Some(_) => Self::Failed,
        }
    }

    /// Whether a batch must stop, because every later row would run into the same problem.
    pub fn stops_batch(self) -> bool {
        !matches!(self, Self::Done | Self::Failed | Self::BadInput)
    }
}
