//! Shows the files of an allowed folder in an agent's tab, under a made-up https origin for each folder.
//!
//! The hub answers that tab's requests through the debugger. No port is open, so other tabs and programs have nothing to
//! ask, and the extension needs no access to file URLs.

use std::{path::PathBuf, sync::Arc};

use http::StatusCode;
use percent_encoding::percent_decode_str;
use tabwright_browser::{
    Result, Tab,
    network::{Answer, Decision, Handling, Interceptor, PausedRequest},
};
use tabwright_policy::{Host, LOCAL_FILES_DOMAIN, RuleSet};
use tabwright_store::{LocalFile, LocalFileError};
use url::Url;

use super::{Refusal, SiteGate};

impl SiteGate {
    /// A caller that proves no secret has only the sites that were granted to it.
    pub(super) fn may_open_files(&self) -> bool {
        self.agent.rule_set() == RuleSet::Agents
    }

    /// The address at which a tab shows `url`. That is `url` itself, unless it is a `file:` URL.
    pub fn address_to_open(&self, url: &Url) -> Result<Url> {
        if url.scheme() != "file" {
            return Ok(url.clone());
        }
        let path = url.to_file_path().ok().filter(|_| self.may_open_files()).ok_or(Refusal::NoLocalFiles)?;
        let file = self.state.config.locate_local_file(&path).map_err(Refusal::from)?;
        let origin = format!("https://{}", Host::of_local_folder(&file.folder_id));
        let mut address = Url::parse(&origin).expect("a folder's id is hexadecimal");
        let segments = file.path.iter().map(|name| name.to_string_lossy());
        address.path_segments_mut().expect("an https URL has a path").extend(segments);
        address.set_query(url.query());
        address.set_fragment(url.fragment());
        Ok(address)
    }

    /// If `url` is the address of a local file, makes the tab able to load such addresses until the agent leaves it.
    pub async fn serve_local_files(self: &Arc<Self>, tab: &Arc<Tab>, url: &str) -> Result<()> {
        let agent_id = &self.agent.identity.id;
        if !url.contains(LOCAL_FILES_DOMAIN) || tab.interceptor::<FileServer>(agent_id).is_some() {
            return Ok(());
        }
        tab.set_interceptor(agent_id, Some(FileServer(self.clone()))).await
    }
}

struct FileServer(Arc<SiteGate>);

#[async_trait::async_trait]
impl Interceptor for FileServer {
    fn url_parts(&self) -> Vec<String> {
        vec![format!(".{LOCAL_FILES_DOMAIN}/")]
    }

    fn is_mock(&self) -> bool {
        false
    }

    async fn decide(&self, request: &PausedRequest) -> Decision {
        let host = Host::of_url(request.url.as_str());
        let Some(folder_id) = host.as_ref().and_then(Host::local_folder_id) else { return Decision::default() };
        // Another site's page or frame may share the tab. It must not even learn which files exist.
        let is_own = request.requester.as_ref().is_some_and(|site| site.origin() == request.url.origin());
        if !is_own || request.is_for_service_worker() || !self.0.may_read(request.url.as_str()) {
            return Handling::Fail.into();
        }
        let answer = self.answer(request, folder_id).await.unwrap_or_else(|status| Answer {
            status,
            headers: vec![("content-type".to_owned(), "text/plain".to_owned())],
            body: status.to_string().into_bytes().into(),
        });
        Handling::Answer(answer).into()
    }
}

impl FileServer {
    async fn answer(&self, request: &PausedRequest, folder_id: &str) -> std::result::Result<Answer, StatusCode> {
        if !matches!(request.method.as_str(), "GET" | "HEAD") {
            return Err(StatusCode::METHOD_NOT_ALLOWED);
        }
        let file =
            LocalFile { folder_id: folder_id.to_owned(), path: path_of(&request.url).ok_or(StatusCode::FORBIDDEN)? };
        let mime = mime_guess::from_path(&file.path).first_or_octet_stream();
        let config = self.0.state.config.clone();
        let read = tokio::task::spawn_blocking(move || config.read_local_file(&file)).await;
        let mut bytes = read.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?.map_err(|error| match error {
            // A link out of the folder must not show whether its target exists.
            LocalFileError::Missing | LocalFileError::Outside { .. } => StatusCode::NOT_FOUND,
            LocalFileError::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            _ => StatusCode::FORBIDDEN,
        })?;
        // Chrome guesses the encoding of a file, but assumes an old one for an https page that names none.
        let is_utf8 = mime.type_() == "text" && str::from_utf8(&bytes).is_ok();
        let content_type = if is_utf8 { format!("{mime}; charset=utf-8") } else { mime.to_string() };
        if request.method == "HEAD" {
            bytes.clear();
        }
        Ok(Answer {
            status: StatusCode::OK,
            headers: vec![("content-type".to_owned(), content_type)],
            body: bytes.into(),
        })
    }
}

/// `None` if a segment hides a separator, or names a drive or stream as on Windows.
fn path_of(url: &Url) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for segment in url.path_segments()? {
        let name = percent_decode_str(segment).decode_utf8().ok()?;
        if name.contains(['/', '\\', '\0']) || (cfg!(windows) && name.contains(':')) {
            return None;
        }
        path.push(&*name);
    }
    Some(if url.path().ends_with('/') { path.join("index.html") } else { path })
}
