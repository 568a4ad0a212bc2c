//! Reading `config.toml` so that a change takes effect at once and a mistake opens nothing.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;

use super::Config;
use crate::{Home, files::read_if_present};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    #[error("{}, line {line}: {problem}. Every site is closed to agents until the person corrects it.", .path.display())]
    Mistake { path: PathBuf, line: usize, problem: String },
    #[error(
        "Cannot read {}: {cause}. Every site is closed to agents until it is a readable UTF-8 file.",
        .path.display()
    )]
    Unreadable { path: PathBuf, cause: String },
}

pub struct ConfigFile {
    pub(crate) home: Home,
    path: PathBuf,
    /// The last text that had no mistake, and what it meant.
    last_good: Mutex<(String, Arc<Config>)>,
}

impl ConfigFile {
    /// Reads nothing yet. A missing file means the defaults.
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), path: home.path().join("config.toml"), last_good: Mutex::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The settings as the file has them now. While its text is unchanged, this is the same `Arc`.
    ///
    /// It compares the text, which takes microseconds, because two edits can share a modification time.
    pub fn current(&self) -> Result<Arc<Config>, ConfigError> {
        let text = self.read()?.unwrap_or_default();
        let mut last_good = self.last_good.lock();
        if last_good.0 != text {
            let config = self.parse(&text)?;
            *last_good = (text, Arc::new(config));
        }
        Ok(last_good.1.clone())
    }

    /// For callers that cannot report a mistake: the last good port and limits, with every site, folder and door shut.
    pub fn current_or_closed(&self) -> Arc<Config> {
        self.current().unwrap_or_else(|_| Arc::new(self.last_good.lock().1.closed()))
    }

    pub fn read(&self) -> Result<Option<String>, ConfigError> {
        read_if_present(&self.path)
            .map_err(|cause| ConfigError::Unreadable { path: self.path.clone(), cause: cause.to_string() })
    }

    pub fn parse(&self, text: &str) -> Result<Config, ConfigError> {
        let mut config: Config =
            toml_edit::de::from_str(text).map_err(|error| self.mistake(text, error.span(), error.message()))?;
        config.apply_version().map_err(|rule| {
            let span = text.find(&rule.to_string()).map(|start| start..start);
            let problem =
                format!("there are two rules for {}; ports count only with `version = 2`", rule.on_every_port());
            self.mistake(text, span, &problem)
        })?;
        Ok(config)
    }

    pub(super) fn mistake(&self, text: &str, span: Option<std::ops::Range<usize>>, problem: &str) -> ConfigError {
        let line = 1 + text.bytes().take(span.map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
        ConfigError::Mistake { path: self.path.clone(), line, problem: problem.trim_end_matches(['.', '\n']).into() }
    }
}
