use std::fs;

use super::Finding;
use crate::{Context, platform};

pub fn check(context: &Context) -> Finding {
    let home = context.home.path();
    let files = fs::read_dir(home).into_iter().flatten().flatten().map(|entry| entry.path());
    let keys = files.filter(|file| file.extension().is_some_and(|ending| ending == "secret"));
    let private = [home.into(), home.join("secrets.json"), home.join("extension/pairing.json")].into_iter().chain(keys);
    let open: Vec<_> =
        private.filter(|path| platform::is_open_to_others(path)).map(|path| format!("{path:?}")).collect();
    if open.is_empty() {
        return Finding::Fine("Only you can read the home and its secrets.".into());
    }
    Finding::failure(
        "Other users of this computer can read the home or its secrets.",
        format!("Run `chmod go-rwx {}`.", open.join(" ")),
    )
}
