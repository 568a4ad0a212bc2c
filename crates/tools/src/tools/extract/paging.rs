//! The three ways to get from one page of a list to the next.

use std::{fmt, time::Duration};

use tabwright_browser::{
    Document, Element, Page, Result, Target,
    dom::{self, TargetError},
    input::{
        mouse::{self, ClickOptions},
        target::ActionTarget,
        wheel,
    },
    navigation::{self, Destination, Navigation},
    settle::{self, ActionOptions},
};
use tabwright_protocol::{
    ErrorCode,
    page::extract::{ReadRecordPane, ScrollRecords, ScrollTarget},
};
use tokio::time::Instant;
use url::Url;

use crate::{
    arguments::{invalid, parse_url},
    dispatch::ToolContext,
};

const PLACEHOLDER: &str = "{page}";
const MAX_CONTROLS_TRIED: usize = 4;
const MAX_CLICK_ATTEMPTS: usize = 4;
/// Bounds the way back to the top of a pane that moves by one row for each turn of the wheel.
const MAX_TURNS_TO_TOP: u32 = 5000;
const LOAD_TIMEOUT: Duration = Duration::from_secs(30);
/// This is longer than for an ordinary action, because rows that arrive too late would be missed without any error.
const SETTLE_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, Clone)]
pub enum Paging {
    Template(String),
    Next(String),
    Scroll,
}

/// Formats it as the argument that selects this kind of paging.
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
    /// Returns the URL of a page, or `None` if paging is not by URL.
    pub fn url_of(&self, page: u32) -> Result<Option<Url>> {
        match self {
            Self::Template(template) if !template.contains(PLACEHOLDER) => {
                Err(invalid("url_template", format!("it must contain {PLACEHOLDER}")))
            }
            Self::Template(template) => {
                parse_url("url_template", &template.replace(PLACEHOLDER, &page.to_string())).map(Some)
            }
            Self::Next(_) | Self::Scroll => Ok(None),
        }
    }
}

pub async fn load(page: &Page, to: Destination) -> Result<()> {
    navigation::navigate(page, Navigation::new(to, LOAD_TIMEOUT)).await.map(drop)
}

/// Returns whether the list moved.
pub async fn scroll(context: &ToolContext, list: &Document, record: &str, to: ScrollTarget) -> Result<bool> {
    let page = context.page()?;
    page.gate().check_input(&list.site)?;
    let action =
        settle::begin_action(page, ActionOptions { is_without_input: true, ..ActionOptions::default() }).await?;
    let (scroll, read_pane) =
        (ScrollRecords { record: record.to_owned(), to }, ReadRecordPane { record: record.to_owned() });
    let mut moved = page.call(list, &scroll).await?;
    let mut pane = if moved && to != ScrollTarget::Top { None } else { page.call(list, &read_pane).await? };
    action.settle_by(Instant::now() + SETTLE_TIMEOUT).await;

    let is_to_top = to == ScrollTarget::Top;
    for _ in 0..if is_to_top { MAX_TURNS_TO_TOP } else { 1 } {
        let Some(before) = pane.filter(|pane| is_to_top || !pane.is_blank) else { break };
        // Half of the height leaves room for a page that moves further than the wheel says.
        let distance = if is_to_top { -before.height * 10.0 } else { before.height / 2.0 };
        let action = settle::begin_action(page, ActionOptions::default()).await?;
        wheel::turn(&context.actions()?.input(), list, before.pane, distance).await?;
        action.settle_by(Instant::now() + SETTLE_TIMEOUT).await;
        pane = page.call(list, &read_pane).await?.filter(|now| now.last_record != before.last_record);
        moved |= pane.is_some();
    }
    Ok(moved)
}

/// The control that leads to the next page. It is looked up again on every page.
pub struct NextControl {
    selector: String,
    /// The control, if it was given as a ref. A ref may be valid on only one page, so later pages need a selector.
    given: Option<Element>,
    /// For the first match that was clicked and for the latest, whether it was a link or button.
    were_controls: Option<(bool, bool)>,
}

impl NextControl {
    pub fn new(selector: &str) -> Self {
        Self { selector: selector.to_owned(), given: None, were_controls: None }
    }

    /// Many pagers disable their link on the last page by leaving only its text.
    pub fn has_become_text(&self) -> bool {
        self.were_controls == Some((true, false))
    }

    /// Fails if the selector has never matched anything.
    pub async fn check_exists(&self, page: &Page) -> Result<()> {
        if self.were_controls.is_none() && self.given.is_none() {
            dom::resolve(page, &Target { nth: Some(0), ..Target::new(&self.selector) }).await?;
        }
        Ok(())
    }

    /// Returns false if the control is missing, hidden or disabled.
    pub async fn click(&mut self, context: &ToolContext) -> Result<bool> {
        // Scrolling to a "More" button may load the next rows by itself, and replace the button.
        let mut was_replaced = false;
        for _ in 0..MAX_CLICK_ATTEMPTS {
            match self.click_once(context).await {
                Err(failure) if failure.code() == ErrorCode::StaleRef => was_replaced = true,
                clicked => return Ok(clicked? || was_replaced),
            }
        }
        Ok(true)
    }

    async fn click_once(&mut self, context: &ToolContext) -> Result<bool> {
        let page = context.page()?;
        for control in self.find(page).await?.into_iter().take(MAX_CONTROLS_TRIED) {
            let is_control = matches!(control.role.as_str(), "link" | "button");
            let (input, action) =
                (&context.actions()?.input(), settle::begin_action(page, ActionOptions::default()).await?);
            match mouse::click(input, &mut ActionTarget::from(control).into(), ClickOptions::default()).await {
                Err(failure) if failure.code() == ErrorCode::NotVisible => continue,
                Err(failure) if failure.code() == ErrorCode::Disabled => break,
                clicked => clicked?,
            };
            self.were_controls.get_or_insert((is_control, is_control)).1 = is_control;
            action.settle_by(Instant::now() + SETTLE_TIMEOUT).await;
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
            self.given = Some(element.clone());
            return Ok(vec![element]);
        }
        let mut found = dom::resolve_all(page, &target).await?;
        // On the last page, the selector may match a different control that has taken this one's position.
        if let Some(given) = &self.given {
            if found.is_empty() {
                found = dom::resolve_all(page, &Target::new(given.reference.to_string())).await.unwrap_or_default();
            }
            found.retain(|element| element.name == given.name);
        }
        // Matches with the same role and name are not ambiguous: many lists have a pager both above and below.
        if found.iter().any(|element| (&element.role, &element.name) != (&found[0].role, &found[0].name)) {
            let listed = found.iter().take(8).map(Element::to_string).collect();
            return Err(TargetError::Ambiguous { selector: target.selector, total: found.len(), listed }.into());
        }
        Ok(found)
    }
}
