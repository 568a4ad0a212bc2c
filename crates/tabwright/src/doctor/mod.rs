//! The checks of `tabwright doctor`, one a file. None changes a setting.

pub mod clients;
pub mod config;
pub mod database;
pub mod extension;
pub mod home;
pub mod hub;
pub mod pause;
pub mod permissions;
pub mod port;
pub mod profiles;
pub mod round_trip;

pub enum Finding {
    Fine(String),
    /// Worth knowing, but agents can work.
    Note {
        fact: String,
        fix: String,
    },
    Failure {
        fact: String,
        fix: String,
    },
}

impl Finding {
    fn note(fact: impl ToString, fix: impl ToString) -> Self {
        Self::Note { fact: fact.to_string(), fix: fix.to_string() }
    }

    fn failure(fact: impl ToString, fix: impl ToString) -> Self {
        Self::Failure { fact: fact.to_string(), fix: fix.to_string() }
    }
}
