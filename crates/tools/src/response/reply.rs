//! What a tool answers, before it is masked and cut to size.

use serde::Serialize;
use serde_json::{Map, Value};
use tabwright_browser::{Failure, Fault, text::origin_of};
use tabwright_protocol::{ErrorCode, agent::Image};

use super::output::Table;

#[derive(Debug, Default)]
pub struct Reply {
    pub(crate) parts: Vec<Part>,
    pub(crate) images: Vec<Image>,
    pub(crate) data: Option<Data>,
    /// The result as data, which only a script receives. `Tool::SCRIPT_RESULT` declares it.
    pub(crate) fields: Map<String, Value>,
    /// Set if the call is still running, as the job with this id.
    pub(crate) job: Option<String>,
    /// Its page text is a receipt and not the call's result, so it stays in the reply when `data` goes to a file.
    pub(crate) is_report: bool,
}

#[derive(Debug, Clone)]
pub enum Part {
    /// Our own words. Any page text in them is short and quoted.
    Note(String),
    /// Untrusted text, which the renderer puts between `<page>` marks.
    Fenced { source: String, text: String },
}

/// What `output_file` writes, where that is not simply the reply's fenced text.
#[derive(Debug)]
pub enum Data {
    /// A string is written as it is. A list of objects can become a table.
    Json(Value),
    Table(Table),
    /// Already in the format that the file's ending names, and not masked.
    Bytes(Vec<u8>),
}

impl Reply {
    pub fn saying(note: impl Into<String>) -> Self {
        Self::default().note(note)
    }

    pub fn of_failure(failure: &Failure) -> Self {
        let mut reply =
            Self::saying(format!("[{}] {failure}", failure.code())).fenced("", failure.page_text().unwrap_or_default());
        reply.parts.extend(failure.downcast_ref::<FailureWithReceipt>().into_iter().flat_map(|it| it.receipt.clone()));
        reply
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.parts.push(Part::Note(note.into()));
        self
    }

    /// Text from the page at `url`.
    pub fn page(self, url: &str, text: impl Into<String>) -> Self {
        self.fenced(origin_of(url), text)
    }

    /// Untrusted text that belongs to no single page, such as the titles of tabs. Empty text adds nothing.
    pub fn fenced(mut self, source: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        if !text.is_empty() {
            self.parts.push(Part::Fenced { source: source.into(), text });
        }
        self
    }

    pub fn image(mut self, image: Image) -> Self {
        self.images.push(image);
        self
    }

    pub fn data(mut self, data: Data) -> Self {
        self.data = Some(data);
        self
    }

    pub fn field(mut self, name: &str, value: impl Serialize) -> Self {
        self.fields.insert(name.to_owned(), serde_json::to_value(value).expect("a field is plain data"));
        self
    }

    pub fn report(self) -> Self {
        Self { is_report: true, ..self }
    }

    pub fn then(mut self, next: Self) -> Self {
        self.parts.extend(next.parts);
        self.images.extend(next.images);
        self.fields.extend(next.fields);
        self.data = self.data.or(next.data);
        self
    }

    /// Without page text, images or data.
    pub fn notes_only(mut self) -> Self {
        self.parts.retain(|part| matches!(part, Part::Note(_)));
        Self { parts: self.parts, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.images.is_empty()
    }

    pub fn chars(&self) -> usize {
        self.parts.iter().map(|part| part.text().chars().count() + 1).sum()
    }
}

impl Part {
    pub fn text(&self) -> &str {
        let (Self::Note(text) | Self::Fenced { text, .. }) = self;
        text
    }

    pub fn text_mut(&mut self) -> &mut String {
        let (Self::Note(text) | Self::Fenced { text, .. }) = self;
        text
    }
}

/// A failure, together with what happened in the tab before or despite it.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct FailureWithReceipt {
    pub cause: Failure,
    pub receipt: Vec<Part>,
}

impl Fault for FailureWithReceipt {
    fn code(&self) -> ErrorCode {
        self.cause.code()
    }

    fn page_text(&self) -> Option<String> {
        self.cause.page_text()
    }
}
