//! Where each MCP client keeps its settings, and what `setup` changes there.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{Change, Edit, Folders, Part, SERVER_NAME, ServerEntry, ServerFormat, deny_rules};
use crate::platform::{self, folder_from_env};

const SKILL: &str = include_str!("../../../../skills/tabwright/SKILL.md");
const CLAUDE_DESKTOP_FILE: &str = "claude_desktop_config.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    Vscode,
    Codex,
    Gemini,
    Antigravity,
    Devin,
    Windsurf,
    Zed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Scope {
    /// Every project of this user
    User,
    /// The current folder
    Project,
}

impl Client {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Cursor => "Cursor",
            Self::Vscode => "VS Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Antigravity => "Antigravity",
            Self::Devin => "Devin",
            Self::Windsurf => "Windsurf",
            Self::Zed => "Zed",
        }
    }

    /// What the person must know once `setup` has changed this client's files.
    pub fn advice(self) -> Option<&'static str> {
        (self == Self::ClaudeDesktop).then_some(
            "A running Claude Desktop can overwrite this change. If it is running, quit it and run setup again.",
        )
    }

    /// The value that selects this client in `--client`.
    pub fn flag(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    pub fn is_installed(self, folders: &Folders) -> bool {
        let program = match self {
            Self::ClaudeCode => "claude".into(),
            Self::Vscode => "code".into(),
            _ => self.flag(),
        };
        // Antigravity also creates `~/.gemini`, so that folder does not show that Gemini CLI is installed.
        (self != Self::Gemini && self.user_folder(folders).is_dir())
            || self.server_file(Scope::User, folders).is_some_and(|file| file.exists())
            || which::which(program).is_ok()
    }

    pub fn user_folder(self, folders: &Folders) -> PathBuf {
        let home = &folders.user_home;
        match self {
            Self::ClaudeCode => folder_from_env("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude")),
            Self::ClaudeDesktop => {
                unshadowed(platform::claude_desktop_folder(home), platform::application_settings(home).join("Claude"))
            }
            Self::Cursor => home.join(".cursor"),
            Self::Vscode => platform::application_settings(home).join("Code/User"),
            Self::Codex => folder_from_env("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            Self::Gemini => home.join(".gemini"),
            Self::Antigravity => match [".gemini/config", ".gemini/antigravity"].map(|folder| home.join(folder)) {
                [current, older] if older.is_dir() && !current.is_dir() => older,
                [current, _] => current,
            },
            // Like Zed, it uses `~/.config` on macOS too.
            Self::Devin => platform::zed_folder(home).with_file_name("devin"),
            Self::Windsurf => home.join(".codeium/windsurf"),
            Self::Zed => platform::zed_folder(home),
        }
    }

    /// The client's settings folder, or `None` if it has no settings for that scope.
    fn folder(self, scope: Scope, folders: &Folders) -> Option<PathBuf> {
        let in_project = match (scope, self) {
            (Scope::User, _) => return Some(self.user_folder(folders)),
            (_, Self::ClaudeCode) => ".claude",
            (_, Self::Cursor) => ".cursor",
            (_, Self::Vscode) => ".vscode",
            (_, Self::Codex) => ".codex",
            (_, Self::Gemini) => ".gemini",
            (_, Self::Devin) => ".devin",
            (_, Self::Zed) => ".zed",
            (_, Self::ClaudeDesktop | Self::Antigravity | Self::Windsurf) => return None,
        };
        Some(folders.project.join(in_project))
    }

    /// The file that lists the client's MCP servers.
    pub fn server_file(self, scope: Scope, folders: &Folders) -> Option<PathBuf> {
        let folder = self.folder(scope, folders)?;
        Some(match (self, scope) {
            (Self::ClaudeCode, Scope::User) => {
                folder_from_env("CLAUDE_CONFIG_DIR").unwrap_or_else(|| folders.user_home.clone()).join(".claude.json")
            }
            (Self::ClaudeCode, Scope::Project) => folders.project.join(".mcp.json"),
            (Self::ClaudeDesktop, _) => folder.join(CLAUDE_DESKTOP_FILE),
            (Self::Cursor | Self::Vscode, _) => folder.join("mcp.json"),
            (Self::Codex, _) => folder.join("config.toml"),
            (Self::Gemini | Self::Zed, _) => folder.join("settings.json"),
            (Self::Antigravity | Self::Devin | Self::Windsurf, _) => folder.join("mcp_config.json"),
        })
    }

    /// The client's current entry for Tabwright, if it has one.
    pub fn server_entry(self, scope: Scope, folders: &Folders) -> anyhow::Result<Option<ServerEntry>> {
        self.server_file(scope, folders).map_or(Ok(None), |file| self.server_format().read(&file))
    }

    fn server_format(self) -> ServerFormat {
        match self {
            Self::Codex => ServerFormat::Toml,
            Self::Vscode => ServerFormat::Json { servers_key: "servers", has_type_field: true },
            Self::Zed => ServerFormat::Json { servers_key: "context_servers", has_type_field: false },
            _ => ServerFormat::Json { servers_key: "mcpServers", has_type_field: self == Self::ClaudeCode },
        }
    }

    /// Every change that `setup` can make for this client, starting with the server entry. Empty if the client has no
    /// settings for that scope.
    pub fn changes(self, scope: Scope, folders: &Folders, server: &ServerEntry) -> Vec<Change> {
        let (Some(folder), Some(server_file)) = (self.folder(scope, folders), self.server_file(scope, folders)) else {
            return Vec::new();
        };
        let root = if scope == Scope::User { &folders.user_home } else { &folders.project };
        let skills = match (self, scope) {
            (Self::ClaudeDesktop | Self::Zed, _) => None,
            // Gemini CLI also reads Codex's folder, and warns of a skill that it finds twice.
            (Self::Codex | Self::Gemini, _) => Some(root.join(".agents")),
            (Self::Vscode, Scope::User) => Some(root.join(".copilot")),
            (Self::Vscode, Scope::Project) => Some(root.join(".github")),
            _ => Some(folder.clone()),
        };
        let instructions = match (self, scope) {
            (Self::ClaudeCode, Scope::User) => Some(folder.join("CLAUDE.md")),
            (Self::Codex, Scope::User) => Some(folder.join("AGENTS.md")),
            (Self::Gemini, Scope::User) => Some(folder.join("GEMINI.md")),
            (_, Scope::User) => None,
            (Self::ClaudeCode, Scope::Project) => Some(root.join("CLAUDE.md")),
            (Self::Gemini, Scope::Project) => Some(root.join("GEMINI.md")),
            (_, Scope::Project) => Some(root.join("AGENTS.md")),
        };
        let deny_rules_file = match (self, scope) {
            (Self::ClaudeCode, _) => {
                Some((folder.join("settings.json"), Edit::DenyRules(deny_rules::claude_code(folders))))
            }
            (Self::Codex, _) => Some((folder.join("rules/tabwright.rules"), Edit::OwnFile(deny_rules::codex(server)))),
            (Self::Gemini, Scope::User) => {
                Some((folder.join("policies/tabwright.toml"), Edit::OwnFile(deny_rules::gemini(server))))
            }
            _ => None,
        };
        let skill_in = |root: &Path| root.join("skills").join(SERVER_NAME).join("SKILL.md");
        let skill = skills.map(|root| (skill_in(&root), Edit::OwnFile(SKILL.into())));
        let earlier_skill = Some(skill_in(&folder)).filter(|file| self == Self::Gemini && file.exists());
        let parts = [
            (Part::Server, Some((server_file, Edit::Server(self.server_format(), server.clone())))),
            (Part::Skill, skill),
            (Part::Skill, earlier_skill.map(|file| (file, Edit::ObsoleteFile))),
            (Part::Instructions, instructions.map(|file| (file, Edit::Instructions))),
            (Part::DenyRules, deny_rules_file),
        ];
        parts.into_iter().filter_map(|(part, change)| change.map(|(path, edit)| Change { part, path, edit })).collect()
    }
}

/// Installed as an MSIX package, Claude Desktop reads the usual file until its private folder has one. Creating that one
/// would hide all the person's other servers.
fn unshadowed(private: PathBuf, usual: PathBuf) -> PathBuf {
    if usual.join(CLAUDE_DESKTOP_FILE).exists() && !private.join(CLAUDE_DESKTOP_FILE).exists() {
        usual
    } else {
        private
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claude_desktops_usual_file_is_never_shadowed() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [private, usual] = [0, 1].map(|index| folders[index].path());
        let chosen = || unshadowed(private.into(), usual.into());
        assert_eq!(chosen(), private);
        for folder in [usual, private] {
            std::fs::write(folder.join(CLAUDE_DESKTOP_FILE), "{}").unwrap();
            assert_eq!(chosen(), folder);
        }
    }
}
