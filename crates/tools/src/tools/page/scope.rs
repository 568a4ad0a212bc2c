//! What the tools that read a page share.

use tabwright_browser::{BrowserError, Element, Result, Target};

use crate::dispatch::context::Call;

impl Call {
    /// Runs `read` on the element that `selector` names, or on the whole page without one.
    pub async fn read_within<T, Read: Future<Output = Result<T>>>(
        &self,
        selector: Option<&str>,
        read: impl FnOnce(Option<Element>) -> Read,
    ) -> Result<T> {
        let Some(selector) = selector.filter(|selector| !selector.trim().is_empty()) else { return read(None).await };
        let page = self.page()?;
        let element = page.resolve(&Target::new(selector)).await?;
        match read(Some(element.clone())).await {
            Err(failure) if matches!(failure.browser(), Some(BrowserError::NodeGone(_))) => {
                Err(page.stale(&element).await)
            }
            outcome => outcome,
        }
    }
}
