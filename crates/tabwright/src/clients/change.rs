//! A change to one of a client's files, which can be previewed, applied and undone.

use std::{fs, path::PathBuf};

use anyhow::{Context as _, ensure};
use tabwright_store::files::{read_if_present, replace_file, restore_text_style};

use super::{Client, Folders, ServerEntry, ServerFormat, instructions, json, toml};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    #[value(skip)]
    Server,
    /// The skill that teaches agents to use Tabwright well
    Skill,
    /// A marked section in CLAUDE.md, AGENTS.md or GEMINI.md
    Instructions,
    /// Rules that keep an agent's shell from loosening Tabwright's policy
    DenyRules,
}

impl Part {
    pub fn title(self) -> &'static str {
        match self {
            Self::Server => "server",
            Self::Skill => "skill",
            Self::Instructions => "instructions",
            Self::DenyRules => "deny rules",
        }
    }
}

pub enum Edit {
    Server(ServerFormat, ServerEntry),
    /// The content of a file that belongs to Tabwright alone.
    OwnFile(String),
    /// A file that an earlier version wrote, which is removed.
    ObsoleteFile,
    /// The marked section in a file of instructions for agents.
    Instructions,
    /// Entries of Claude Code's `permissions.deny`.
    DenyRules(Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Install,
    Remove,
}

pub struct Change {
    pub part: Part,
    pub path: PathBuf,
    pub edit: Edit,
}

/// A file's text before and after a change. An empty text stands for a missing file.
pub struct FileUpdate {
    before: String,
    after: String,
}

impl Change {
    /// Works out the file's new text without writing it. Returns `None` if nothing needs to change.
    pub fn prepare(&self, direction: Direction) -> anyhow::Result<Option<FileUpdate>> {
        let before = read_if_present(&self.path).context("it cannot be read")?.unwrap_or_default();
        let after = match direction {
            Direction::Install => self.edit.apply(&before)?,
            Direction::Remove => self.edit.undo(&before)?,
        };
        if after == before {
            return Ok(None);
        }
        let after = if after.is_empty() { after } else { restore_text_style(&before, &after) };
        Ok((after != before).then_some(FileUpdate { before, after }))
    }

    /// Writes the new text. If that is empty, removes the file and any folders that this leaves empty.
    pub fn commit(&self, update: &FileUpdate, folders: &Folders) -> anyhow::Result<()> {
        ensure!(!self.path.metadata().is_ok_and(|file| file.permissions().readonly()), "it is read-only");
        if !update.after.is_empty() {
            return replace_file(&self.path, &update.after).context("it cannot be written");
        }
        // The person made this symlink, perhaps to a dotfiles repository, so keep it and empty its target.
        if self.path.is_symlink() && !matches!(self.edit, Edit::OwnFile(_) | Edit::ObsoleteFile) {
            let is_json = self.path.extension().is_some_and(|extension| extension == "json");
            return replace_file(&self.path, if is_json { "{}\n" } else { "" }).context("it cannot be written");
        }
        fs::remove_file(&self.path).context("it cannot be removed")?;
        let mut kept: Vec<PathBuf> = Client::all().map(|client| client.user_folder(folders)).collect();
        kept.extend([folders.user_home.clone(), folders.project.clone()]);
        for folder in self.path.ancestors().skip(1) {
            // `remove_dir` fails on a folder that is not empty, which ends the loop.
            if kept.iter().any(|kept| kept == folder) || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

impl Edit {
    fn apply(&self, text: &str) -> anyhow::Result<String> {
        match self {
            Self::Server(ServerFormat::Json { servers_key, has_type_field }, server) => {
                json::add_server(text, servers_key, *has_type_field, server)
            }
            Self::Server(ServerFormat::Toml, server) => toml::add_server(text, server),
            Self::OwnFile(contents) => Ok(contents.clone()),
            Self::ObsoleteFile => Ok(String::new()),
            Self::Instructions => instructions::add(text),
            Self::DenyRules(rules) => json::add_deny_rules(text, rules),
        }
    }

    fn undo(&self, text: &str) -> anyhow::Result<String> {
        match self {
            Self::Server(ServerFormat::Json { servers_key, .. }, _) => json::remove_server(text, servers_key),
            Self::Server(ServerFormat::Toml, _) => toml::remove_server(text),
            Self::OwnFile(_) | Self::ObsoleteFile => Ok(String::new()),
            Self::Instructions => instructions::remove(text),
            Self::DenyRules(rules) => json::remove_deny_rules(text, rules),
        }
    }
}

impl FileUpdate {
    pub fn removes_file(&self) -> bool {
        self.after.is_empty()
    }

    /// The lines from the first difference to the last, marked `-` and `+`. They are masked, because they may include
    /// the credentials of other servers.
    pub fn diff(&self) -> Vec<String> {
        let [before, after] = [&self.before, &self.after].map(|text| text.lines().collect::<Vec<_>>());
        let start = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
        let (before, after) = (&before[start..], &after[start..]);
        let end = before.iter().rev().zip(after.iter().rev()).take_while(|(old, new)| old == new).count();
        [('-', before), ('+', after)]
            .into_iter()
            .flat_map(|(sign, lines)| {
                lines[..lines.len() - end]
                    .iter()
                    .map(move |line| format!("{sign} {}", tabwright_policy::mask(line).text))
            })
            .collect()
    }
}
