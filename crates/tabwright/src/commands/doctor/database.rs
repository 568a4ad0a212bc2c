use tabwright_store::Database;

use super::Finding;
use crate::Context;

pub fn check(context: &Context) -> Vec<Finding> {
    let state = match Database::open(&context.home) {
        Ok(_) => Finding::Fine("It opens and passes its check.".into()),
        Err(error) => {
            Finding::failure(error, "To start with an empty one, run `tabwright stop` and move tabwright.db away.")
        }
    };
    let set_aside = Database::damaged_copies(&context.home).into_iter().map(|copy| {
        Finding::note(
            format!("A damaged database was set aside as {}. Its log and site memory are not in use.", copy.display()),
            "Delete it, or rescue its rows first with sqlite3's `.recover`.",
        )
    });
    std::iter::once(state).chain(set_aside).collect()
}
