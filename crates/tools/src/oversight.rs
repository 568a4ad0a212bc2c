//! The one place that all input passes just before it is sent.

use tabwright_browser::{
    Document, Element, Result,
    input::{Hands, Overseer},
};
use tabwright_protocol::page::{
    Point, Rect,
    acting::{Control, Field},
};

use crate::call::Call;

impl Call {
    pub fn hands(&self) -> Result<Hands<'_>> {
        Ok(Hands::new(self.page()?, self))
    }
}

#[async_trait::async_trait]
impl Overseer for Call {
    async fn before_press(&self, _: &Document, _: &Control) -> Result<()> {
        Ok(())
    }

    async fn before_typing(&self, _: &Document, _: &Field, _: &str) -> Result<Option<String>> {
        Ok(None)
    }

    async fn aimed(&self, _: &Element, _: Option<(Point, Rect)>) {}
}
