//! Formats tabs for listing, and hides what the agent may not see.

use std::fmt;

use serde::Serialize;
use tabwright_browser::text::{quoted, shortened_url};
use tabwright_policy::Address;
use tabwright_protocol::extension::groups::GroupInfo;
use tabwright_state::{GroupId, TabId, WindowId};

use crate::{
    dispatch::{TabView, ToolContext},
    tools::counted,
};

const MAX_TITLE_CHARS: usize = 80;
const MAX_URL_CHARS: usize = 200;

/// Both fields are `None` if the agent may not see the site. They are masked before `contains` can search them.
/// Otherwise, a series of queries could reveal a credential letter by letter.
#[derive(Default, Serialize)]
pub struct TitleAndUrl {
    title: Option<String>,
    url: Option<String>,
}

impl TitleAndUrl {
    pub fn contains(&self, lowercase: &str) -> bool {
        [&self.title, &self.url].into_iter().flatten().any(|text| text.to_lowercase().contains(lowercase))
    }
}

impl fmt::Display for TitleAndUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(url) = &self.url else { return f.write_str("(hidden)") };
        // Chrome uses the URL as the title of a page that has none. That title is left out.
        let is_url = |title: &str| title == url || url.trim_end_matches('/').ends_with(&format!("//{title}"));
        if let Some(title) = self.title.as_deref().filter(|title| !is_url(title)) {
            write!(f, "{} ", quoted(title, MAX_TITLE_CHARS))?;
        }
        f.write_str(&shortened_url(url, MAX_URL_CHARS))
    }
}

#[derive(Serialize)]
pub struct Row {
    pub id: TabId,
    pub profile: String,
    pub window: WindowId,
    position: u32,
    pub group: Option<GroupId>,
    #[serde(flatten)]
    pub page: TitleAndUrl,
    state: String,
    name: Option<String>,
    owner: Option<String>,
    /// The agent that opened the tab, if it is not the calling agent.
    agent: Option<String>,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} #{} {}", if self.group.is_some() { " " } else { "" }, self.id, self.position, self.page)?;
        if !self.state.is_empty() {
            write!(f, " {}", self.state)?;
        }
        for (key, value) in [("name", &self.name), ("owner", &self.owner), ("agent", &self.agent)] {
            value.iter().try_for_each(|value| write!(f, " {key}={}", quoted(value, MAX_TITLE_CHARS)))?;
        }
        Ok(())
    }
}

pub fn group_line(id: GroupId, group: &GroupInfo, tabs: usize) -> String {
    let collapsed = if group.collapsed { " collapsed" } else { "" };
    format!("group {id} {} {}{collapsed}, {}", quoted(&group.title, MAX_TITLE_CHARS), group.color, counted(tabs, "tab"))
}

pub fn title_and_url(context: &ToolContext, tab: &TabView) -> TitleAndUrl {
    let (title, url) = (&tab.info().title, &tab.info().url);
    match Address::of(url) {
        _ if !context.gate.may_list(url) || context.gate.is_with_person(tab.id()) => TitleAndUrl::default(),
        // A blank page's title is set by the site that opened it, and that site may be denied.
        Ok(Address::Blank) => TitleAndUrl { title: None, url: Some("about:blank".into()) },
        Ok(Address::Web(_)) => TitleAndUrl {
            title: Some(context.secrets.mask(title)).filter(|title| !title.is_empty()),
            url: Some(context.secrets.mask(url)),
        },
        // Agents may not access extension pages, local files and the like, so only the scheme is shown.
        Err(_) => TitleAndUrl { title: None, url: Some(format!("{}:", url.split(':').next().unwrap_or_default())) },
    }
}

pub fn rows(context: &ToolContext, tabs: &[TabView]) -> Vec<Row> {
    let openers = context.tabs().openers();
    let current = context.agent.current_tab();
    let row = |tab: &TabView| {
        let (info, tags) = (tab.info(), context.agent.tags_of(tab.id()));
        let states = [
            (current == Some(tab.id()), "current"),
            (tags.is_some(), "yours"),
            (info.active, "active"),
            (info.pinned, "pinned"),
            (info.audible, "audible"),
            (info.loading, "loading"),
            (info.discarded, "discarded"),
            (info.incognito, "incognito"),
        ];
        Row {
            id: tab.id(),
            profile: tab.profile().to_owned(),
            window: tab.window(),
            position: info.index,
            group: tab.group(),
            page: title_and_url(context, tab),
            state: states.iter().filter_map(|(holds, word)| holds.then_some(*word)).collect::<Vec<_>>().join(" "),
            name: context.agent.name_of(tab.id()),
            agent: openers.get(&tab.id()).filter(|_| tags.is_none()).cloned(),
            owner: tags.and_then(|tags| tags.owner),
        }
    };
    tabs.iter().map(row).collect()
}
