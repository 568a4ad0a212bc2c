//! Reads, searches and saves the PDFs that a tab shows.

mod cache;
mod search;

use std::{sync::Arc, time::Duration};

use tabwright_browser::{
    Document, Fault, Result,
    pdf::{self, NoFile},
};
use tabwright_pdf::{MAX_MEMORY_BYTES, MAX_TEXT_BYTES, PdfText, Problem, TIME_LIMIT};
use tabwright_protocol::ErrorCode;
use tokio::time::{Instant, sleep};

use crate::{
    dispatch::ToolContext,
    response::{Data, Reply},
};
pub use search::search;

/// One call reads no more of a page's PDFs than this.
pub const MAX_PDFS: usize = 4;
const VIEWER_TIMEOUT: Duration = Duration::from_secs(8);
const VIEWER_POLL_INTERVAL: Duration = Duration::from_millis(100);
const MAX_LISTED_PAGES: usize = 10;
/// A page is reported as garbled if at least one in this many of its characters is unknown.
const GARBLED_RATIO: usize = 10;

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("The PDF is locked with a password. Ask the person to enter it in the tab, then read it again.")]
    Locked,
    #[error("The PDF's text cannot be read, as {}. A screenshot shows what Chrome makes of it.", describe(*.0))]
    Unparsed(Problem),
    #[error("The PDF cannot be read: {0}, and Chrome's viewer gave no text. Try a screenshot.")]
    NoText(NoFile),
    #[error("The PDF cannot be saved, as {0}. Save its text as .md, or ask the person to use the viewer's button.")]
    NoFile(NoFile),
    #[error("The PDF holds a credential or card number, which cannot be masked in it. Save its text as .md instead.")]
    HoldsSecret,
    #[error("The process that reads PDFs did not start: {0}. Run `tabwright doctor`.")]
    NoWorker(std::io::Error),
}

impl Fault for Unreadable {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Locked | Self::NoFile(_) => ErrorCode::NeedsUser,
            Self::Unparsed(Problem::Damaged) | Self::NoText(_) | Self::NoWorker(_) => ErrorCode::BrowserError,
            Self::Unparsed(_) => ErrorCode::TooLarge,
            Self::HoldsSecret => ErrorCode::Denied,
        }
    }
}

fn describe(problem: Problem) -> String {
    match problem {
        Problem::Locked => "it is locked".to_owned(),
        Problem::Damaged => "it is damaged".to_owned(),
        Problem::TooSlow => format!("it takes over {} s to parse", TIME_LIMIT.as_secs()),
        Problem::TooMuchMemory => format!("it takes over {} MB of memory", MAX_MEMORY_BYTES >> 20),
        Problem::TooMuchText => format!("it has over {} MB of text", MAX_TEXT_BYTES >> 20),
    }
}

/// A PDF's text, not yet masked.
pub enum Content {
    Pages(PdfText),
    /// What Chrome's viewer holds, and why the file itself was not read.
    Unpaged {
        text: String,
        reason: String,
    },
}

impl Content {
    /// The masked text of each page, with its number if that is known.
    pub fn masked_pages(&self, context: &ToolContext) -> Vec<(Option<usize>, String)> {
        match self {
            Self::Pages(pdf) => {
                (1..).zip(&pdf.pages).map(|(number, page)| (Some(number), context.secrets.mask(&page.text))).collect()
            }
            Self::Unpaged { text, .. } => vec![(None, context.secrets.mask(text))],
        }
    }

    pub fn page_count(&self) -> usize {
        if let Self::Pages(pdf) = self { pdf.page_count } else { 0 }
    }

    /// Says what the text lacks.
    pub fn gaps(&self) -> Vec<String> {
        const REMEDY: &str = "scroll there and take a screenshot";
        let pdf = match self {
            Self::Pages(pdf) => pdf,
            Self::Unpaged { reason, .. } => {
                return vec![format!("the PDF's text is from Chrome's viewer and has no page numbers, as {reason}")];
            }
        };
        let is_garbled = |text: &str| {
            !text.is_empty()
                && text.matches(char::REPLACEMENT_CHARACTER).count() * GARBLED_RATIO >= text.chars().count()
        };
        let scanned = list_pages(pdf, |page| page.text.is_empty() && page.has_image);
        let blank = list_pages(pdf, |page| page.text.is_empty() && !page.has_image);
        let garbled = list_pages(pdf, |page| is_garbled(&page.text));
        let unread = |problem| {
            format!(
                "only {} of the PDF's {} pages were read, as {}",
                pdf.pages.len(),
                pdf.page_count,
                describe(problem)
            )
        };
        [
            scanned.map(|pages| format!("PDF pages that are pictures with no text, as in a scan: {pages}; {REMEDY}")),
            blank.map(|pages| format!("PDF pages on which no text was found: {pages}")),
            garbled.map(|pages| format!("PDF pages whose fonts hide what their letters are: {pages}; {REMEDY}")),
            pdf.problem.map(unread),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

fn list_pages(pdf: &PdfText, matches: impl Fn(&tabwright_pdf::PageText) -> bool) -> Option<String> {
    let numbers: Vec<_> = (1..).zip(&pdf.pages).filter(|(_, page)| matches(page)).map(|(n, _)| n.to_string()).collect();
    match numbers.split_at_checked(MAX_LISTED_PAGES) {
        Some((listed, rest @ [_, ..])) => Some(format!("{} and {} more", listed.join(", "), rest.len())),
        _ => (!numbers.is_empty()).then(|| numbers.join(", ")),
    }
}

pub async fn read(context: &ToolContext, document: &Document) -> Result<Arc<Content>> {
    let page = context.page()?;
    page.check(document)?;
    if let Some(content) = cache::get(page.tab(), document.id) {
        return Ok(content);
    }
    let from_viewer = async |reason: String, otherwise: Unreadable| {
        // The viewer gives no signal when it has loaded the PDF. A locked one stays empty, so that is not waited for.
        let wait = if matches!(otherwise, Unreadable::Locked) { Duration::ZERO } else { VIEWER_TIMEOUT };
        let deadline = Instant::now() + wait;
        let text = loop {
            let text = pdf::read_viewer_text(page, document).await?.filter(|text| !text.trim().is_empty());
            if text.is_some() || Instant::now() >= deadline {
                break text;
            }
            sleep(VIEWER_POLL_INTERVAL).await;
        };
        if text.as_ref().is_some_and(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(Unreadable::Unparsed(Problem::TooMuchText).into());
        }
        Result::Ok(Content::Unpaged { text: text.ok_or(otherwise)?, reason })
    };
    let content = match pdf::download(page, document).await? {
        Err(reason) => from_viewer(reason.to_string(), Unreadable::NoText(reason)).await?,
        Ok(bytes) => match extract(&bytes).await? {
            // The person may have unlocked it in the viewer.
            PdfText { problem: Some(Problem::Locked), .. } => {
                from_viewer(describe(Problem::Locked), Unreadable::Locked).await?
            }
            PdfText { problem: Some(problem), pages, .. } if pages.is_empty() => {
                return Err(Unreadable::Unparsed(problem).into());
            }
            text => Content::Pages(text),
        },
    };
    Ok(cache::insert(page.tab(), document.id, content))
}

/// Gives the PDF's own bytes. They cannot be masked, so a PDF whose text holds a secret is refused.
pub async fn save(context: &ToolContext, document: &Document) -> Result<Reply> {
    let bytes = pdf::download(context.page()?, document).await?.map_err(Unreadable::NoFile)?;
    let text = extract(&bytes).await?;
    if text.pages.iter().any(|page| context.secrets.mask(&page.text) != page.text) {
        return Err(Unreadable::HoldsSecret.into());
    }
    let unchecked =
        text.problem.map(|problem| format!("it was not fully checked for secrets, as {}", describe(problem)));
    Ok(unchecked.into_iter().fold(Reply::default().data(Data::Bytes(bytes)), Reply::note))
}

async fn extract(bytes: &[u8]) -> Result<PdfText> {
    let own_program = crate::worker::own_program().map_err(Unreadable::NoWorker)?;
    Ok(tabwright_pdf::extract(own_program, bytes).await.map_err(Unreadable::NoWorker)?)
}
