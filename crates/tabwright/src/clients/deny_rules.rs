//! Deny rules, in each client's own format, that stop an agent from using its shell to loosen Tabwright's policy.
//!
//! The rules match the text of a command. They stop an agent that a page has misled, but a determined program can get
//! around them.

use tabwright_store::files::canonicalize_if_present;

use super::{Folders, SERVER_NAME, ServerEntry};

/// The commands that can grant something, reveal the browser's secret, or remove these rules. Each is denied with
/// all its subcommands, because a rule for `sites allow` would miss an option placed between the two words. A leading
/// `--port` is denied for the same reason.
const COMMANDS: [&str; 9] =
    ["sites", "uploads", "secrets", "doors", "pair", "extension", "setup", "--launch", "--port"];
const WINDOWS_NAME: &str = "tabwright.exe";
const REASON: &str = "Only the person changes what Tabwright allows. Ask them.";

pub fn claude_code(folders: &Folders) -> Vec<String> {
    // Claude Code's rules use POSIX paths on every system, and start an absolute path with two slashes.
    let home = match folders.tabwright_home.strip_prefix(canonicalize_if_present(&folders.user_home)) {
        Ok(inside) => format!("~/{}", inside.display()),
        Err(_) => match folders.tabwright_home.display().to_string().split_once(":\\") {
            Some((drive, path)) if cfg!(windows) => format!("//{}/{path}", drive.to_lowercase()),
            _ => format!("/{}", folders.tabwright_home.display()),
        },
    }
    .replace('\\', "/");
    // On Windows, the program's name may have its ending, and after that the quote that closes its path.
    let programs = [SERVER_NAME.to_owned(), format!("{WINDOWS_NAME}*")];
    let commands: Vec<String> = (["Bash", "PowerShell"].iter())
        .flat_map(|shell| programs.iter().map(move |program| (shell, program)))
        .flat_map(|(shell, program)| COMMANDS.map(|command| format!("{shell}(*{program} {command}*)")))
        .collect();
    let reads = ["*.secret", "secrets.json", "extension/**", "profile/**"].map(|file| format!("Read({home}/{file})"));
    let edits = ["config.toml", "*.secret", "secrets.json", "extension/**"].map(|file| format!("Edit({home}/{file})"));
    [commands.as_slice(), &reads, &edits].concat()
}

pub fn codex(server: &ServerEntry) -> String {
    let programs = quoted_list([SERVER_NAME, WINDOWS_NAME, &server.command]);
    let rule = |command: &str| {
        format!(
            "prefix_rule(pattern = [[{programs}], {command:?}], decision = \"forbidden\", justification = {REASON:?})\n"
        )
    };
    format!("# Written by `tabwright setup`.\n{}", COMMANDS.map(rule).concat())
}

pub fn gemini(server: &ServerEntry) -> String {
    let prefixes: Vec<String> = [SERVER_NAME, WINDOWS_NAME, &server.command]
        .iter()
        .flat_map(|program| COMMANDS.map(|command| format!("{program} {command}")))
        .collect();
    format!(
        "# Written by `tabwright setup`. {REASON}\n[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = [{}]\n\
         decision = \"deny\"\npriority = 900\n",
        quoted_list(prefixes.iter().map(String::as_str))
    )
}

/// Quotes each item as a JSON string, which is also valid in TOML (Gemini CLI) and in Starlark (Codex).
fn quoted_list<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    items.into_iter().map(|item| serde_json::Value::from(item).to_string()).collect::<Vec<_>>().join(", ")
}
