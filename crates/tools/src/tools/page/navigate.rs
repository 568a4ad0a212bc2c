use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Arrival, Destination, Navigation, Result, WaitUntil};
use tabwright_protocol::agent::ToolSet;

use crate::{
    arguments::{Shared, milliseconds, web_address},
    dispatch::{
        context::Call,
        tool::{Scope, Tool},
    },
    response::reply::Reply,
};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Navigate {
    /// An http or https URL, or `back`, `forward` or `reload`. A bare host gets `https://`, a loopback one `http://`.
    url: String,
    /// By default the load and the page's first data are waited for, but slow images and long polls are not.
    wait_until: Option<WaitUntil>,
    /// 30,000 by default. A page that has begun to arrive by then is returned as it is.
    timeout_ms: Option<u64>,
    /// Leave even if the page has unsaved work, shows a dialog or is stuck.
    #[serde(default)]
    force: bool,
}

impl Navigate {
    fn navigation(&self) -> Result<Navigation> {
        let to = match self.url.trim() {
            "back" => Destination::Back,
            "forward" => Destination::Forward,
            "reload" => Destination::Reload,
            url => Destination::Url(web_address("url", url)?),
        };
        let timeout = milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?;
        Ok(Navigation { to, wait_until: self.wait_until, timeout, force: self.force })
    }
}

impl Tool for Navigate {
    const NAME: &str = "navigate";
    const DESCRIPTION: &str = "Go to a URL, or \"back\", \"forward\" or \"reload\". Opens a background tab if you have none. \
        Returns the page's outline with refs. force discards unsaved work.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Leaving { for_url: if let Destination::Url(url) = self.navigation()?.to { Some(url) } else { None } })
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        call.navigate(self.navigation()?).await
    }
}

impl Call {
    /// Sends the call's tab somewhere, and describes what it finds there.
    pub async fn navigate(&self, navigation: Navigation) -> Result<Reply> {
        let page = self.page()?;
        let settled = self.leave_page(navigation).await?;
        page.take_arrival();
        // Outlined even if the document is the same, as after a jump to a fragment.
        let arrival = page.arrival().map(|arrival| Arrival { is_new_document: true, ..arrival });
        let mut reply = self.receipt(page, arrival, &settled, 0).await;
        self.learn_credentials().await;
        if let Some(headline) = reply.parts.first_mut() {
            headline.text_mut().insert_str(0, &format!("tab {} ", self.tab()?.id));
        }
        Ok(self.site_knowledge().into_iter().fold(reply, Reply::note))
    }
}
