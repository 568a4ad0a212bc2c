//! What is known of each MCP client.

use std::{
    env, io,
    path::{Path, PathBuf},
};

use clap::ValueEnum;

use super::{Change, Edit, Launch, NAME, Part, ServerFormat, deny_rules};
use crate::platform::{self, folder_named_by};

const SKILL: &str = include_str!("../../../../skills/tabwright/SKILL.md");

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    Vscode,
    Codex,
    Gemini,
    Antigravity,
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

/// The folders that clients' files are found from.
pub struct Places {
    pub user_home: PathBuf,
    pub project: PathBuf,
    pub tabwright_home: PathBuf,
}

impl Places {
    pub fn locate(tabwright_home: PathBuf) -> io::Result<Self> {
        let user_home = etcetera::home_dir().map_err(io::Error::other)?;
        Ok(Self { user_home, project: env::current_dir()?, tabwright_home })
    }

    /// A path as a person would write it.
    pub fn shorten(&self, path: &Path) -> String {
        path.strip_prefix(&self.user_home)
            .map_or(path.into(), |inside| Path::new("~").join(inside))
            .display()
            .to_string()
    }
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
            Self::Windsurf => "Windsurf",
            Self::Zed => "Zed",
        }
    }

    /// As `--client` takes it.
    pub fn flag(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    pub fn is_installed(self, places: &Places) -> bool {
        let program = match self {
            Self::ClaudeCode => "claude".into(),
            Self::Vscode => "code".into(),
            _ => self.flag(),
        };
        let has_folder = match self {
            // Antigravity lives inside Gemini CLI's folder.
            Self::Gemini => false,
            _ => self.user_folder(places).is_dir(),
        };
        has_folder
            || self.server_file(Scope::User, places).is_some_and(|file| file.exists())
            || which::which(program).is_ok()
    }

    pub fn user_folder(self, places: &Places) -> PathBuf {
        let home = &places.user_home;
        match self {
            Self::ClaudeCode => folder_named_by("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude")),
            Self::ClaudeDesktop => platform::claude_desktop_folder(home),
            Self::Cursor => home.join(".cursor"),
            Self::Vscode => platform::application_settings(home).join("Code/User"),
            Self::Codex => folder_named_by("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            Self::Gemini => home.join(".gemini"),
            Self::Antigravity => match [".gemini/config", ".gemini/antigravity"].map(|folder| home.join(folder)) {
                [current, older] if older.is_dir() && !current.is_dir() => older,
                [current, _] => current,
            },
            Self::Windsurf => home.join(".codeium/windsurf"),
            Self::Zed => platform::zed_folder(home),
        }
    }

    /// `None` if the client has no settings for one project.
    fn folder(self, scope: Scope, places: &Places) -> Option<PathBuf> {
        let in_project = match (scope, self) {
            (Scope::User, _) => return Some(self.user_folder(places)),
            (_, Self::ClaudeCode) => ".claude",
            (_, Self::Cursor) => ".cursor",
            (_, Self::Vscode) => ".vscode",
            (_, Self::Codex) => ".codex",
            (_, Self::Gemini) => ".gemini",
            (_, Self::Zed) => ".zed",
            (_, Self::ClaudeDesktop | Self::Antigravity | Self::Windsurf) => return None,
        };
        Some(places.project.join(in_project))
    }

    /// The file that lists the client's MCP servers.
    pub fn server_file(self, scope: Scope, places: &Places) -> Option<PathBuf> {
        let folder = self.folder(scope, places)?;
        Some(match (self, scope) {
            (Self::ClaudeCode, Scope::User) => {
                folder_named_by("CLAUDE_CONFIG_DIR").unwrap_or_else(|| places.user_home.clone()).join(".claude.json")
            }
            (Self::ClaudeCode, Scope::Project) => places.project.join(".mcp.json"),
            (Self::ClaudeDesktop, _) => folder.join("claude_desktop_config.json"),
            (Self::Cursor | Self::Vscode, _) => folder.join("mcp.json"),
            (Self::Codex, _) => folder.join("config.toml"),
            (Self::Gemini | Self::Zed, _) => folder.join("settings.json"),
            (Self::Antigravity | Self::Windsurf, _) => folder.join("mcp_config.json"),
        })
    }

    /// How the client starts Tabwright now, if it does.
    pub fn registration(self, scope: Scope, places: &Places) -> anyhow::Result<Option<Launch>> {
        self.server_file(scope, places).map_or(Ok(None), |file| self.server_format().read(&file))
    }

    fn server_format(self) -> ServerFormat {
        match self {
            Self::Codex => ServerFormat::Toml,
            Self::Vscode => ServerFormat::Json { list: "servers", is_typed: true },
            Self::Zed => ServerFormat::Json { list: "context_servers", is_typed: false },
            _ => ServerFormat::Json { list: "mcpServers", is_typed: self == Self::ClaudeCode },
        }
    }

    /// Everything that setup can do for this client, the registration first. Empty if it lacks the scope.
    pub fn changes(self, scope: Scope, places: &Places, launch: &Launch) -> Vec<Change> {
        let (Some(folder), Some(server_file)) = (self.folder(scope, places), self.server_file(scope, places)) else {
            return Vec::new();
        };
        let root = if scope == Scope::User { &places.user_home } else { &places.project };
        let skills = match (self, scope) {
            (Self::ClaudeDesktop | Self::Zed, _) => None,
            (Self::Codex, _) => Some(root.join(".agents")),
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
        let guard = match (self, scope) {
            (Self::ClaudeCode, _) => {
                Some((folder.join("settings.json"), Edit::Denials(deny_rules::claude_code(places))))
            }
            (Self::Codex, _) => Some((folder.join("rules/tabwright.rules"), Edit::OwnFile(deny_rules::codex(launch)))),
            (Self::Gemini, Scope::User) => {
                Some((folder.join("policies/tabwright.toml"), Edit::OwnFile(deny_rules::gemini(launch))))
            }
            _ => None,
        };
        let skill = skills.map(|root| (root.join("skills").join(NAME).join("SKILL.md"), Edit::OwnFile(SKILL.into())));
        let parts = [
            (Part::Server, Some((server_file, Edit::Server(self.server_format(), launch.clone())))),
            (Part::Skill, skill),
            (Part::Instructions, instructions.map(|file| (file, Edit::Section))),
            (Part::DenyRules, guard),
        ];
        parts.into_iter().filter_map(|(part, change)| change.map(|(path, edit)| Change { part, path, edit })).collect()
    }
}
