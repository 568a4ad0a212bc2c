use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::Result;

use super::{invalid, read};
use crate::arguments::OutputName;

const DEFAULT_CHARS: usize = 10_000;
const CHARS: std::ops::RangeInclusive<usize> = 200..=5_000_000;

/// An argument that means the same for every tool that has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Shared {
    #[strum(serialize = "tabId")]
    TabId,
    #[strum(serialize = "max_chars")]
    MaxChars,
    #[strum(serialize = "output_file")]
    OutputFile,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct SharedArguments {
    /// The tab to use instead of this agent's current one, which stays current.
    #[serde(rename = "tabId")]
    pub tab_id: Option<i64>,
    /// The longest reply, from 200 to 5,000,000 characters; 10,000 by default.
    max_chars: Option<usize>,
    /// A bare file name whose ending picks the format. The reply then holds only the path and a summary.
    #[schemars(with = "Option<String>")]
    pub output_file: Option<OutputName>,
}

impl SharedArguments {
    /// Takes the tool's shared arguments out of `arguments`.
    pub fn take(shared: &[Shared], arguments: &mut Map<String, Value>) -> Result<Self> {
        let taken: Self =
            read(shared.iter().filter_map(|name| arguments.shift_remove_entry(<&str>::from(name))).collect())?;
        match taken.max_chars {
            Some(chars) if !CHARS.contains(&chars) => {
                Err(invalid("max_chars", format!("it must be from {} to {}", CHARS.start(), CHARS.end())))
            }
            _ => Ok(taken),
        }
    }

    /// The most that the reply may hold.
    pub fn reply_chars(&self) -> usize {
        self.max_chars.unwrap_or(DEFAULT_CHARS)
    }

    /// The most that the tool should produce.
    pub fn content_chars(&self) -> usize {
        self.max_chars.unwrap_or(if self.output_file.is_some() { *CHARS.end() } else { DEFAULT_CHARS })
    }
}
