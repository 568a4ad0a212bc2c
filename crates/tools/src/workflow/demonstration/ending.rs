//! What is read when a recording ends.
use tabwright_browser::Page;
use tabwright_store::Home;

pub struct EndingQuestion;

#[derive(Default)]
pub struct Ending {
    pub(super) stored_secrets: Vec<(String, tabwright_store::Secret)>,
}

impl Ending {
    pub async fn read(_: &Home, _: &Page, _: EndingQuestion) -> Self {
        Self::default()
    }
}
