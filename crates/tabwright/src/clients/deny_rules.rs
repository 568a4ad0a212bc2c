//! Clients' own deny rules, which keep an agent's shell from loosening Tabwright's policy.
//!
//! They match how a command is written, so they stop a misled agent, not a determined program.

use super::{Launch, NAME, Places};

/// The commands that can grant something, reveal the browser's secret, or remove these rules. Each is refused whole,
/// as is a leading `--port`, since an option in between would defeat a longer prefix.
const COMMANDS: [&str; 8] = ["sites", "uploads", "secrets", "doors", "pair", "extension", "setup", "--port"];
const REASON: &str = "Only the person changes what Tabwright allows. Ask them.";

pub fn claude_code(places: &Places) -> Vec<String> {
    let user_home = dunce::canonicalize(&places.user_home).unwrap_or_else(|_| places.user_home.clone());
    // Rules spell paths as POSIX does on every system, and begin an absolute one with two slashes.
    let home = match places.tabwright_home.strip_prefix(user_home) {
        Ok(inside) => format!("~/{}", inside.display()),
        Err(_) => {
            format!("//{}", places.tabwright_home.display().to_string().replacen(':', "", 1).trim_start_matches('/'))
        }
    }
    .replace('\\', "/");
    let commands = COMMANDS.map(|command| format!("Bash(*{NAME} {command}*)"));
    let reads = ["*.secret", "secrets.json", "extension/**", "profile/**"].map(|file| format!("Read({home}/{file})"));
    let edits = ["config.toml", "*.secret", "secrets.json", "extension/**"].map(|file| format!("Edit({home}/{file})"));
    [commands.as_slice(), &reads, &edits].concat()
}

pub fn codex(launch: &Launch) -> String {
    let programs = quoted_list([NAME, &launch.command]);
    let rule = |command: &str| {
        format!(
            "prefix_rule(pattern = [[{programs}], {command:?}], decision = \"forbidden\", justification = {REASON:?})\n"
        )
    };
    format!("# Written by `tabwright setup`.\n{}", COMMANDS.map(rule).concat())
}

pub fn gemini(launch: &Launch) -> String {
    let prefixes: Vec<String> = [NAME, &launch.command]
        .iter()
        .flat_map(|program| COMMANDS.map(|command| format!("{program} {command}")))
        .collect();
    format!(
        "# Written by `tabwright setup`. {REASON}\n[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = [{}]\n\
         decision = \"deny\"\npriority = 900\n",
        quoted_list(prefixes.iter().map(String::as_str))
    )
}

/// A JSON string is also a string of TOML and of Starlark.
fn quoted_list<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    items.into_iter().map(|item| serde_json::Value::from(item).to_string()).collect::<Vec<_>>().join(", ")
}
