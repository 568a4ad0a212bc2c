//! Reading only the part of a page that a selector names.

use tabwright_browser::{BrowserError, Element, Page, Result, Target, dom};

/// Runs `read` on the element that `selector` names, or on the whole page if there is no selector.
pub async fn read_within<T, Read: Future<Output = Result<T>>>(
    page: &Page,
    selector: Option<&str>,
    read: impl FnOnce(Option<Element>) -> Read,
) -> Result<T> {
    let Some(selector) = selector.filter(|selector| !selector.trim().is_empty()) else { return read(None).await };
    let element = dom::resolve(page, &Target::new(selector)).await?;
    match read(Some(element.clone())).await {
        Err(failure) if matches!(failure.browser(), Some(BrowserError::NodeGone(_))) => {
            Err(dom::stale_element_error(page, &element).await)
        }
        outcome => outcome,
    }
}
