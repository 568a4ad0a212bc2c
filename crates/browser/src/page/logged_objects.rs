//! Reads logged objects to a greater depth than Chrome's preview. No getter or proxy trap of the page's runs.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use futures_util::future::{BoxFuture, join_all};

use super::Page;
use crate::{
    cdp::{
        Session,
        inspect::{GetProperties, Properties, Property},
        runtime::RemoteObject,
    },
    tab::{
        ConsoleEntry, MAX_ENTRY_CHARS,
        console_text::{enclose, format_value, is_abridged, join_arguments, literal, member},
    },
    text::shortened,
};

/// Chrome's preview adds one more level.
const MAX_DEPTH: usize = 3;
const MAX_MEMBERS: usize = 20;
/// Chrome sends every element of an array that is asked for.
const MAX_ARRAY_LENGTH: usize = 1000;
const MAX_STRING_CHARS: usize = 200;
/// Each object costs a command. Those beyond this many keep their previews.
const MAX_OBJECTS: usize = 200;
const READ_TIMEOUT: Duration = Duration::from_secs(1);

struct Reader<'a> {
    page: &'a Page,
    objects_read: AtomicUsize,
}

impl Page {
    /// Rewrites the entries whose objects the page still has, newest first. Returns whether there were any.
    pub async fn expand_logged_objects(&self, entries: &mut [ConsoleEntry]) -> bool {
        let reader = &Reader { page: self, objects_read: AtomicUsize::new(0) };
        let mut has_expanded = false;
        let mut abridged: Vec<_> = entries.iter_mut().rev().filter(|entry| !entry.arguments.is_empty()).collect();
        for some in abridged.chunks_mut(10) {
            has_expanded |= join_all(some.iter_mut().map(|entry| reader.expand(entry))).await.contains(&true);
        }
        has_expanded
    }
}

impl Reader<'_> {
    async fn expand(&self, entry: &mut ConsoleEntry) -> bool {
        let session = &entry.session;
        let arguments = join_all(entry.arguments.iter().map(|argument| self.read(session, argument, 0))).await;
        if arguments.iter().all(Option::is_none) {
            return false;
        }
        let texts =
            arguments.into_iter().zip(&entry.arguments).map(|(read, it)| read.unwrap_or_else(|| format_value(it)));
        entry.text = shortened(&join_arguments(texts), MAX_ENTRY_CHARS);
        true
    }

    async fn properties(&self, session: &Session, object: &RemoteObject) -> Option<Properties> {
        let length = object.description.as_ref().and_then(|it| it.strip_suffix(')')?.rsplit_once('(')?.1.parse().ok());
        if length.is_some_and(|length: usize| length > MAX_ARRAY_LENGTH)
            || self.objects_read.fetch_add(1, Ordering::Relaxed) >= MAX_OBJECTS
        {
            return None;
        }
        let command =
            GetProperties { object_id: object.object_id.clone()?, own_properties: true, generate_preview: true };
        self.page.tab().send(session, &command, READ_TIMEOUT).await.ok()
    }

    /// `None` if the preview is all that there is to show.
    fn read<'a>(
        &'a self,
        session: &'a Session,
        object: &'a RemoteObject,
        depth: usize,
    ) -> BoxFuture<'a, Option<String>> {
        Box::pin(async move {
            if depth >= MAX_DEPTH || !is_abridged(object) {
                return None;
            }
            let mut target = object.clone();
            let mut properties = self.properties(session, object).await?;
            while target.subtype.as_deref() == Some("proxy") {
                target = properties.internal("[[Target]]")?.clone();
                properties = self.properties(session, &target).await?;
            }
            let mut listed = properties.result;
            listed.retain(|property| property.enumerable && !property.name.starts_with("Symbol("));
            // The browser's own objects, such as events, hold everything behind getters.
            if listed.iter().all(|property| property.value.is_none()) {
                return None;
            }
            let (is_array, count) = (target.subtype.as_deref() == Some("array"), listed.len());
            let members = listed.iter().take(MAX_MEMBERS).map(|property| async move {
                let logged = if depth == 0 { logged_value(object, &property.name) } else { None };
                let value = match logged {
                    Some(value) => value,
                    None => self.value_of(session, property, depth + 1).await,
                };
                member(&property.name, value, is_array)
            });
            let mut members = join_all(members).await;
            members.extend((count > MAX_MEMBERS).then(|| format!("… {} more", count - MAX_MEMBERS)));
            Some(enclose(target.description.as_deref().unwrap_or_default(), members, is_array))
        })
    }

    async fn value_of(&self, session: &Session, property: &Property, depth: usize) -> String {
        let Some(value) = &property.value else { return literal("accessor", "") };
        match self.read(session, value, depth).await {
            Some(text) => text,
            None if value.r#type == "string" => literal("string", &shortened(&format_value(value), MAX_STRING_CHARS)),
            None => literal(&value.r#type, format_value(value).lines().next().unwrap_or_default()),
        }
    }
}

/// A plain value as it was when the object was logged. The page may have changed it since.
fn logged_value(object: &RemoteObject, name: &str) -> Option<String> {
    let property = object.preview.as_ref()?.properties.iter().find(|it| it.name == name)?;
    (property.r#type != "object" || property.value == "null").then(|| literal(&property.r#type, &property.value))
}
