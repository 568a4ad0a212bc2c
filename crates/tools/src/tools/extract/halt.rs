//! Why an extraction ended.

use tabwright_browser::Failure;

#[derive(Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Halt {
    /// The one page of an extraction that does not page has been read.
    Done,
    LimitReached,
    EmptyPage,
    DuplicatePage,
    /// With the fields that collapsed.
    FillRateDeviation(Vec<String>),
    MaxPages,
    /// `next` is gone or disabled.
    LastPage,
    EndOfList,
    RateLimited,
    /// The site refused a request, and went on to the next without repeating it.
    PageSkipped,
    HttpError(u16),
    SizeLimit,
    TimeLimit,
    Cancelled,
    Error(Failure),
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Error(failure)
    }
}

impl Halt {
    /// Whether something went wrong, as against the list or the caller's own limit having ended.
    pub fn is_trouble(&self) -> bool {
        self.leaves_more() && !matches!(self, Self::LimitReached | Self::MaxPages)
    }

    /// Whether the list may hold rows that were not read.
    pub fn leaves_more(&self) -> bool {
        !matches!(self, Self::Done | Self::EmptyPage | Self::DuplicatePage | Self::LastPage | Self::EndOfList)
    }
}
