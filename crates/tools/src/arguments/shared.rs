use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::Result;

use super::{check_range, read};
use crate::arguments::OutputName;

const DEFAULT_CHARS: usize = 10_000;
const MAX_CHARS_RANGE: std::ops::RangeInclusive<usize> = 200..=5_000_000;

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
    /// The tab to use for this call. The agent's current tab does not change.
    #[serde(rename = "tabId")]
    pub tab_id: Option<i64>,
    /// The maximum length of the reply, from 200 to 5,000,000 characters. The default is 10,000.
    max_chars: Option<usize>,
    /// A file name without a folder. Its extension selects the format. The reply then holds only the path and a
    /// summary.
    #[schemars(with = "Option<String>")]
    pub output_file: Option<OutputName>,
}

impl SharedArguments {
    /// Takes the tool's shared arguments out of `arguments`.
    pub fn take(shared: &[Shared], arguments: &mut Map<String, Value>) -> Result<Self> {
        let taken: Self =
            read(shared.iter().filter_map(|name| arguments.shift_remove_entry(<&str>::from(name))).collect())?;
        check_range("max_chars", taken.max_chars, MAX_CHARS_RANGE).map(|()| taken)
    }

    /// The maximum length of the reply.
    pub fn reply_chars(&self) -> usize {
        self.max_chars.unwrap_or(DEFAULT_CHARS)
    }

    /// The maximum length of the content that the tool should produce, which is larger if it goes to a file.
    pub fn content_chars(&self) -> usize {
        self.max_chars.unwrap_or(if self.output_file.is_some() { *MAX_CHARS_RANGE.end() } else { DEFAULT_CHARS })
    }
}
