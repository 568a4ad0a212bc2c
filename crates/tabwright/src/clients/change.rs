//! One change to one of a client's files, which can be shown, made and undone.

use std::{fs, path::PathBuf};

use anyhow::{Context as _, ensure};
use tabwright_store::files::{in_style_of, read_if_present, replace_file};

use super::{Client, Launch, Places, ServerFormat, instructions, json, toml};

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
    Server(ServerFormat, Launch),
    /// A file that is wholly Tabwright's.
    OwnFile(String),
    Section,
    /// Entries of Claude Code's `permissions.deny`.
    Denials(Vec<String>),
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

/// A file's text before and after a change. A missing file is an empty one.
pub struct Revision {
    before: String,
    after: String,
}

impl Change {
    /// `None` if the file is already as it should be.
    pub fn prepare(&self, direction: Direction) -> anyhow::Result<Option<Revision>> {
        let before = read_if_present(&self.path).context("it cannot be read")?.unwrap_or_default();
        let after = match direction {
            Direction::Install => self.edit.make(&before)?,
            Direction::Remove => self.edit.undo(&before)?,
        };
        if after == before {
            return Ok(None);
        }
        let after = if after.is_empty() { after } else { in_style_of(&before, &after) };
        Ok((after != before).then_some(Revision { before, after }))
    }

    pub fn commit(&self, revision: &Revision, places: &Places) -> anyhow::Result<()> {
        ensure!(!self.path.metadata().is_ok_and(|file| file.permissions().readonly()), "it is read-only");
        if !revision.after.is_empty() {
            return replace_file(&self.path, &revision.after).context("it cannot be written");
        }
        // A link belongs to the person's own arrangement of their files, so it stays, with nothing in it.
        if self.path.is_symlink() && !matches!(self.edit, Edit::OwnFile(_)) {
            let is_json = self.path.extension().is_some_and(|ending| ending == "json");
            return replace_file(&self.path, if is_json { "{}\n" } else { "" }).context("it cannot be written");
        }
        fs::remove_file(&self.path).context("it cannot be removed")?;
        let mut kept: Vec<PathBuf> = Client::all().map(|client| client.user_folder(places)).collect();
        kept.extend([places.user_home.clone(), places.project.clone()]);
        for folder in self.path.ancestors().skip(1) {
            // Removing fails at the first folder that holds anything else.
            if kept.iter().any(|kept| kept == folder) || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

impl Edit {
    fn make(&self, text: &str) -> anyhow::Result<String> {
        match self {
            Self::Server(ServerFormat::Json { list, is_typed }, launch) => {
                json::add_server(text, list, *is_typed, launch)
            }
            Self::Server(ServerFormat::Toml, launch) => toml::add_server(text, launch),
            Self::OwnFile(contents) => Ok(contents.clone()),
            Self::Section => instructions::add(text),
            Self::Denials(rules) => json::add_denials(text, rules),
        }
    }

    fn undo(&self, text: &str) -> anyhow::Result<String> {
        match self {
            Self::Server(ServerFormat::Json { list, .. }, _) => json::remove_server(text, list),
            Self::Server(ServerFormat::Toml, _) => toml::remove_server(text),
            Self::OwnFile(_) => Ok(String::new()),
            Self::Section => instructions::remove(text),
            Self::Denials(rules) => json::remove_denials(text, rules),
        }
    }
}

impl Revision {
    /// The lines from the first that differs to the last, marked `-` and `+`, with other servers' credentials masked.
    pub fn difference(&self) -> Vec<String> {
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
