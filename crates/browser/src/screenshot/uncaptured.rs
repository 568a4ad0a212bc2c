//! Finds what a screenshot of the full page lacks. The page is not scrolled to get it, because that would change it.

use tabwright_protocol::page::{
    outline::DescribeElement,
    screenshot::{FindUncaptured, ScrollingPane},
};

use crate::{
    dom::{self, Element},
    error::Result,
    page::Page,
};

const MAX_LISTED_PANES: usize = 3;

#[derive(Debug, Default)]
pub struct MissingContent {
    /// The panes and frames that hide most.
    pub panes: Vec<(Element, ScrollingPane)>,
    pub unlisted_panes: usize,
    /// Images and frames that load only when they are scrolled to.
    pub unloaded: usize,
    pub has_pdf: bool,
}

pub async fn find_missing_content(page: &Page) -> Result<MissingContent> {
    let frames = dom::visit_frames(page, &page.top()?, &|document| {
        Box::pin(async move {
            let found = page.call(&document, &FindUncaptured {}).await?;
            Ok(((found.panes, found.unloaded), found.frames))
        })
    })
    .await?;
    let (mut missing, mut panes) = (MissingContent::default(), Vec::new());
    for (document, (own_panes, unloaded)) in frames.into_values().0 {
        missing.unloaded += unloaded;
        missing.has_pdf |= document.is_pdf;
        panes.extend(own_panes.into_iter().map(|pane| (document.clone(), pane)));
    }
    panes.sort_by(|(_, a), (_, b)| (b.total - b.shown).total_cmp(&(a.total - a.shown)));
    missing.unlisted_panes = panes.len().saturating_sub(MAX_LISTED_PANES);
    for (document, mut pane) in panes.into_iter().take(MAX_LISTED_PANES) {
        let element = match pane.element.take() {
            Some(element) => dom::register(page, &document, element),
            None => {
                let Some((parent, node)) = page.owner_of(&document).await? else { continue };
                dom::register(page, &parent, page.call(&parent, &DescribeElement { node }).await?)
            }
        };
        missing.panes.push((element, pane));
    }
    Ok(missing)
}
