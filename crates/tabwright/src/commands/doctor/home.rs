use super::Finding;
use crate::Context;

pub fn check(context: &Context) -> Finding {
    let home = context.home.path();
    match tempfile::tempfile_in(home) {
        Ok(_) => Finding::Fine(home.display().to_string()),
        Err(error) => Finding::failure(
            format!("Cannot write in {}: {error}.", home.display()),
            "Make it yours and writable, or set TABWRIGHT_HOME to another folder.",
        ),
    }
}
