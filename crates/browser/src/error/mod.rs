use std::{error::Error, fmt};

use tabwright_protocol::ErrorCode;

pub type Result<T> = std::result::Result<T, Failure>;

/// An error that an agent can act on. It displays as "What happened. What to do next."
pub trait Fault: Error + Send + Sync + 'static {
    fn code(&self) -> ErrorCode;

    /// Page text that goes with the error, such as a list of candidates. The renderer fences it.
    fn page_text(&self) -> Option<String> {
        None
    }
}

/// Any `Fault`, so that each area keeps its own enum.
#[derive(Debug)]
pub struct Failure(Box<dyn Fault>);

impl Failure {
    pub fn code(&self) -> ErrorCode {
        self.0.code()
    }

    pub fn page_text(&self) -> Option<String> {
        self.0.page_text()
    }

    pub fn downcast_ref<F: Fault>(&self) -> Option<&F> {
        (&*self.0 as &dyn Error).downcast_ref()
    }
}

impl<F: Fault> From<F> for Failure {
    fn from(fault: F) -> Self {
        Self(Box::new(fault))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
