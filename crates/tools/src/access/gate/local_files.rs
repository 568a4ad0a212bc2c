//! Shows the files of an allowed folder in an agent's tab, under a made-up https origin for each folder.
//!
//! The hub answers that tab's requests through the debugger. No port is open, so other tabs and programs have nothing to
//! ask, and the extension needs no access to file URLs.

use std::{path::PathBuf, sync::Arc};

use http::StatusCode;
use mime_guess::Mime;
use percent_encoding::percent_decode_str;
use tabwright_browser::{
    Result, Tab,
    network::{Answer, Decision, Handling, Interceptor, PausedRequest},
};
use tabwright_policy::{Host, LOCAL_FILES_DOMAIN, RuleSet};
use tabwright_store::{LocalFile, LocalFileError};
use url::Url;

use super::{Refusal, SiteGate};

const MEDIA_SUBDOMAIN: &str = "media.";
/// Without `allow-same-origin`, the frame gets an origin of its own.
const FRAME_SANDBOX: &str = "sandbox allow-scripts allow-forms allow-modals allow-downloads allow-top-navigation";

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
        if !url.contains(LOCAL_FILES_DOMAIN) {
            return Ok(());
        }
        if let Some(server) = tab.interceptor::<FileServer>(agent_id) {
            // Its gate is an earlier call's, and may have read the rules just before this folder was allowed.
            server.0.cached_config.lock().take();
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
        let folder_of = |url: &Url| Some(Host::of_url(url.as_str())?.local_folder_id()?.to_owned());
        let Some(folder_id) = folder_of(&request.url) else { return Decision::default() };
        // Another site's page or frame may share the tab. It must not even learn which files exist.
        let is_own = request.requester.as_ref().and_then(folder_of).as_ref() == Some(&folder_id);
        if !is_own || request.is_for_service_worker() || !self.0.may_read(request.url.as_str()) {
            return Handling::Fail.into();
        }
        let Some(path) = path_of(&request.url) else { return refusal(StatusCode::FORBIDDEN).into() };
        if request.method != "GET" {
            return refusal(StatusCode::METHOD_NOT_ALLOWED).into();
        }
        let mime = mime_guess::from_path(&path).first_or_octet_stream();
        let is_on_media_host = request.url.host_str().is_some_and(|host| host.starts_with(MEDIA_SUBDOMAIN));
        let handling = match (Use::of(request, &mime), is_on_media_host) {
            (Use::Media, false) => {
                let location = request.url.as_str().replacen("://", &format!("://{MEDIA_SUBDOMAIN}"), 1);
                answer(StatusCode::TEMPORARY_REDIRECT, &[("location", &location)], Vec::new())
            }
            (Use::Media, true) | (Use::OwnPdf, _) | (Use::Page | Use::Code, false) => {
                self.serve(LocalFile { folder_id, path }, &mime, request).await
            }
            (Use::Data, _) | (Use::Page | Use::Code, true) => {
                let notice = "a local page cannot read other files, as in Chrome itself; if it must, serve its folder \
                    from a web server";
                return Decision { notice: Some(notice.to_owned()), ..Handling::Fail.into() };
            }
        };
        handling.into()
    }
}

/// What a request wants a file for. A page may be anybody's, so it can show and run the files beside it but not read
/// them.
enum Use {
    Page,
    /// A script, style sheet or font.
    Code,
    /// A picture, recording or framed PDF. It comes from a second origin, so that scripts cannot look into it.
    Media,
    /// Tabwright fetches the PDF that a frame shows, in order to read its text.
    OwnPdf,
    Data,
}

impl Use {
    fn of(request: &PausedRequest, mime: &Mime) -> Self {
        let is_pdf = mime.subtype() == "pdf";
        match (request.kind.as_str(), mime.type_().as_str(), mime.subtype().as_str()) {
            ("Document", ..) if is_pdf && !request.is_in_top_frame => Self::Media,
            ("Document", ..) => Self::Page,
            ("XHR" | "Fetch", ..) if is_pdf && request.is_from_pdf => Self::OwnPdf,
            ("Image" | "Media" | "Other", "image" | "audio" | "video", _) => Self::Media,
            ("Script" | "Other", _, "javascript") | ("Stylesheet", _, "css") => Self::Code,
            ("Font", _, subtype) if mime.type_() == "font" || subtype.contains("font") => Self::Code,
            _ => Self::Data,
        }
    }
}

impl FileServer {
    async fn serve(&self, file: LocalFile, mime: &Mime, request: &PausedRequest) -> Handling {
        let config = self.0.state.config.clone();
        let bytes = match tokio::task::spawn_blocking(move || config.read_local_file(&file)).await {
            Ok(Ok(bytes)) => bytes,
            // A link out of the folder must not show whether its target exists.
            Ok(Err(LocalFileError::Missing | LocalFileError::Outside { .. })) => return refusal(StatusCode::NOT_FOUND),
            Ok(Err(LocalFileError::TooLarge)) => return refusal(StatusCode::PAYLOAD_TOO_LARGE),
            _ => return refusal(StatusCode::FORBIDDEN),
        };
        // Chrome guesses the encoding of a file, but assumes an old one for an https page that names none.
        let is_utf8 = mime.type_() == "text" && str::from_utf8(&bytes).is_ok();
        let content_type = if is_utf8 { format!("{mime}; charset=utf-8") } else { mime.to_string() };
        let mut headers = vec![("content-type", content_type.as_str()), ("x-content-type-options", "nosniff")];
        // A page must not reach into another through the window or frame that it opened.
        match (request.kind.as_str(), request.is_in_top_frame) {
            ("Document", true) => headers.push(("cross-origin-opener-policy", "noopener-allow-popups")),
            ("Document", false) if mime.subtype() != "pdf" => headers.push(("content-security-policy", FRAME_SANDBOX)),
            _ => {}
        }
        answer(StatusCode::OK, &headers, bytes)
    }
}

fn answer(status: StatusCode, headers: &[(&str, &str)], body: Vec<u8>) -> Handling {
    let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Handling::Answer(Answer { status, headers, body: body.into() })
}

fn refusal(status: StatusCode) -> Handling {
    answer(status, &[("content-type", "text/plain")], status.to_string().into_bytes())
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

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::test_support::TestHub;

    #[test]
    fn no_address_reaches_a_file_that_is_hidden_or_outside_the_folder() {
        let (hub, root) = (TestHub::new(""), tempfile::tempdir().unwrap());
        let (config, at) = (&hub.state.config, |path: &str| root.path().join(path));
        for folder in ["site", "site/sub", "site/.git", "site-2", ""] {
            fs::create_dir_all(at(folder)).unwrap();
            fs::write(at(folder).join("index.html"), folder).unwrap();
        }
        for (link, target) in [("site/up", ""), ("site/git", "site/.git"), ("site/same", "site/sub")] {
            symlink(at(target), at(link)).unwrap();
        }
        config.allow_upload_folder(&at("site")).unwrap();
        let folder_id = config.locate_local_file(&at("site/index.html")).unwrap().folder_id;
        let served = |path: &str| {
            let path = path_of(&Url::parse(&format!("https://files.example/{path}")).ok()?)?;
            config.read_local_file(&LocalFile { folder_id: folder_id.clone(), path }).ok()
        };
        assert_eq!(served("same/").unwrap(), b"site/sub");

        let paths = r"((\.\.|%2e%2E|\.|sub|up|same|git|\.git|%2egit|site|site-2|)(/|/|/|%2f|%5C|\\)){0,4}";
        let settings = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
        proptest!(settings, |(path in paths)| {
            let opened = config.locate_local_file(&at("site").join(&path).join("index.html"));
            let opened = opened.ok().and_then(|file| config.read_local_file(&file).ok());
            for content in served(&path).into_iter().chain(opened) {
                prop_assert!(content == b"site" || content == b"site/sub");
            }
        });
    }
}
