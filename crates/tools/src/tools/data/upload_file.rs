use std::{path::Path, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Document, Element, Fault, Page, Result, Target,
    input::{
        Input, file_chooser,
        mouse::{self, ClickOptions},
        target::{self, ActionTarget},
    },
    text::quoted,
};
use tabwright_protocol::{
    ErrorCode,
    page::files::{ChooseFiles, DropFiles, FileInput, FindFileInput, StageBytes, StageFile, UnstageFiles},
};
use tabwright_state::Effect;
use tabwright_store::{Upload, UploadEntry, UploadError};
use tokio::io::AsyncReadExt;

use crate::{
    action::IfUnchanged,
    arguments::{Shared, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext, argument_words},
    response::Reply,
};

const MAX_FILES: usize = 100;
const MAX_MEGABYTES: u64 = 500;
/// Files are sent to the page in chunks of this size, so the hub never holds more of one in memory.
const CHUNK_BYTES: u64 = 768 << 10;
const PICKER_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Deserialize, JsonSchema)]
pub struct UploadFile {
    /// A file input, even a hidden one, or the control that opens the picker, or the drop zone.
    r#ref: String,
    /// Full paths, in folders that the person has allowed. At most 100 files and 500 MB in all.
    paths: Vec<String>,
    /// `picker` by default.
    #[serde(default)]
    method: Method,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Method {
    #[default]
    Picker,
    Drop,
}

#[derive(Debug, thiserror::Error)]
enum UploadFailure {
    #[error(transparent)]
    File(#[from] UploadError),
    #[error(
        "The files come to more than {MAX_MEGABYTES} MB. Upload fewer at once, or hand the tab over with ask_user."
    )]
    TooLarge,
    #[error("{0} changed size while it was read. Wait until it is written, and try again.")]
    Changed(String),
    #[error("{0} was clicked, but opened no file picker. Name the file input or its button, or try method \"drop\".")]
    NoPicker(String),
    #[error(
        "The page asks for a folder, or uses a picker that only the person can answer. Try method \"drop\", or ask_user."
    )]
    UnsupportedPicker,
    #[error("The file input is disabled. Fill in what the page needs first.")]
    Disabled,
    #[error("The file input takes one file. Upload them one at a time.")]
    SingleFileOnly,
    #[error(
        "{0} did not take the drop. Name the drop zone itself, close any dialog over it, or use method \"picker\"."
    )]
    DropRejected(String),
}

impl Fault for UploadFailure {
    fn code(&self) -> ErrorCode {
        match self {
            Self::File(UploadError::Refused(_)) => ErrorCode::Denied,
            Self::File(UploadError::Unreadable { .. }) | Self::NoPicker(_) => ErrorCode::NotFound,
            Self::File(UploadError::Store(_)) | Self::Changed(_) => ErrorCode::StorageError,
            Self::File(_) => ErrorCode::BadArguments,
            Self::TooLarge => ErrorCode::TooLarge,
            Self::UnsupportedPicker => ErrorCode::NeedsUser,
            Self::Disabled => ErrorCode::Disabled,
            Self::SingleFileOnly | Self::DropRejected(_) => ErrorCode::ValueRejected,
        }
    }
}

impl Tool for UploadFile {
    const NAME: &str = "upload_file";
    const DESCRIPTION: &str = "\
        Give local files (full paths, in folders that the person has allowed) to ref: a file input, the button that \
        opens its picker, or with method drop a drop zone.";
    const SHARED: &[Shared] = &[Shared::TabId];
    const SCRIPT_RESULT: Option<&str> = Some("Receipt");
    const PANEL_WORDING: PanelWording = &[("", "Upload {}")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        match self.paths.len() {
            1..=MAX_FILES => Ok(Scope::Page(Effect::Acts)),
            _ => Err(invalid("paths", format!("it takes 1 to {MAX_FILES} paths"))),
        }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let mut attempt = UploadAttempt::begin(context, &self.paths)?;
        let outcome = self.upload(context, &mut attempt).await;
        if let (Some(failure), Err(cause)) = (&mut attempt.failure, &outcome) {
            *failure = cause.to_string();
        }
        outcome
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["paths"])
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["ref"]).then_some(ArgumentRole::Target)
    }
}

/// Writes each file to the upload log on drop, so that a cancelled call is logged too.
struct UploadAttempt<'a> {
    context: &'a ToolContext,
    url: String,
    /// Each file's path, and its size once it has been opened.
    files: Vec<(String, Option<u64>)>,
    failure: Option<String>,
}

impl<'a> UploadAttempt<'a> {
    fn begin(context: &'a ToolContext, paths: &[String]) -> Result<Self> {
        let files = paths.iter().map(|path| (path.clone(), None)).collect();
        Ok(Self { context, url: context.tab()?.info().url.clone(), files, failure: Some("cancelled".to_owned()) })
    }

    /// Checks and opens every file before the page is touched.
    fn open(&mut self) -> std::result::Result<Vec<Upload>, UploadFailure> {
        let mut uploads = Vec::new();
        for file in &mut self.files {
            let upload = self.context.open_upload(Path::new(&file.0))?;
            *file = (upload.path.display().to_string(), Some(upload.bytes));
            uploads.push(upload);
        }
        if total_bytes(&uploads) > MAX_MEGABYTES << 20 { Err(UploadFailure::TooLarge) } else { Ok(uploads) }
    }
}

impl Drop for UploadAttempt<'_> {
    fn drop(&mut self) {
        for (path, bytes) in self.files.drain(..) {
            let (agent, url, failure) = (self.context.agent.name.clone(), self.url.clone(), self.failure.clone());
            let entry = UploadEntry { at: Timestamp::now(), agent, url, path, bytes, failure };
            self.context.database().record_upload(entry);
        }
    }
}

impl UploadFile {
    async fn upload(&self, context: &ToolContext, attempt: &mut UploadAttempt<'_>) -> Result<Reply> {
        let uploads = attempt.open()?;
        let (page, mouse_input) = (context.page()?, &context.actions()?.input());
        let action_target = target::find(mouse_input, Target::new(&self.r#ref)).await?;
        let element = action_target.element.clone();
        let named = match uploads.as_slice() {
            [one] => quoted(&name_of(one), 120),
            several => format!("{} files", several.len()),
        };
        let headline = format!("gave {named} ({} bytes) to {element}", total_bytes(&uploads));

        let give = async {
            let (document, input) = self.find_receiver(page, mouse_input, action_target).await?;
            attempt.url.clone_from(&document.url);
            if let Some(input) = &input {
                check_accepts(input, uploads.len())?;
            }
            let unwanted = input.as_ref().and_then(|input| accept_mismatch(input, &uploads));
            page.gate().check_input(&document.site)?;
            stage(context, &document, uploads).await?;
            // From here on the upload counts as done: the page can get the files even if the delivery reports a
            // failure.
            attempt.failure = None;
            deliver(page, &document, input, &element).await?;
            Ok(unwanted.into_iter().fold(Reply::saying(headline), Reply::note))
        };
        context.actions()?.run_simple(IfUnchanged::Watch, give).await
    }

    /// Returns the document that will receive the files, and its file input. The input is `None` if the files must be
    /// dropped instead.
    async fn find_receiver(
        &self,
        page: &Page,
        mouse_input: &Input<'_>,
        action_target: ActionTarget,
    ) -> Result<(Document, Option<FileInput>)> {
        let Element { document, node, .. } = action_target.element.clone();
        let own_input = page.call(&document, &FindFileInput { node }).await?;
        if self.method == Method::Drop {
            return Ok((document, own_input.filter(|input| input.node == node)));
        } else if own_input.is_some() {
            return Ok((document, own_input));
        }
        file_chooser::expect(mouse_input);
        let clicked = mouse::click(mouse_input, &mut action_target.into(), ClickOptions::default()).await?;
        let chooser = file_chooser::wait(mouse_input, PICKER_TIMEOUT)
            .await
            .ok_or(UploadFailure::NoPicker(clicked.to_string()))?;
        let node = page.nodes_of(&chooser.document, chooser.input.as_slice()).await?.pop();
        let input = page
            .call(&chooser.document, &FindFileInput { node: node.ok_or(UploadFailure::UnsupportedPicker)? })
            .await?;
        Ok((chooser.document, Some(input.ok_or(UploadFailure::UnsupportedPicker)?)))
    }
}

fn check_accepts(input: &FileInput, count: usize) -> std::result::Result<(), UploadFailure> {
    match input {
        FileInput { disabled: true, .. } => Err(UploadFailure::Disabled),
        FileInput { folder: true, .. } => Err(UploadFailure::UnsupportedPicker),
        FileInput { multiple: false, .. } if count > 1 => Err(UploadFailure::SingleFileOnly),
        _ => Ok(()),
    }
}

/// Returns a note if a file does not match the input's `accept`. It is not an error, because a person can override
/// `accept` in the picker too.
fn accept_mismatch(input: &FileInput, uploads: &[Upload]) -> Option<String> {
    let accept = input.accept.to_lowercase();
    let is_wanted = |upload: &&Upload| {
        let (name, kind) = (name_of(upload).to_lowercase(), mime_type_of(upload));
        accept.split(',').map(str::trim).any(|wanted| match wanted.split_once('*') {
            Some((family, _)) => kind.starts_with(family),
            None => name.ends_with(wanted) || kind == wanted,
        })
    };
    let unwanted = uploads.iter().find(|upload| !is_wanted(upload))?;
    Some(format!("the input asks for {}, which {} is not", quoted(&accept, 100), quoted(&name_of(unwanted), 120)))
}

/// Copies the files into the document, where they wait until `deliver` hands them to the page.
async fn stage(context: &ToolContext, document: &Document, uploads: Vec<Upload>) -> Result<()> {
    let page = context.page()?;
    // An earlier call may have been cancelled halfway.
    page.call(document, &UnstageFiles {}).await?;
    let (mut done, total) = (0, Some(total_bytes(&uploads)));
    for upload in uploads {
        let (name, mime_type) = (name_of(&upload), mime_type_of(&upload));
        let modified = upload.file.metadata().and_then(|metadata| metadata.modified()).ok();
        let modified = modified.and_then(|time| Timestamp::try_from(time).ok()).unwrap_or_else(Timestamp::now);
        page.call(document, &StageFile { name: name.clone(), mime_type, modified_ms: modified.as_millisecond() })
            .await?;

        let (mut file, mut left) = (tokio::fs::File::from_std(upload.file), upload.bytes);
        loop {
            let mut chunk = Vec::with_capacity(CHUNK_BYTES as usize);
            let read = (&mut file).take(CHUNK_BYTES).read_to_end(&mut chunk).await;
            let unreadable = |cause| UploadFailure::File(UploadError::Unreadable { path: upload.path.clone(), cause });
            match read.map_err(unreadable)? as u64 {
                0 if left == 0 => break,
                bytes if bytes == 0 || bytes > left => return Err(UploadFailure::Changed(quoted(&name, 120)).into()),
                bytes => (left, done) = (left - bytes, done + bytes),
            }
            page.call(document, &StageBytes { base64: BASE64_STANDARD.encode(chunk) }).await?;
            context.report_progress(done, total, format!("{} MB handed to the page", done >> 20));
        }
    }
    Ok(())
}

async fn deliver(page: &Page, document: &Document, input: Option<FileInput>, zone: &Element) -> Result<()> {
    let taken = match input {
        Some(input) => page.call(document, &ChooseFiles { input: input.node }).await.map(|()| true),
        None => page.call(document, &DropFiles { node: zone.node }).await,
    };
    match taken {
        Ok(true) => Ok(()),
        Ok(false) => Err(UploadFailure::DropRejected(zone.to_string()).into()),
        // The page received the files, and opened a dialog in response.
        Err(failure) if failure.code() == ErrorCode::DialogOpen => Ok(()),
        Err(failure) => Err(failure),
    }
}

fn total_bytes(uploads: &[Upload]) -> u64 {
    uploads.iter().map(|upload| upload.bytes).sum()
}

fn name_of(upload: &Upload) -> String {
    upload.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn mime_type_of(upload: &Upload) -> String {
    mime_guess::from_path(&upload.path).first_raw().unwrap_or_default().to_owned()
}
