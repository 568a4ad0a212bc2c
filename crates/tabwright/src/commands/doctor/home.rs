//! Checks the home folder and the files in it.

use std::fs;

use tabwright_store::{ConfigFile, Database, Secrets};

use super::Finding;
use crate::{context::Context, platform};

pub fn check_writable(context: &Context) -> Finding {
    let home = context.home.path();
    match tempfile::tempfile_in(home) {
        Ok(_) => Finding::Pass(home.display().to_string()),
        Err(error) => Finding::failure(
            format!("Cannot write in {}: {error}.", home.display()),
            "Make it yours and writable, or set TABWRIGHT_HOME to another folder.",
        ),
    }
}

pub fn check_permissions(context: &Context) -> Finding {
    let home = context.home.path();
    let files = fs::read_dir(home).into_iter().flatten().flatten().map(|entry| entry.path());
    let keys = files.filter(|file| file.extension().is_some_and(|extension| extension == "secret"));
    let private = [home.into(), home.join("secrets.json"), home.join("extension/pairing.json")].into_iter().chain(keys);
    let open: Vec<_> =
        private.filter(|path| platform::is_accessible_to_others(path)).map(|path| format!("{path:?}")).collect();
    if open.is_empty() {
        return Finding::Pass("Only you can read the home and its secrets.".into());
    }
    Finding::failure(
        "Other users of this computer can read the home or its secrets.",
        format!("Run `chmod go-rwx {}`.", open.join(" ")),
    )
}

pub fn check_config(context: &Context) -> Vec<Finding> {
    let file = ConfigFile::new(&context.home);
    let config = match file.current() {
        Ok(config) => config,
        Err(error) => return vec![Finding::failure(error, "Correct the file. It applies again at once.")],
    };
    let (rules, folders) = (config.sites.iter().count(), config.uploads.folders.len());
    let mut findings = vec![Finding::Pass(format!("Site rules: {rules}. Upload folders: {folders}."))];
    let fix = "Set `version = 2` at the top of the file to keep each rule to its port, or take the port off the rule.";
    findings.extend(config.port_warnings().map(|warning| Finding::note(warning, fix)));
    for folder in config.uploads.folders.iter().filter(|folder| !folder.is_dir()) {
        findings.push(Finding::note(
            format!("The upload folder {} does not exist.", folder.display()),
            format!("Run `tabwright uploads revoke {folder:?}`."),
        ));
    }
    if let Some(browser) = config.browser.as_ref().filter(|browser| which::which(browser).is_err()) {
        findings.push(Finding::note(
            format!("The browser {} is not a program.", browser.display()),
            format!("Correct `browser` in {}.", file.path().display()),
        ));
    }
    let unreadable_secrets = Secrets::new(&context.home).list().err();
    findings
        .extend(unreadable_secrets.map(|error| Finding::failure(error, "`tabwright secrets set` stores each again.")));
    findings
}

pub fn check_database(context: &Context) -> Vec<Finding> {
    let state = match Database::open(&context.home) {
        Ok(_) => Finding::Pass("It opens and passes its check.".into()),
        Err(error) => {
            Finding::failure(error, "To start with an empty one, run `tabwright stop` and move tabwright.db away.")
        }
    };
    let damaged_copies = Database::damaged_copies(&context.home).into_iter().map(|copy| {
        Finding::note(
            format!("A damaged database was set aside as {}. Its log and site memory are not in use.", copy.display()),
            "Delete it, or rescue its rows first with sqlite3's `.recover`.",
        )
    });
    std::iter::once(state).chain(damaged_copies).collect()
}
