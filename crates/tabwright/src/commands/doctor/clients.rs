//! Checks each MCP client's entry for Tabwright.

use std::{path::Path, process::Stdio, time::Duration};

use tabwright_protocol::VERSION;
use tokio::{process::Command, time::timeout};

use super::Finding;
use crate::{
    clients::{Client, Folders, MANAGED_VARIABLES, Scope, ServerEntry},
    context::Context,
};

const VERSION_TIMEOUT: Duration = Duration::from_secs(5);

pub async fn check(context: &Context) -> Vec<Finding> {
    let folders = match Folders::locate(context.home.path().into()) {
        Ok(folders) => folders,
        Err(error) => return vec![Finding::note(format!("Cannot look for clients: {error}."), "Set HOME.")],
    };
    let mut findings = Vec::new();
    for client in Client::all() {
        let earlier_findings = findings.len();
        // When run in the user's home folder, both scopes name the same files, so check them only once.
        let scopes = [Scope::User, Scope::Project].into_iter();
        for scope in scopes.filter(|scope| *scope == Scope::User || folders.project != folders.user_home) {
            let Some(path) = client.server_file(scope, &folders) else { continue };
            let file =
                SettingsFile { client, scope, title: format!("{} ({})", client.title(), folders.abbreviate(&path)) };
            match client.server_entry(scope, &folders) {
                Ok(Some(server)) => findings.push(file.check_entry(&server, context).await),
                Ok(None) => {}
                Err(error) => findings
                    .push(file.failure(&format!("cannot read its settings, {error:#}"), "Correct that, then run")),
            }
        }
        if findings.len() == earlier_findings && client.is_installed(&folders) {
            let fix = format!("To use it, run `tabwright setup --client {}`.", client.flag());
            let fact = format!("{} is installed, but Tabwright is not registered in it.", client.title());
            findings.push(Finding::note(fact, fix));
        }
    }
    if findings.is_empty() {
        let fix = "`tabwright setup` prints the entry for any other.";
        findings.push(Finding::note("No known MCP client is installed.", fix));
    }
    findings
}

struct SettingsFile {
    client: Client,
    scope: Scope,
    /// The client's name and the file's path, for display.
    title: String,
}

impl SettingsFile {
    async fn check_entry(&self, server: &ServerEntry, context: &Context) -> Finding {
        let command = &server.command;
        let pass = Finding::Pass(self.title.clone());
        // An entry that connects by URL has no program to check.
        if command.is_empty() {
            return pass;
        }
        let Ok(program) = which::which(command) else {
            return self.failure(&format!("starts {command}, which is not there"), "Run");
        };
        let own = ServerEntry::of(context);
        if let Some(name) = MANAGED_VARIABLES.iter().find(|name| server.env.get(**name) != own.env.get(**name)) {
            return Finding::note(
                format!("{} has another {name} than this shell, so these checks may not apply to it.", self.title),
                format!("Give both the same {name}."),
            );
        }
        // Anyone could have written a project's file, so never run the program that it names.
        if self.scope == Scope::Project || program.file_stem().is_none_or(|name| name != "tabwright") {
            return pass;
        }
        match version_of(&program).await {
            Some(version) if version == VERSION => pass,
            Some(version) => {
                self.failure(&format!("starts version {version} ({command}), but this is {VERSION}"), "Run")
            }
            None => self.failure(&format!("starts {command}, which does not run"), "Run"),
        }
    }

    fn failure(&self, fact: &str, fix_prefix: &str) -> Finding {
        let scope = if self.scope == Scope::Project { " --scope project" } else { "" };
        Finding::failure(
            format!("{} {fact}.", self.title),
            format!("{fix_prefix} `tabwright setup --client {}{scope}`.", self.client.flag()),
        )
    }
}

async fn version_of(program: &Path) -> Option<String> {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).kill_on_drop(true).output();
    let output = timeout(VERSION_TIMEOUT, output).await.ok()?.ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().strip_prefix("tabwright ")?.into())
}
