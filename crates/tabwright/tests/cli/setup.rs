#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use base64::prelude::*;
use serde_json::{Value, json};

use crate::user::{User, assert_has, program};

const APPLICATIONS: &str = if cfg!(target_os = "macos") {
    "Library/Application Support"
} else if cfg!(windows) {
    "AppData/Roaming"
} else {
    ".config"
};
const ZED: &str = if cfg!(windows) { "AppData/Roaming/zed/settings.json" } else { ".config/zed/settings.json" };

/// Every file in the user's home folder, except those in `.tabwright`.
fn files(user: &User) -> BTreeMap<PathBuf, String> {
    fn walk(folder: &Path, found: &mut BTreeMap<PathBuf, String>) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_file() {
                found.insert(path.clone(), fs::read_to_string(path).unwrap());
            } else if !path.ends_with(".tabwright") {
                walk(&path, found);
            }
        }
    }
    let mut found = BTreeMap::new();
    walk(&user.path(""), &mut found);
    found
}

fn settings(user: &User, file: &str) -> Value {
    if file.ends_with(".toml") {
        toml_edit::de::from_str(&user.read(file)).unwrap()
    } else {
        serde_json::from_str(&user.read(file)).unwrap()
    }
}

#[test]
fn each_client_is_registered_where_it_looks_and_removed_without_a_trace() {
    let desktop = format!("{APPLICATIONS}/Claude/claude_desktop_config.json");
    let vscode = format!("{APPLICATIONS}/Code/User/mcp.json");
    for (options, file, list) in [
        ("claude-code", ".claude.json", "mcpServers"),
        ("claude-code --scope project", "project/.mcp.json", "mcpServers"),
        ("claude-desktop", &desktop, "mcpServers"),
        ("cursor", ".cursor/mcp.json", "mcpServers"),
        ("cursor --scope project", "project/.cursor/mcp.json", "mcpServers"),
        ("vscode", &vscode, "servers"),
        ("vscode --scope project", "project/.vscode/mcp.json", "servers"),
        ("codex", ".codex/config.toml", "mcp_servers"),
        ("codex --scope project", "project/.codex/config.toml", "mcp_servers"),
        ("gemini", ".gemini/settings.json", "mcpServers"),
        ("antigravity", ".gemini/config/mcp_config.json", "mcpServers"),
        ("windsurf", ".codeium/windsurf/mcp_config.json", "mcpServers"),
        ("zed", ZED, "context_servers"),
    ] {
        let user = User::new();
        user.succeeds(&format!("setup --yes --client {options}"));
        let entry = &settings(&user, file)[list]["tabwright"];
        assert_eq!((entry["command"].as_str(), entry.get("env")), (program().to_str(), None), "{options}");
        assert!(list != "servers" || entry["type"] == "stdio");
        assert!(user.path(".tabwright/extension/manifest.json").exists());

        let installed = files(&user);
        assert!(!user.succeeds(&format!("setup --yes --client {options}")).contains("(written)"), "{options}");
        assert_eq!(files(&user), installed);
        user.succeeds(&format!("setup --yes --remove --client {options}"));
        assert_eq!(files(&user), BTreeMap::new(), "{options}");
        assert_eq!(fs::read_dir(user.path("project")).unwrap().count(), 0, "{options}");
    }
}

fn user_with_clients() -> User {
    let user = User::new();
    user.write(
        ".claude.json",
        "{\n  \"z\": 1.50,\n  \"mcpServers\": {\n    \"other\": { \"command\": \"é\" }\n  },\n  \"a\": 2\n}",
    );
    user.write(
        ".claude/settings.json",
        "{\n\t\"permissions\": {\n\t\t\"deny\": [\n\t\t\t\"WebFetch\"\n\t\t]\n\t}\n}\n",
    );
    user.write(".claude/CLAUDE.md", "# Mine\r\n\r\nBe brief.\r\n");
    user.write(ZED, "\u{feff}// Zed\r\n{\r\n    \"theme\": \"One\", // dark\r\n}\r\n");
    user.write(
        ".codex/config.toml",
        "# Codex\r\nmodel = \"x\"\r\n\r\n[mcp_servers.other] # keep\r\ncommand = \"o\"\r\n",
    );
    user.write(".gemini/antigravity/mcp_config.json", "{\"a\": 1}");
    user
}

#[test]
fn found_clients_keep_their_comments_and_line_ends_and_removal_restores_them() {
    let user = user_with_clients();
    let before = files(&user);
    let report = user.succeeds("setup --yes");
    assert!(!report.contains("Gemini CLI") && !report.contains("Cursor"), "{report}");
    assert_has(&user.read(".gemini/antigravity/mcp_config.json"), &json!(program()).to_string());
    assert_has(&user.read(".claude/skills/tabwright/SKILL.md"), "name: tabwright");
    assert_has(&user.read(".claude/settings.json"), "\t\t\t\"Edit(~/.tabwright/config.toml)\"");
    assert_has(&user.read(".codex/rules/tabwright.rules"), r#""sites"], decision = "forbidden""#);
    for (file, kept) in [(ZED, "// dark"), (".codex/config.toml", "# keep"), (".claude/CLAUDE.md", "Be brief.")] {
        let text = user.read(file);
        assert!(
            text.contains(kept) && text.contains("tabwright") && !text.replace("\r\n", "").contains('\n'),
            "{text:?}"
        );
    }
    user.succeeds("setup --yes --remove");
    let mut after = files(&user);
    // A one-line object stays spread over several lines once it has been edited, so compare this file as JSON.
    let one_line = user.path(".gemini/antigravity/mcp_config.json");
    assert_eq!(settings(&user, one_line.to_str().unwrap()), json!({ "a": 1 }));
    after.insert(one_line.clone(), before[&one_line].clone());
    assert_eq!(after, before);
}

#[test]
fn mixed_line_endings_and_a_missing_final_newline_are_kept() {
    let user = User::new();
    user.write(".codex/config.toml", "# Codex\nmodel = \"x\"\r\n\n[tui]\r\na = true");
    user.write(".codex/AGENTS.md", "# Mine\r\n\nBe brief.\n");
    let before = files(&user);
    user.succeeds("setup --yes");
    user.succeeds("setup --yes --remove");
    assert_eq!(files(&user), before);
}

#[test]
fn a_dry_run_shows_the_lines_and_changes_nothing() {
    let user = user_with_clients();
    let before = files(&user);
    assert_has(&user.succeeds("setup --dry-run"), "+ [mcp_servers.tabwright]");
    assert_has(&user.fails("setup"), "pass --yes");
    assert_eq!(files(&user), before);
    assert!(!user.path(".tabwright/extension").exists());
}

#[test]
fn a_file_that_cannot_be_edited_safely_is_left_alone_and_the_rest_go_on() {
    for (client, file, text, reason) in [
        ("cursor", ".cursor/mcp.json", "{\n  \"a\": 1\n  \"b\": 2\n}", "line 2"),
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": []}", "not an object"),
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": {}, \"mcpServers\": {}}", "twice"),
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": {\"tabwright\": {\"url\": \"x\"}}}", "by URL"),
        ("codex", ".codex/config.toml", "a = 1\n\nb = \n", "line 3"),
        ("codex", ".codex/AGENTS.md", "Mine\n<!-- tabwright:start -->\nAlso mine\n", "line 2"),
    ] {
        let user = User::new();
        user.write(file, text);
        assert_has(&user.fails(&format!("setup --yes --client {client},zed")), reason);
        assert_eq!(user.read(file), text);
        assert_has(&user.read(ZED), &json!(program()).to_string());
    }
}

#[test]
fn an_entry_keeps_the_persons_options_and_gains_the_home_and_port() {
    let mut user = User::new();
    let home = user.path("elsewhere").display().to_string();
    user.variables = vec![("TABWRIGHT_HOME", home.clone()), ("TABWRIGHT_PORT", "4321".into())];
    let old = json!({ "command": "/old/tabwright", "args": ["--tools", "core"], "env": { "A": "1" } });
    let file = if cfg!(unix) { "dotfiles/mcp.json" } else { ".cursor/mcp.json" };
    user.write(file, &json!({ "mcpServers": { "tabwright": old } }).to_string());
    #[cfg(unix)]
    {
        fs::set_permissions(user.path(file), fs::Permissions::from_mode(0o640)).unwrap();
        fs::create_dir(user.path(".cursor")).unwrap();
        symlink(user.path(file), user.path(".cursor/mcp.json")).unwrap();
    }

    let report = user.succeeds("setup --yes --client cursor,codex");
    let env = json!({ "A": "1", "TABWRIGHT_HOME": home, "TABWRIGHT_PORT": "4321" });
    let entry = json!({ "command": program(), "args": ["--tools", "core"], "env": env });
    assert_eq!(settings(&user, file)["mcpServers"]["tabwright"], entry);
    assert_eq!(settings(&user, ".codex/config.toml")["mcp_servers"]["tabwright"]["env"]["TABWRIGHT_PORT"], "4321");
    #[cfg(unix)]
    assert_eq!(user.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o640);

    let link: url::Url = report.split_whitespace().find(|word| word.starts_with("cursor://")).unwrap().parse().unwrap();
    let config = link.query_pairs().find(|(key, _)| key == "config").unwrap().1;
    let linked: Value = serde_json::from_slice(&BASE64_STANDARD.decode(&*config).unwrap()).unwrap();
    assert_eq!(linked["command"], json!(program()));
}

#[test]
fn a_shared_section_stays_while_another_client_uses_it() {
    let user = User::new();
    user.succeeds("setup --yes --scope project --client cursor,codex --skip skill,deny-rules");
    assert_eq!(files(&user).len(), 3);
    assert_eq!(user.read("project/AGENTS.md").matches("tabwright:start").count(), 1);
    user.succeeds("setup --yes --scope project --client cursor --remove");
    assert!(user.path("project/AGENTS.md").exists() && !user.path("project/.cursor").exists());
    assert_has(&user.fails("setup --yes --scope project --client windsurf"), "no project settings");
}

#[test]
fn geminis_deny_rules_are_valid_toml() {
    let user = User::new();
    user.succeeds("setup --yes --client gemini");
    let rule = &settings(&user, ".gemini/policies/tabwright.toml")["rule"][0];
    assert_eq!((&rule["decision"], &rule["commandPrefix"][0]), (&json!("deny"), &json!("tabwright sites")));
}

#[test]
fn a_wrapped_or_remote_entry_is_left_alone() {
    let wrapped = json!({"command": "cmd", "args": ["/c", "tabwright"]});
    let remote = json!({"url": "http://127.0.0.1:1/mcp", "headers": {"Authorization": "Bearer x"}});
    for (entry, removes) in [(wrapped, ""), (remote.clone(), ""), (remote, "--remove")] {
        let (user, text) = (User::new(), json!({"mcpServers": {"tabwright": entry}}).to_string());
        user.write(".cursor/mcp.json", &text);
        user.run_with_input(format!("setup --yes --client cursor {removes}").trim(), "");
        assert_eq!(user.read(".cursor/mcp.json"), text);
    }
}

#[test]
fn a_home_variable_that_is_no_longer_set_is_removed_from_the_entry() {
    let user = User::new();
    let entry = json!({"command": "tabwright", "env": {"TABWRIGHT_HOME": "/old", "LANG": "C"}});
    user.write(".cursor/mcp.json", &json!({"mcpServers": {"tabwright": entry}}).to_string());
    user.succeeds("setup --yes --client cursor");
    assert_eq!(settings(&user, ".cursor/mcp.json")["mcpServers"]["tabwright"]["env"], json!({"LANG": "C"}));
}

#[test]
fn no_option_can_hide_a_command_from_a_deny_rule() {
    let user = User::new();
    for options in ["--tools all", "--port=18742"] {
        assert_has(&user.fails(&format!("{options} sites allow example.com")), "options go after the command");
    }
}
