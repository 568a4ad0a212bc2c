//! Why an extraction ended. The names of the variants appear in the reply.

use tabwright_browser::Failure;

#[derive(Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum StopReason {
    /// The call asked for no paging, and its one page has been read.
    Done,
    LimitReached,
    EmptyPage,
    DuplicatePage,
    /// These fields were filled on earlier pages, and are nearly empty on this one.
    FillRateDeviation(Vec<String>),
    MaxPages,
    /// `next` is gone or disabled.
    LastPage,
    EndOfList,
    /// The list scrolls no further, but the page states more rows or columns than were read.
    Incomplete,
    RateLimited,
    /// The server refused a request, and the page moved on to the next one without repeating it.
    PageSkipped,
    HttpError(u16),
    SizeLimit,
    TimeLimit,
    Cancelled,
    Error(Failure),
}

/// The result of a step that may end the extraction.
pub type OrStop<T> = Result<T, StopReason>;

impl From<Failure> for StopReason {
    fn from(failure: Failure) -> Self {
        Self::Error(failure)
    }
}

impl StopReason {
    /// False if the extraction simply reached the end of the list, or a limit that the caller set.
    pub fn is_failure(&self) -> bool {
        self.may_have_more() && !matches!(self, Self::LimitReached | Self::MaxPages)
    }

    /// Whether repeating the call from a later page may give more rows.
    pub fn may_have_more(&self) -> bool {
        !matches!(
            self,
            Self::Done | Self::EmptyPage | Self::DuplicatePage | Self::LastPage | Self::EndOfList | Self::Incomplete
        )
    }
}
