use std::{path::Path, process::Stdio, time::Duration};

use tabwright_protocol::VERSION;
use tokio::{process::Command, time::timeout};

use super::Finding;
use crate::{
    Context,
    clients::{Client, Launch, Places, Scope},
};

const VERSION_PATIENCE: Duration = Duration::from_secs(5);

pub async fn check(context: &Context) -> Vec<Finding> {
    let places = match Places::locate(context.home.path().into()) {
        Ok(places) => places,
        Err(error) => return vec![Finding::note(format!("Cannot look for clients: {error}."), "Set HOME.")],
    };
    let mut findings = Vec::new();
    for client in Client::all() {
        let known = findings.len();
        // In the home folder, a project's files are the user's.
        let scopes = [Scope::User, Scope::Project].into_iter();
        for scope in scopes.filter(|scope| *scope == Scope::User || places.project != places.user_home) {
            let Some(file) = client.server_file(scope, &places) else { continue };
            let entry = Entry { client, scope, file: places.shorten(&file) };
            match client.registration(scope, &places) {
                Ok(Some(launch)) => findings.push(entry.judge(&launch, context, &places).await),
                Ok(None) => {}
                Err(error) => findings
                    .push(entry.failure(&format!("cannot read its settings, {error:#}"), "Correct that, then run")),
            }
        }
        if findings.len() == known && client.is_installed(&places) {
            let fix = format!("To use it, run `tabwright setup --client {}`.", client.flag());
            findings.push(Finding::note(
                format!("{} is installed, but Tabwright is not registered in it.", client.title()),
                fix,
            ));
        }
    }
    if findings.is_empty() {
        findings.push(Finding::note(
            "No known MCP client is installed.",
            "`tabwright setup` prints the entry for any other.",
        ));
    }
    findings
}

struct Entry {
    client: Client,
    scope: Scope,
    file: String,
}

impl Entry {
    async fn judge(&self, launch: &Launch, context: &Context, places: &Places) -> Finding {
        let command = &launch.command;
        let fine = Finding::Fine(format!("{} ({})", self.client.title(), self.file));
        if command.is_empty() {
            return fine;
        }
        let Ok(program) = which::which(command) else {
            return self.failure(&format!("starts {command}, which is not there"), "Run");
        };
        let own = Launch::of(context, places);
        if let Some(name) =
            ["TABWRIGHT_HOME", "TABWRIGHT_PORT"].iter().find(|name| launch.env.get(**name) != own.env.get(**name))
        {
            return Finding::note(
                format!(
                    "{} ({}) has another {name} than this shell, so these checks may not apply to it.",
                    self.client.title(),
                    self.file
                ),
                format!("Give both the same {name}."),
            );
        }
        // A project's file may have come from anyone, so the program that it names is never run.
        if self.scope == Scope::Project || program.file_stem().is_none_or(|name| name != "tabwright") {
            return fine;
        }
        match version_of(&program).await {
            Some(version) if version == VERSION => fine,
            Some(version) => {
                self.failure(&format!("starts version {version} ({command}), but this is {VERSION}"), "Run")
            }
            None => self.failure(&format!("starts {command}, which does not run"), "Run"),
        }
    }

    fn failure(&self, fact: &str, fix_opening: &str) -> Finding {
        let scope = if self.scope == Scope::Project { " --scope project" } else { "" };
        Finding::failure(
            format!("{} ({}) {fact}.", self.client.title(), self.file),
            format!("{fix_opening} `tabwright setup --client {}{scope}`.", self.client.flag()),
        )
    }
}

async fn version_of(program: &Path) -> Option<String> {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).kill_on_drop(true).output();
    let output = timeout(VERSION_PATIENCE, output).await.ok()?.ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().strip_prefix("tabwright ")?.into())
}
