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
/// All that the hub holds of a file at once.
const CHUNK_BYTES: u64 = 768 << 10;
const PICKER_PATIENCE: Duration = Duration::from_secs(3);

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
enum NotUploaded {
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
    PersonsPicker,
    #[error("The file input is disabled. Fill in what the page needs first.")]
    Disabled,
    #[error("The file input takes one file. Upload them one at a time.")]
    OneOnly,
    #[error("{0} did not take the drop. Name the drop zone itself, or use method \"picker\".")]
    NotTaken(String),
}

impl Fault for NotUploaded {
    fn code(&self) -> ErrorCode {
        match self {
            Self::File(UploadError::Refused(_)) => ErrorCode::Denied,
            Self::File(UploadError::Unreadable { .. }) | Self::NoPicker(_) => ErrorCode::NotFound,
            Self::File(UploadError::Store(_)) | Self::Changed(_) => ErrorCode::StorageError,
            Self::File(_) => ErrorCode::BadArguments,
            Self::TooLarge => ErrorCode::TooLarge,
            Self::PersonsPicker => ErrorCode::NeedsUser,
            Self::Disabled => ErrorCode::Disabled,
            Self::OneOnly | Self::NotTaken(_) => ErrorCode::ValueRejected,
        }
    }
}

impl Tool for UploadFile {
    const NAME: &str = "upload_file";
    const DESCRIPTION: &str = "\
        Give local files (full paths, in folders that the person has allowed) to ref: a file input, the button that \
        opens its picker, or with method drop a drop zone.";
    const SHARED: &[Shared] = &[Shared::TabId];
    const PANEL_WORDING: PanelWording = &[("", "Upload {}")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        match self.paths.len() {
            1..=MAX_FILES => Ok(Scope::Page(Effect::Acts)),
            _ => Err(invalid("paths", format!("it takes 1 to {MAX_FILES} paths"))),
        }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let mut attempt = Attempt::begin(context, &self.paths)?;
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

/// Logs each file when dropped, so that a cancelled call is on record too.
struct Attempt<'a> {
    context: &'a ToolContext,
    url: String,
    files: Vec<(String, Option<u64>)>,
    failure: Option<String>,
}

impl<'a> Attempt<'a> {
    fn begin(context: &'a ToolContext, paths: &[String]) -> Result<Self> {
        let files = paths.iter().map(|path| (path.clone(), None)).collect();
        Ok(Self { context, url: context.tab()?.info().url.clone(), files, failure: Some("cancelled".to_owned()) })
    }

    /// Checks and opens every file before the page is touched.
    fn open(&mut self) -> std::result::Result<Vec<Upload>, NotUploaded> {
        let mut uploads = Vec::new();
        for file in &mut self.files {
            let upload = self.context.open_upload(Path::new(&file.0))?;
            *file = (upload.path.display().to_string(), Some(upload.bytes));
            uploads.push(upload);
        }
        if total_bytes(&uploads) > MAX_MEGABYTES << 20 { Err(NotUploaded::TooLarge) } else { Ok(uploads) }
    }
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        for (path, bytes) in self.files.drain(..) {
            let (agent, url, failure) = (self.context.agent.name.clone(), self.url.clone(), self.failure.clone());
            self.context.database().record_upload(UploadEntry {
                at: Timestamp::now(),
                agent,
                url,
                path,
                bytes,
                failure,
            });
        }
    }
}

impl UploadFile {
    async fn upload(&self, context: &ToolContext, attempt: &mut Attempt<'_>) -> Result<Reply> {
        let uploads = attempt.open()?;
        let (page, hands) = (context.page()?, &context.actions()?.input());
        let subject = target::find(hands, Target::new(&self.r#ref)).await?;
        let element = subject.element.clone();
        let named = match uploads.as_slice() {
            [one] => quoted(&name_of(one), 120),
            several => format!("{} files", several.len()),
        };
        let headline = format!("gave {named} ({} bytes) to {element}", total_bytes(&uploads));

        let give = async {
            let (document, input) = self.receiver(page, hands, subject).await?;
            attempt.url.clone_from(&document.url);
            if let Some(input) = &input {
                check_takes(input, uploads.len())?;
            }
            let unwanted = input.as_ref().and_then(|input| unwanted_by(input, &uploads));
            page.gate().check_input(&document.site)?;
            stage(context, &document, uploads).await?;
            // From here the page has the files, whatever it does with them.
            attempt.failure = None;
            deliver(page, &document, input, &element).await?;
            Ok(unwanted.into_iter().fold(Reply::saying(headline), Reply::note))
        };
        context.actions()?.run_simple(IfUnchanged::Watch, give).await
    }

    /// The document that is to get the files, and its input unless they are dropped.
    async fn receiver(
        &self,
        page: &Page,
        hands: &Input<'_>,
        subject: ActionTarget,
    ) -> Result<(Document, Option<FileInput>)> {
        let Element { document, node, .. } = subject.element.clone();
        let own_input = page.call(&document, &FindFileInput { node }).await?;
        if self.method == Method::Drop {
            return Ok((document, own_input.filter(|input| input.node == node)));
        } else if own_input.is_some() {
            return Ok((document, own_input));
        }
        file_chooser::expect(hands);
        let clicked = mouse::click(hands, &mut subject.into(), ClickOptions::default()).await?;
        let chooser =
            file_chooser::wait(hands, PICKER_PATIENCE).await.ok_or(NotUploaded::NoPicker(clicked.to_string()))?;
        let node = page.nodes_of(&chooser.document, chooser.input.as_slice()).await?.pop();
        let input =
            page.call(&chooser.document, &FindFileInput { node: node.ok_or(NotUploaded::PersonsPicker)? }).await?;
        Ok((chooser.document, Some(input.ok_or(NotUploaded::PersonsPicker)?)))
    }
}

fn check_takes(input: &FileInput, count: usize) -> std::result::Result<(), NotUploaded> {
    match input {
        FileInput { disabled: true, .. } => Err(NotUploaded::Disabled),
        FileInput { folder: true, .. } => Err(NotUploaded::PersonsPicker),
        FileInput { multiple: false, .. } if count > 1 => Err(NotUploaded::OneOnly),
        _ => Ok(()),
    }
}

/// `accept` is only a hint, which a person can overrule too.
fn unwanted_by(input: &FileInput, uploads: &[Upload]) -> Option<String> {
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

async fn stage(context: &ToolContext, document: &Document, uploads: Vec<Upload>) -> Result<()> {
    let page = context.page()?;
    // An earlier call may have been cancelled halfway.
    page.call(document, &UnstageFiles {}).await?;
    let (mut done, total) = (0, Some(total_bytes(&uploads)));
    for upload in uploads {
        let (name, mime_type) = (name_of(&upload), mime_type_of(&upload));
        let modified = upload.file.metadata().and_then(|facts| facts.modified()).ok();
        let modified = modified.and_then(|time| Timestamp::try_from(time).ok()).unwrap_or_else(Timestamp::now);
        page.call(document, &StageFile { name: name.clone(), mime_type, modified_ms: modified.as_millisecond() })
            .await?;

        let (mut file, mut left) = (tokio::fs::File::from_std(upload.file), upload.bytes);
        loop {
            let mut chunk = Vec::with_capacity(CHUNK_BYTES as usize);
            let read = (&mut file).take(CHUNK_BYTES).read_to_end(&mut chunk).await;
            let unreadable = |cause| NotUploaded::File(UploadError::Unreadable { path: upload.path.clone(), cause });
            match read.map_err(unreadable)? as u64 {
                0 if left == 0 => break,
                bytes if bytes == 0 || bytes > left => return Err(NotUploaded::Changed(quoted(&name, 120)).into()),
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
        Ok(false) => Err(NotUploaded::NotTaken(zone.to_string()).into()),
        // The page has answered the files with a question.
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
