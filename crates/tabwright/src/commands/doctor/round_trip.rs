use std::time::Instant;

use super::Finding;
use crate::{Context, hub::agent::Probe};

/// Opens a blank background tab, which needs no grant, reads it, and closes it.
pub async fn check(context: &Context, profile: &str) -> Finding {
    let probe = Probe::new(context, "doctor", Some(profile));
    let began = Instant::now();
    let mut replies = vec![probe.call("tabs_create", &[("url", "about:blank")]).await];
    if replies[0].error.is_none() {
        replies.push(probe.call("read_page", &[]).await);
        replies.push(probe.call("tabs_close", &[]).await);
    }
    match replies.into_iter().find(|reply| reply.error.is_some()) {
        None => {
            Finding::Fine(format!("{profile}: opened, read and closed a tab in {} ms.", began.elapsed().as_millis()))
        }
        Some(reply) => Finding::failure(
            format!("{profile}: {}", reply.text),
            "Open Tabwright's popup in that browser. If it shows nothing wrong, reload the extension.",
        ),
    }
}
