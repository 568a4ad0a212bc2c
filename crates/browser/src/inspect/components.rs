//! Names the components that drew an element, from what development builds of React, Vue and Svelte leave on it.

use serde::Deserialize;

use super::templates::{self, Markup};
use crate::{
    cdp::runtime::Argument,
    page::Page,
    source_maps::{Place, Position, SourceMaps, parse_frame},
    tab::{Document, World},
};

const MAX_COMPONENTS: usize = 3;
const MAX_EXAMINED: usize = 30;

pub struct Component {
    pub name: String,
    /// Where it draws the element, or the component before it in the list.
    pub place: Option<Place>,
}

/// What `main-world/src/frameworks.ts` reports. The page can forge all of it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Owner {
    name: String,
    /// React 19's stack of the JSX call.
    stack: Option<String>,
    file: Option<String>,
    line: u32,
    /// Only React 18 gives one.
    column: u32,
    /// Vue records no line, so the element is searched for in the template.
    markup: Option<Markup>,
}

/// `handle` is the element in the main world.
pub(super) async fn list(page: &Page, document: &Document, maps: &SourceMaps<'_>, handle: String) -> Vec<Component> {
    let found = page.invoke(document, World::Main, "ownersOf", vec![Argument::ObjectId(handle)], true).await;
    let json = found.ok().and_then(|found| found.value);
    let owners: Vec<Owner> = json.and_then(|json| serde_json::from_str(json.as_str()?).ok()).unwrap_or_default();
    let mut components: Vec<Component> = Vec::new();
    let is_library = |component: &Component| component.place.as_ref().is_none_or(|place| place.is_library);
    for owner in owners.into_iter().take(MAX_EXAMINED) {
        let place = locate(document, maps, &owner).await.map(Place::without_column);
        // Of a library's nested components, the one that the app uses is the one to name.
        components.pop_if(|last| is_library(last) && place.as_ref().is_none_or(|place| place.is_library));
        if !owner.name.is_empty() || components.is_empty() {
            components.push(Component { name: owner.name, place });
        }
        if components.len() == MAX_COMPONENTS {
            break;
        }
    }
    components
}

async fn locate(document: &Document, maps: &SourceMaps<'_>, owner: &Owner) -> Option<Place> {
    let session = &document.session;
    if let Some(stack) = &owner.stack {
        // The first frame is React's own function for JSX.
        let (_, position) = stack.lines().filter_map(parse_frame).nth(1)?;
        return Some(maps.locate_jsx_call(&Position { session: session.clone(), ..position }).await);
    }
    let file = owner.file.as_ref()?.replace('\\', "/");
    if owner.column > 0 {
        return Some(maps.locate_jsx(session, &file, owner.line, owner.column).await);
    }
    let Some(markup) = &owner.markup else { return Some(maps.locate_recorded(session, &file, owner.line).await) };
    let line = maps.component_text(session, &file).await.and_then(|it| templates::line_of_element(&it, markup));
    Some(Place::in_source(&maps.project_path(&file), line.unwrap_or(0), 0))
}
