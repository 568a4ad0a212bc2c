//! The person points at an element. Chrome's own picker takes the click, so that the page never sees it.

use std::{collections::HashMap, time::Duration};

use futures_util::future::join_all;
use serde_json::json;
use tabwright_protocol::page::{
    inspect::{ShowPickPrompt, TakePointed},
    outline::DescribeElement,
};

use crate::{
    cdp::{
        Session,
        dom::{BackendNodeId, DescribeNode},
        inspect::{HideHighlight, ResolveInMainWorld, SetInspectMode},
        overlay::{DisableDom, DisableOverlay, EnableDom, EnableOverlay},
        runtime::{Argument, CallFunctionOn},
    },
    dom::{self, Element},
    error::{BrowserError, Result},
    page::Page,
    screenshot::{self, EncodedImage, ScreenshotArea, ScreenshotOptions, cursor},
    tab::{CALL_OBJECT_GROUP, COMMAND_TIMEOUT, DocumentId, PickerEvent, result_of},
};

const PICKED: &str = include_str!("../../../../web/main-world/dist/picked.js");
/// The prompt is renewed this often. It removes itself otherwise, so that a hub that dies cannot leave it there.
const RENEW_INTERVAL: Duration = Duration::from_secs(1);
/// Chrome reports the pick when the button goes down, and keeps its release from the page only while the overlay is on.
const RELEASE_TIME: Duration = Duration::from_millis(500);
const MAX_UNREPORTED: usize = 4;

/// An element that the person sent from the context menu.
pub struct Pointed {
    pub agent_id: String,
    pub element: Element,
    pub note: String,
    pub picture: Option<EncodedImage>,
}

#[derive(Default)]
struct Unreported(Vec<Pointed>);

pub enum Picked {
    Element(Element),
    Sent(Pointed),
    /// It is in a frame of this site, which the gate does not admit.
    NotGranted(url::Url),
    Cancelled,
}

/// Keeps the picker on until it is dropped.
struct Picker<'a> {
    page: &'a Page,
    /// Each session in which it is on, with the attach count and the document for which it was switched on.
    sessions: HashMap<Session, (u32, DocumentId)>,
}

/// Shows `prompt` in the page, and waits for as long as the person takes.
pub async fn pick(page: &Page, prompt: &str) -> Result<Picked> {
    let tab = page.tab();
    cursor::hide(tab);
    let mut picker = Picker { page, sessions: HashMap::new() };
    *tab.slot::<Option<PickerEvent>>().lock() = None;
    let event = loop {
        if let Some(pointed) = take_pointed(page) {
            return Ok(Picked::Sent(pointed));
        }
        picker.renew(prompt).await?;
        let answered = tab.wait_until(|_| tab.slot::<Option<PickerEvent>>().lock().take());
        if let Ok(event) = tokio::time::timeout(RENEW_INTERVAL, answered).await {
            break event;
        }
    };
    let PickerEvent::Picked(session, node) = event else { return Ok(Picked::Cancelled) };
    picker.stop_searching();
    tokio::join!(identify(page, &session, node), tokio::time::sleep(RELEASE_TIME)).0
}

impl Picker<'_> {
    /// Also covers the documents and frames that have appeared since the last time.
    async fn renew(&mut self, prompt: &str) -> Result<()> {
        let page = self.page;
        page.reattach().await;
        let top = page.top()?;
        page.check(&top)?;
        // A frame that is not granted gets the picker too, or the click would reach it.
        let topmost: HashMap<_, _> = page.documents().into_iter().rev().map(|it| (it.session, it.id)).collect();
        let attach_count = page.tab().state().attachment.count;
        for (session, document) in topmost {
            // Starting the picker again would make it forget the element under the pointer.
            if self.sessions.insert(session.clone(), (attach_count, document)) != Some((attach_count, document)) {
                page.tab().send_and_forget(&session, &EnableDom {});
                page.tab().send_and_forget(&session, &EnableOverlay {});
                page.tab().send_and_forget(&session, &inspect_mode("searchForNode"));
            }
        }
        match page.call(&top, &ShowPickPrompt { text: Some(prompt.to_owned()) }).await {
            Err(failure) if !failure.is_gone() => Err(failure),
            _ => Ok(()),
        }
    }

    fn stop_searching(&self) {
        for session in self.sessions.keys() {
            self.page.tab().send_and_forget(session, &inspect_mode("none"));
            self.page.tab().send_and_forget(session, &HideHighlight {});
        }
    }
}

fn inspect_mode(mode: &'static str) -> SetInspectMode {
    let teal = |alpha| json!({ "r": 15, "g": 118, "b": 110, "a": alpha });
    let highlight_config = json!({
        "showInfo": true,
        "showAccessibilityInfo": false,
        "contentColor": teal(0.3),
        "paddingColor": teal(0.3),
        "borderColor": teal(0.8),
    });
    SetInspectMode { mode, highlight_config }
}

impl Drop for Picker<'_> {
    fn drop(&mut self) {
        let tab = self.page.tab();
        self.stop_searching();
        for session in self.sessions.keys() {
            tab.send_and_forget(session, &DisableOverlay {});
            tab.send_and_forget(session, &DisableDom {});
        }
        tab.notify_scripts(&ShowPickPrompt { text: None });
    }
}

/// Chrome names only the node. Its frame must be found first, since that decides whether it may be read.
async fn identify(page: &Page, session: &Session, backend_node_id: BackendNodeId) -> Result<Picked> {
    let tab = page.tab();
    tab.state().sessions_with_handles.insert(session.clone());
    let resolve = ResolveInMainWorld { backend_node_id, object_group: CALL_OBJECT_GROUP };
    let handle =
        tab.send(session, &resolve, COMMAND_TIMEOUT).await?.object.object_id.ok_or(BrowserError::DocumentGone)?;
    let describe = |part: &'static str| {
        let command = CallFunctionOn {
            object_id: handle.clone(),
            function_declaration: PICKED,
            arguments: vec![Argument::Value(part.into())],
            object_group: Some(CALL_OBJECT_GROUP),
            ..Default::default()
        };
        async move {
            let found = result_of(tab.send(session, &command, COMMAND_TIMEOUT).await?)?;
            let object_id = found.object_id.ok_or(BrowserError::DocumentGone)?;
            Result::Ok(tab.send(session, &DescribeNode { object_id }, COMMAND_TIMEOUT).await?.node)
        }
    };
    let (element, root) = tokio::try_join!(describe("element"), describe("root"))?;
    let document =
        root.frame_id.and_then(|frame| tab.state().frames.document(&frame)).ok_or(BrowserError::DocumentGone)?;
    if !page.allows(&document) {
        return Ok(Picked::NotGranted(document.site));
    }
    let node = page.nodes_of(&document, &[element.backend_node_id]).await?.pop().ok_or(BrowserError::DocumentGone)?;
    Ok(Picked::Element(dom::register(page, &document, page.call(&document, &DescribeElement { node }).await?)))
}

/// The element, or the viewport if the element is larger than that. `None` if it shows nothing.
pub async fn picture_of(page: &Page, element: &Element) -> Option<EncodedImage> {
    let (bounds, view) = tokio::try_join!(dom::bounding_box(page, element), dom::viewport(page)).ok()?;
    let area = match bounds?.height > view.viewport.height {
        true => ScreenshotArea::Viewport,
        false => ScreenshotArea::Element(Box::new(element.clone())),
    };
    Box::pin(screenshot::capture(page, &area, ScreenshotOptions::default())).await.ok()?.images.into_iter().next()
}

/// Why an element from the context menu was not accepted. These are words for the person.
#[derive(Debug, thiserror::Error)]
pub enum PointError {
    #[error("The element has left the page, or is in a frame of a site that the agent may not read.")]
    NotFound,
    #[error("The agent has not yet collected the last {MAX_UNREPORTED} elements. Ask it to look at the page.")]
    TooMany,
}

impl crate::error::Fault for PointError {
    fn code(&self) -> tabwright_protocol::ErrorCode {
        tabwright_protocol::ErrorCode::NotFound
    }
}

/// Finds the element that the extension marked with `token`, and keeps it for the agent's next reply.
pub async fn accept_pointed(page: &Page, token: String, note: String) -> Result<()> {
    let agent_id = page.gate().agent_id().unwrap_or_default().to_owned();
    let unreported = page.tab().slot::<Unreported>();
    if unreported.lock().0.iter().filter(|it| it.agent_id == agent_id).count() >= MAX_UNREPORTED {
        return Err(PointError::TooMany.into());
    }
    let (documents, take) = (page.documents(), &TakePointed { token });
    let found = join_all(documents.iter().map(|document| async move {
        let described = page.with_frame_timeout(document, page.call(document, take)).await.ok()??;
        Some(dom::register(page, document, described))
    }));
    let element = found.await.into_iter().flatten().next().ok_or(PointError::NotFound)?;
    let picture = picture_of(page, &element).await;
    unreported.lock().0.push(Pointed { agent_id, element, note, picture });
    Ok(())
}

/// Takes the oldest element that the person has sent to this call's agent.
pub fn take_pointed(page: &Page) -> Option<Pointed> {
    let is_for_agent =
        |it: &mut Pointed| page.gate().agent_id() == Some(it.agent_id.as_str()) && page.allows(&it.element.document);
    let unreported = page.tab().slot::<Unreported>();
    let unreported = &mut unreported.lock().0;
    unreported.extract_if(.., is_for_agent).next()
}
