//! A document's style sheets, for as long as one call needs them.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tabwright_protocol::page::NodeId;
use tokio::sync::OnceCell;

use super::{
    cascade::{Declaration, Origin},
    templates,
};
use crate::{
    cdp::{
        css::{
            self, DescribeOwner, GetDocument, GetMatchedStyles, GetStyleSheetText, MatchedStyles, RequestNode,
            StyleSheetHeader,
        },
        overlay::DisableDom,
    },
    error::Result,
    page::Page,
    screenshot::cursor,
    source_maps::{Place, Served, SourceMaps, Unmapped},
    tab::Document,
};

/// The text of a sheet, and the file that Vite says it came from.
type Details = (Served, Option<String>);

/// An element, with the id that DevTools' DOM domain has for it while the `Sheets` live.
#[derive(Clone, Copy)]
pub(super) struct DomNode {
    pub node: NodeId,
    pub id: i64,
}

/// Keeps DevTools' CSS and DOM domains on until it is dropped.
pub(super) struct Sheets<'a> {
    pub page: &'a Page,
    pub document: &'a Document,
    maps: &'a SourceMaps<'a>,
    headers: Vec<StyleSheetHeader>,
    details: Mutex<HashMap<String, Arc<OnceCell<Details>>>>,
}

impl<'a> Sheets<'a> {
    pub async fn open(page: &'a Page, document: &'a Document, maps: &'a SourceMaps<'a>) -> Result<Self> {
        // Its timer would switch the DOM domain off midway.
        cursor::hide(page.tab());
        let mut sheets = Self { page, document, maps, headers: Vec::new(), details: Mutex::default() };
        let enabling = async {
            tokio::try_join!(page.send(document, &GetDocument { depth: 0 }), page.send(document, &css::Enable {}))
        };
        sheets.headers = page.tab().collect_announced(&document.session, enabling).await?;
        Ok(sheets)
    }

    /// `handle` is that of `node`.
    pub async fn request_node(&self, node: NodeId, handle: String) -> Result<DomNode> {
        Ok(DomNode { node, id: self.page.send(self.document, &RequestNode { object_id: handle }).await?.node_id })
    }

    pub async fn matched(&self, element: DomNode) -> Result<MatchedStyles> {
        self.page.send(self.document, &GetMatchedStyles { node_id: element.id }).await
    }

    /// Where the declaration is written, or else words for where it comes from.
    pub async fn locate(&self, declaration: &Declaration) -> std::result::Result<Place, &'static str> {
        let header = self.headers.iter().find(|header| Some(&header.style_sheet_id) == declaration.sheet.as_ref());
        let header = match (declaration.origin, header) {
            (Origin::Browser, _) => return Err("(browser default)"),
            (Origin::Injected, _) => return Err("(from an extension)"),
            (_, None) => return Err(""),
            (_, Some(header)) if self.page.gate().denies(&header.source_url) => return Err("(from a denied site)"),
            (_, Some(header)) => header,
        };
        // Once a script has inserted rules, the positions are those in a text that Chrome has made up.
        let range = declaration.range.filter(|_| !header.is_mutable);
        let is_from_script = header.is_constructed || header.source_url.is_empty();
        let mut reason = Unmapped::NoMap;
        if let Some(range) = range.filter(|_| is_from_script || !header.source_map_url.is_empty()) {
            let cell = self.details.lock().entry(header.style_sheet_id.clone()).or_default().clone();
            let (sheet, vite_id) = cell.get_or_init(|| self.read_details(header)).await;
            // Vite does not send a component's styles again when only their lines have moved, so their map may be old.
            if let Some(id) = vite_id
                && let Some(place) = self.locate_in_component(id, &sheet.text, range.start_line).await
            {
                return Ok(place);
            }
            match self.maps.locate_in_sheet(self.document, sheet, (range.start_line, range.start_column)).await {
                Ok(place) => {
                    let importer = vite_id.as_ref().and_then(|id| id.split('?').next()).unwrap_or(&place.file);
                    return Ok(Place {
                        file: self.maps.imported_path(&place.file, importer),
                        ..place.without_column()
                    });
                }
                Err(unmapped) => reason = unmapped,
            }
            if let Some(id) = vite_id {
                return Ok(self.locate_in_vite(id, &sheet.text, range.start_line));
            }
        }
        if is_from_script {
            return Err("(added by a script)");
        }
        let first_line = if header.has_source_url { 0 } else { header.start_line as u32 };
        let line = range.map_or(0, |range| first_line + range.start_line + 1);
        Ok(self.maps.unmapped(&header.source_url, line, 0, reason))
    }

    async fn read_details(&self, header: &StyleSheetHeader) -> Details {
        let Self { page, document, .. } = *self;
        let text = page.send(document, &GetStyleSheetText { style_sheet_id: header.style_sheet_id.clone() });
        let mut vite_id = None;
        if let Some(backend_node_id) = header.owner_node
            && let Ok(owner) = page.send(document, &DescribeOwner { backend_node_id }).await
        {
            let mut attributes = owner.node.attributes.chunks_exact(2);
            vite_id = attributes.find(|pair| pair[0] == "data-vite-dev-id").map(|pair| pair[1].clone());
        }
        let url = match &vite_id {
            Some(path) => format!("file:///{}", path.trim_start_matches('/')),
            None if header.source_url.is_empty() => document.url.clone(),
            None => header.source_url.clone(),
        };
        let served = Served {
            url,
            text: text.await.unwrap_or_default().text.into(),
            map_url: Some(header.source_map_url.clone()).filter(|url| !url.is_empty()),
            is_whole_file: !(header.is_inline
                || header.has_source_url
                || header.is_constructed
                || header.source_url.is_empty()),
        };
        (served, vite_id)
    }

    /// `id` is Vite's name for the sheet, and `line` counts from 0.
    async fn locate_in_component(&self, id: &str, text: &str, line: u32) -> Option<Place> {
        let path = id.split('?').next().filter(|path| path.ends_with(".vue") || path.ends_with(".svelte"))?;
        let source = self.maps.component_text(&self.document.session, path).await?;
        Some(Place::in_source(
            &self.maps.project_path(path),
            templates::line_of_style(&source, text, line as usize)?,
            0,
        ))
    }

    /// Vite names the file that a `<style>` came from, but by default gives no map.
    fn locate_in_vite(&self, id: &str, text: &str, line: u32) -> Place {
        let path = id.split('?').next().unwrap_or(id);
        let file = self.maps.project_path(path);
        // Only plain CSS keeps its lines.
        let line = if path.ends_with(".css") && !text.contains("/*! tailwindcss") { line + 1 } else { 0 };
        Place { unmapped: Some(Unmapped::ViteStyle), ..Place::in_source(&file, line, 0) }
    }
}

impl Drop for Sheets<'_> {
    fn drop(&mut self) {
        self.page.tab().send_and_forget(&self.document.session, &css::Disable {});
        self.page.tab().send_and_forget(&self.document.session, &DisableDom {});
    }
}
