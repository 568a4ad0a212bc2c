//! Lists what handles an element's events, and where each handler is written.

use std::collections::HashSet;

use futures_util::future::{join, join_all};

use crate::{
    cdp::{
        inspect::{GetOwnListeners, GetProperties, OwnListener, Properties, Property},
        runtime::{Argument, RemoteObject},
    },
    page::Page,
    source_maps::{Place, SourceMaps},
    tab::{Document, World},
};

/// An element with more event types is the root at which a framework takes all events.
const MAX_EVENT_TYPES: usize = 20;
const MAX_LISTENERS: usize = 6;
/// Vue wraps a handler once for its keys, and once for its other modifiers.
const MAX_WRAPPERS: usize = 2;

pub struct Listener {
    /// An event type, or a prop such as `onClick`.
    pub event: String,
    pub place: Option<Place>,
}

#[derive(Default)]
pub struct Listeners {
    pub listed: Vec<Listener>,
    pub more: usize,
    /// The ancestor that they are on, if the element has none itself.
    pub ancestor: Option<String>,
}

struct Finder<'a> {
    page: &'a Page,
    document: &'a Document,
    maps: &'a SourceMaps<'a>,
}

/// `handle` is the element in the main world.
pub(super) async fn list(page: &Page, document: &Document, maps: &SourceMaps<'_>, handle: String) -> Listeners {
    let finder = Finder { page, document, maps };
    let (own, (ancestors, handlers)) = join(finder.native(Some(handle.clone())), finder.nearest_handlers(handle)).await;
    let level_of_handlers = ancestors.len();
    let mut levels = vec![(None, own)];
    if levels[0].1.is_empty() {
        let finder = &finder;
        let above = ancestors.into_iter().map(|it| async move { (it.description, finder.native(it.object_id).await) });
        levels.extend(join_all(above).await);
    }
    for (level, (ancestor, native)) in levels.into_iter().enumerate() {
        let handlers = if level == level_of_handlers { handlers.as_slice() } else { &[] };
        let (mut listed, native) = join(finder.locate_handlers(handlers), finder.locate_native(native)).await;
        // A framework's own listeners only pass events on to the handlers that were found.
        listed.extend(
            native.into_iter().filter(|it| handlers.is_empty() || it.place.as_ref().is_some_and(|it| !it.is_library)),
        );
        let mut seen = HashSet::new();
        listed.retain(|it| seen.insert((it.event.clone(), it.place.as_ref().map(Place::to_string))));
        if !listed.is_empty() {
            let more = listed.drain(listed.len().min(MAX_LISTENERS)..).count();
            return Listeners { listed, more, ancestor };
        }
    }
    Listeners::default()
}

impl Finder<'_> {
    /// The element's ancestors as far as the first that has a framework's handlers, and those handlers. There are no
    /// ancestors if the element has some itself.
    async fn nearest_handlers(&self, handle: String) -> (Vec<RemoteObject>, Vec<Property>) {
        let arguments = vec![Argument::ObjectId(handle)];
        let Ok(found) = self.page.invoke(self.document, World::Main, "nearestHandlers", arguments, false).await else {
            return Default::default();
        };
        let properties = self.properties(&found).await.unwrap_or_default().result;
        let (handlers, ancestors): (Vec<_>, Vec<_>) = properties.into_iter().partition(|it| it.name.contains(' '));
        (ancestors.into_iter().filter_map(|it| it.value).collect(), handlers)
    }

    async fn properties(&self, object: &RemoteObject) -> Option<Properties> {
        let command =
            GetProperties { object_id: object.object_id.clone()?, own_properties: true, generate_preview: false };
        self.page.send(self.document, &command).await.ok()
    }

    async fn native(&self, handle: Option<String>) -> Vec<OwnListener> {
        let Some(object_id) = handle else { return Vec::new() };
        let found = self.page.send(self.document, &GetOwnListeners { object_id }).await.unwrap_or_default().listeners;
        let is_root = found.iter().map(|it| &it.r#type).collect::<HashSet<_>>().len() > MAX_EVENT_TYPES;
        if is_root { Vec::new() } else { found }
    }

    async fn locate_native(&self, listeners: Vec<OwnListener>) -> Vec<Listener> {
        let session = &self.document.session;
        join_all(listeners.into_iter().map(|it| async move {
            let place = self.maps.locate_in_script(session, &it.script_id, it.line_number, it.column_number).await;
            Listener { event: it.r#type, place: place.map(Place::without_column) }
        }))
        .await
    }

    async fn locate_handlers(&self, handlers: &[Property]) -> Vec<Listener> {
        join_all(handlers.iter().take(MAX_EVENT_TYPES).map(|handler| async move {
            let event = handler.name.split_once(' ').map_or("", |(_, event)| event).to_owned();
            Listener { event, place: self.locate_handler(handler.value.clone()).await.map(Place::without_column) }
        }))
        .await
    }

    async fn locate_handler(&self, handler: Option<RemoteObject>) -> Option<Place> {
        let mut function = handler?;
        let mut place = self.locate_function(&function).await?;
        for _ in 0..MAX_WRAPPERS {
            if !place.is_library {
                break;
            }
            let Some(inner) = self.behind_modifiers(&function).await else { break };
            place = self.locate_function(&inner).await?;
            function = inner;
        }
        Some(place)
    }

    /// For `@keyup.enter` and the like, Vue wraps the handler in a function whose closure alone refers to it.
    async fn behind_modifiers(&self, wrapper: &RemoteObject) -> Option<RemoteObject> {
        let scopes = self.properties(self.properties(wrapper).await?.internal("[[Scopes]]")?).await?;
        let variables = self.properties(scopes.result.first()?.value.as_ref()?).await?.result;
        variables.iter().find(|it| it.name == "modifiers")?;
        variables.into_iter().find(|it| it.name == "fn")?.value
    }

    async fn locate_function(&self, function: &RemoteObject) -> Option<Place> {
        let mut properties = self.properties(function).await?;
        if let Some(bound) = properties.internal("[[TargetFunction]]").cloned() {
            properties = self.properties(&bound).await?;
        }
        let at = properties.internal("[[FunctionLocation]]")?.value.as_ref()?;
        let (line, column) = (at["lineNumber"].as_u64()? as u32, at["columnNumber"].as_u64()? as u32);
        self.maps.locate_in_script(&self.document.session, at["scriptId"].as_str()?, line, column).await
    }
}
