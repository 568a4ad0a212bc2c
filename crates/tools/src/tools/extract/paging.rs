//! The three ways to get from one page of a list to the next.

use std::{fmt, time::Duration};

use tabwright_browser::{
    Document, Element, Page, Result, Target,
    dom::{self, TargetError},
    input::{
        mouse::{self, ClickOptions},
        target::ActionTarget,
    },
    navigation::{self, Destination, Navigation},
    settle::{self, ActionOptions},
};
use tabwright_protocol::{
    ErrorCode,
    page::extract::{ScrollRecords, ScrollTarget},
};
use tokio::time::Instant;
use url::Url;

use crate::{
    arguments::{invalid, web_address},
    dispatch::ToolContext,
};

const PLACEHOLDER: &str = "{page}";
const MOST_TWINS: usize = 4;
const LOAD_PATIENCE: Duration = Duration::from_secs(30);
/// Longer than a single action's, since a row that is missed here is lost without a word.
const SETTLE_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Debug, Clone)]
pub enum Paging {
    Template(String),
    Next(String),
    Scroll,
}

/// As the argument that asks for it.
impl fmt::Display for Paging {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Template(template) => write!(f, "url_template: {template}"),
            Self::Next(control) => write!(f, "next: {control}"),
            Self::Scroll => write!(f, "scroll: true"),
        }
    }
}

impl Paging {
    /// The address of a page, if pages have addresses.
    pub fn url_of(&self, page: u32) -> Result<Option<Url>> {
        match self {
            Self::Template(template) if !template.contains(PLACEHOLDER) => {
                Err(invalid("url_template", format!("it must contain {PLACEHOLDER}")))
            }
            Self::Template(template) => {
                web_address("url_template", &template.replace(PLACEHOLDER, &page.to_string())).map(Some)
            }
            Self::Next(_) | Self::Scroll => Ok(None),
        }
    }
}

pub async fn load(page: &Page, to: Destination) -> Result<()> {
    navigation::navigate(page, Navigation { to, wait_until: None, timeout: LOAD_PATIENCE, force: false })
        .await
        .map(drop)
}

/// Says whether the list moved.
pub async fn scroll(page: &Page, list: &Document, record: &str, to: ScrollTarget) -> Result<bool> {
    page.gate().check_input(&list.site)?;
    let action =
        settle::begin_action(page, ActionOptions { is_without_input: true, ..ActionOptions::default() }).await?;
    let moved = page.call(list, &ScrollRecords { record: record.to_owned(), to }).await?;
    action.settle_by(Instant::now() + SETTLE_PATIENCE).await;
    Ok(moved)
}

/// The control that leads to the next page, found anew on each.
pub struct NextControl {
    selector: String,
    /// The name of a control that was given by ref. The ref itself ends with its page.
    name: Option<String>,
}

impl NextControl {
    pub fn new(selector: &str) -> Self {
        Self { selector: selector.to_owned(), name: None }
    }

    /// Says whether there was one to press.
    pub async fn press(&mut self, context: &ToolContext) -> Result<bool> {
        let page = context.page()?;
        for control in self.find(page).await?.into_iter().take(MOST_TWINS) {
            let (hands, action) =
                (&context.actions()?.input(), settle::begin_action(page, ActionOptions::default()).await?);
            match mouse::click(hands, &mut ActionTarget::from(control).into(), ClickOptions::default()).await {
                Err(failure) if failure.code() == ErrorCode::NotVisible => continue,
                Err(failure) if failure.code() == ErrorCode::Disabled => break,
                pressed => pressed?,
            };
            action.settle_by(Instant::now() + SETTLE_PATIENCE).await;
            return Ok(true);
        }
        Ok(false)
    }

    async fn find(&mut self, page: &Page) -> Result<Vec<Element>> {
        let target = Target::new(&self.selector);
        if target.reference().is_some() {
            let element = dom::resolve(page, &target).await?;
            self.selector = match element.guessed || element.name.is_empty() {
                true => dom::unique_selectors(page, &element).await?.into_iter().next().unwrap_or(target.selector),
                false => Target::by_role(&element.role, &element.name).selector,
            };
            self.name = Some(element.name.clone());
            return Ok(vec![element]);
        }
        let mut found = dom::resolve_all(page, &target).await?;
        // On the last page another control may stand where this one did.
        if let Some(name) = &self.name {
            found.retain(|element| element.name == *name);
        }
        // A pager above the list and one below it are the same control.
        if found.iter().any(|element| (&element.role, &element.name) != (&found[0].role, &found[0].name)) {
            let listed = found.iter().take(8).map(Element::to_string).collect();
            return Err(TargetError::Ambiguous { selector: target.selector, total: found.len(), listed }.into());
        }
        Ok(found)
    }
}
