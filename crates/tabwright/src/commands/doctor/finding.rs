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
    pub fn note(fact: impl ToString, fix: impl ToString) -> Self {
        Self::Note { fact: fact.to_string(), fix: fix.to_string() }
    }

    pub fn failure(fact: impl ToString, fix: impl ToString) -> Self {
        Self::Failure { fact: fact.to_string(), fix: fix.to_string() }
    }
}
