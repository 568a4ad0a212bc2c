//! Finds the models of Monaco editors. Monaco leaves no link from its elements to them, and a page that bundles it has
//! no global for it either, so the search starts from the variables that its listeners can see. `Runtime.queryObjects`
//! would be simpler, but it crashes the tab of VS Code in Chrome 156.

use tabwright_protocol::page::{NodeId, editors::NeedsEditorSearch};

use crate::{
    cdp::{
        heap::{GetHandlers, GetProperties},
        runtime::Argument,
    },
    error::{BrowserError, Result},
    page::Page,
    tab::{Document, World},
};

/// Some of the listeners on an editor's field may be the app's own, so several are tried.
const MAX_LISTENERS: usize = 4;

/// Lets the page script read the whole text of the editors in and around `node`. Each editor is searched for once.
pub(crate) async fn find_editor_models(page: &Page, document: &Document, node: NodeId) -> Result<()> {
    if !page.call(document, &NeedsEditorSearch { node }).await? {
        return Ok(());
    }
    match search(page, document).await {
        // The editor is then read from what it draws.
        Err(failure)
            if matches!(failure.browser(), Some(BrowserError::ScriptFailed(_) | BrowserError::Refused { .. })) =>
        {
            Ok(())
        }
        outcome => outcome,
    }
}

async fn search(page: &Page, document: &Document) -> Result<()> {
    let field = page.invoke(document, World::Main, "monacoField", Vec::new(), false).await?;
    let Some(object_id) = field.object_id else { return Ok(()) };
    let listeners = page.send(document, &GetHandlers { object_id }).await?.listeners;
    for object_id in listeners.into_iter().filter_map(|it| it.handler.object_id).take(MAX_LISTENERS) {
        let properties = page.send(document, &GetProperties { object_id, own_properties: true }).await?;
        let scopes = properties.internal_properties.into_iter().find(|it| it.name == "[[Scopes]]");
        let Some(scopes) = scopes.and_then(|it| it.value.object_id) else { continue };
        let arguments = vec![Argument::ObjectId(scopes), Argument::Value(page.tab().editor_channel().into())];
        if page.invoke(document, World::Main, "findEditors", arguments, true).await?.value == Some(true.into()) {
            break;
        }
    }
    Ok(())
}
