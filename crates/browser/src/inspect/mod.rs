//! Explains one element: its box, its styles, its listeners and the component that drew it. Also lets the person point
//! at one.

mod cascade;
mod components;
mod listeners;
pub mod pick;
mod sheets;
mod styles;
mod templates;

use std::time::Duration;

use futures_util::future::join;
use tabwright_protocol::page::inspect::{ExplainLayout, Layout};

use crate::{
    cdp::css::ResolveRequestedNode,
    dom::{self, Element},
    error::{BrowserError, Result},
    page::Page,
    source_maps::SourceMaps,
    tab::CALL_OBJECT_GROUP,
};
pub use components::Component;
pub use listeners::{Listener, Listeners};
use sheets::Sheets;
pub use styles::{Declared, StyleReport, Styled};

const SOURCE_MAP_TIMEOUT: Duration = Duration::from_secs(4);

pub struct Inspection {
    pub layout: Layout,
    pub obstacles: Vec<Obstacle>,
    pub styles: StyleReport,
    pub listeners: Listeners,
    /// The component that drew the element, then the one that drew that, and so on.
    pub components: Vec<Component>,
}

/// Something that hides, clips or covers the element.
pub struct Obstacle {
    pub effect: String,
    /// The other element that is the cause, and its tag, id and classes.
    pub culprit: Option<(Element, String)>,
    pub declarations: Vec<Declared>,
}

/// With no `properties`, it reports those that the page's own rules set.
pub async fn inspect(page: &Page, element: &Element, properties: &[String]) -> Result<Inspection> {
    let document = &element.document;
    let maps = &SourceMaps::new(page, SOURCE_MAP_TIMEOUT);
    let explain = ExplainLayout { node: element.node };
    let (mut layout, handle, sheets) = tokio::try_join!(
        page.call(document, &explain),
        page.handle_of(document, element.node),
        Sheets::open(page, document, maps)
    )?;
    let causes = std::mem::take(&mut layout.obstacles);
    let inspected = sheets.request_node(element.node, handle).await?;

    let of_styles = async {
        let mut obstacles = Vec::new();
        for cause in causes {
            let node = match &cause.culprit {
                Some((culprit, _)) => {
                    sheets.request_node(culprit.node, page.handle_of(document, culprit.node).await?).await?
                }
                None => inspected,
            };
            let declarations = styles::winners(&sheets, node, &cause.properties).await?;
            let culprit = cause.culprit.map(|(culprit, tag)| (dom::register(page, document, culprit), tag));
            obstacles.push(Obstacle { effect: cause.effect, culprit, declarations });
        }
        Result::Ok((styles::report(&sheets, inspected, properties).await?, obstacles))
    };
    let of_scripts = async {
        // What frameworks and listeners attach to an element can be seen only in the page's own world.
        let resolve = ResolveRequestedNode { node_id: inspected.id, object_group: CALL_OBJECT_GROUP };
        let handle =
            page.send(document, &resolve).await?.object.object_id.ok_or(BrowserError::NodeGone(element.node))?;
        let listing = Box::pin(listeners::list(page, document, maps, handle.clone()));
        Result::Ok(join(listing, Box::pin(components::list(page, document, maps, handle))).await)
    };
    // The scripts go first, because their quick command would otherwise queue behind the matching of styles.
    let ((listeners, components), (styles, obstacles)) = tokio::try_join!(Box::pin(of_scripts), Box::pin(of_styles))?;
    Ok(Inspection { layout, obstacles, styles, listeners, components })
}
