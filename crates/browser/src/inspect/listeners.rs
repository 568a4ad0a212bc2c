//! Lists what handles an element's events, and where each handler is written.

use std::collections::HashSet;

use futures_util::future::join_all;

use crate::{
    cdp::{
        inspect::{GetOwnListeners, GetProperties, Properties},
        runtime::{Argument, RemoteObject},
    },
    page::Page,
    source_maps::{Place, SourceMaps},
    tab::{Document, World},
};

/// An element with more event types is the root at which a framework takes all events.
const MAX_EVENT_TYPES: usize = 20;
const MAX_LISTENERS: usize = 6;
/// How far up to look for an element that has none, such as the icon in a button.
const MAX_ANCESTORS: usize = 3;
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
pub(super) async fn list(page: &Page, document: &Document, maps: &SourceMaps<'_>, mut handle: String) -> Listeners {
    let finder = Finder { page, document, maps };
    let mut ancestor = None;
    for _ in 0..=MAX_ANCESTORS {
        let (mut listed, native, parent) = tokio::join!(
            finder.of_frameworks(&handle),
            finder.native(&handle),
            finder.call("parentBelowBody", &handle)
        );
        // A framework's own listeners only pass events on to the handlers that were found.
        let has_handlers = !listed.is_empty();
        listed.extend(
            native.into_iter().filter(|it| !has_handlers || it.place.as_ref().is_some_and(|it| !it.is_library)),
        );
        let mut seen = HashSet::new();
        listed.retain(|it| seen.insert((it.event.clone(), it.place.as_ref().map(Place::to_string))));
        if !listed.is_empty() {
            let more = listed.drain(listed.len().min(MAX_LISTENERS)..).count();
            return Listeners { listed, more, ancestor };
        }
        let Some(RemoteObject { object_id: Some(parent), description, .. }) = parent else { break };
        (handle, ancestor) = (parent, description);
    }
    Listeners::default()
}

impl Finder<'_> {
    async fn call(&self, export: &str, handle: &str) -> Option<RemoteObject> {
        self.page
            .invoke(self.document, World::Main, export, vec![Argument::ObjectId(handle.to_owned())], false)
            .await
            .ok()
    }

    async fn properties(&self, object: &RemoteObject) -> Option<Properties> {
        let command =
            GetProperties { object_id: object.object_id.clone()?, own_properties: true, generate_preview: false };
        self.page.send(self.document, &command).await.ok()
    }

    async fn native(&self, handle: &str) -> Vec<Listener> {
        let found = self.page.send(self.document, &GetOwnListeners { object_id: handle.to_owned() }).await;
        let listeners = found.unwrap_or_default().listeners;
        if listeners.iter().map(|it| &it.r#type).collect::<HashSet<_>>().len() > MAX_EVENT_TYPES {
            return Vec::new();
        }
        let session = &self.document.session;
        join_all(listeners.into_iter().map(|it| async move {
            let place = self.maps.locate_in_script(session, &it.script_id, it.line_number, it.column_number).await;
            Listener { event: it.r#type, place: place.map(Place::without_column) }
        }))
        .await
    }

    async fn of_frameworks(&self, handle: &str) -> Vec<Listener> {
        let Some(handlers) = self.call("handlersOf", handle).await else { return Vec::new() };
        let handlers = self.properties(&handlers).await.unwrap_or_default().result;
        join_all(handlers.into_iter().take(MAX_EVENT_TYPES).map(|handler| async move {
            let event = handler.name.split_once(' ').map_or("", |(_, event)| event).to_owned();
            Listener { event, place: self.locate_handler(handler.value).await.map(Place::without_column) }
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
