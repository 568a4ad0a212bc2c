use tabwright_store::{ConfigFile, Secrets};

use super::Finding;
use crate::Context;

pub fn check(context: &Context) -> Vec<Finding> {
    let file = ConfigFile::new(&context.home);
    let config = match file.current() {
        Ok(config) => config,
        Err(error) => return vec![Finding::failure(error, "Correct the file. It applies again at once.")],
    };
    let (rules, folders) = (config.sites.iter().count(), config.uploads.folders.len());
    let mut findings = vec![Finding::Fine(format!("Site rules: {rules}. Upload folders: {folders}."))];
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
