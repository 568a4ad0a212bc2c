use crate::terminal::sanitize;

pub enum Finding {
    Pass(String),
    /// A problem that does not stop agents from working.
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
    pub fn note(fact: impl ToString, fix: impl ToString) -> Self {
        Self::Note { fact: fact.to_string(), fix: fix.to_string() }
    }

    pub fn failure(fact: impl ToString, fix: impl ToString) -> Self {
        Self::Failure { fact: fact.to_string(), fix: fix.to_string() }
    }
}

/// Prints findings as they come in, and counts the failures.
#[derive(Default)]
pub struct Report {
    pub failures: usize,
}

impl Report {
    pub fn add(&mut self, subject: &str, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            self.failures += usize::from(matches!(finding, Finding::Failure { .. }));
            let (level, fact, fix) = match finding {
                Finding::Pass(fact) => ("ok", fact, None),
                Finding::Note { fact, fix } => ("note", fact, Some(fix)),
                Finding::Failure { fact, fix } => ("FAIL", fact, Some(fix)),
            };
            println!("{level:<6}{subject:<13}{}", sanitize(&fact));
            if let Some(fix) = fix {
                println!("{:<19}→ {}", "", sanitize(&fix));
            }
        }
    }
}
