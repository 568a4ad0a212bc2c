//! Reads `config.toml`. A change takes effect at once, and an invalid file grants nothing.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;

use super::{Config, mistakes};
use crate::{
    ConfigError, Home,
    files::{line_number, read_if_present},
};

pub struct ConfigFile {
    pub(super) home: Home,
    path: PathBuf,
    /// The last valid text of the file, and the settings parsed from it.
    last_valid: Mutex<(String, Arc<Config>)>,
}

impl ConfigFile {
    /// The file is not read until it is needed. If it is missing, the defaults apply.
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), path: home.path().join("config.toml"), last_valid: Mutex::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The settings that are in the file now. Returns the same `Arc` for as long as the text is unchanged.
    ///
    /// Each call reads the file, which takes microseconds. Checking its modification time would not be enough, because
    /// two edits can have the same one.
    pub fn current(&self) -> Result<Arc<Config>, ConfigError> {
        let text = self.read()?.unwrap_or_default();
        let mut last_valid = self.last_valid.lock();
        if last_valid.0 != text {
            let config = self.parse(&text)?;
            *last_valid = (text, Arc::new(config));
        }
        Ok(last_valid.1.clone())
    }

    /// For callers that cannot report an error. If the file is invalid, this keeps the last valid port, browser and
    /// limits, but denies every site and upload, and closes every door.
    pub fn current_or_closed(&self) -> Arc<Config> {
        self.current().unwrap_or_else(|_| Arc::new(self.last_valid.lock().1.closed()))
    }

    /// The file's text, or `None` if there is no file.
    pub fn read(&self) -> Result<Option<String>, ConfigError> {
        read_if_present(&self.path)
            .map_err(|cause| ConfigError::Unreadable { path: self.path.clone(), cause: cause.to_string() })
    }

    pub fn parse(&self, text: &str) -> Result<Config, ConfigError> {
        let mut config: Config = toml_edit::de::from_str(text).map_err(|error| {
            let number = line_number(text, error.span().map_or(0, |span| span.start));
            let lines: Vec<_> = text.lines().take(number).collect();
            let section = lines.iter().rev().find(|line| line.trim_start().starts_with('['));
            let is_in_sites = section.is_some_and(|section| section.contains("sites]"));
            let problem = mistakes::explain(lines.last().unwrap_or(&""), is_in_sites, error.message());
            self.invalid_at(text, error.span(), &problem)
        })?;
        config.apply_version().map_err(|rule| {
            let span = text.find(&rule.to_string()).map(|start| start..start);
            let problem =
                format!("there are two rules for {}; ports count only with `version = 2`", rule.on_every_port());
            self.invalid_at(text, span, &problem)
        })?;
        Ok(config)
    }

    pub(super) fn invalid_at(&self, text: &str, span: Option<std::ops::Range<usize>>, problem: &str) -> ConfigError {
        let line = line_number(text, span.map_or(0, |span| span.start));
        ConfigError::Invalid { path: self.path.clone(), line, problem: problem.trim_end_matches(['.', '\n']).into() }
    }
}
