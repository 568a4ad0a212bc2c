//! Sending DevTools commands without ever hanging on one.

use std::{sync::Arc, time::Duration};

use tabwright_protocol::{
    Call,
    extension::{Extension, debugger::SendCommand},
};

use super::{Live, Loss, Tab};
use crate::{
    BrowserError, Failure, Result, awake,
    cdp::{DevTools, Session},
    link,
};

/// How long a page may take over an ordinary command before it counts as stuck.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
const REASON_PATIENCE: Duration = Duration::from_millis(500);

impl Tab {
    pub(crate) async fn ask_extension<C: Call<Extension>>(&self, call: &C) -> Result<C::Reply> {
        self.send_outbox();
        awake::timeout(PATIENCE, self.link.request(C::METHOD, call)).await.ok_or(BrowserError::Unresponsive)?
    }

    pub(super) fn envelope<C: Call<DevTools>>(&self, session: &Session, command: &C) -> SendCommand {
        self.send_outbox();
        SendCommand {
            tab_id: self.id,
            session_id: session.as_deref().map(str::to_owned),
            method: C::METHOD,
            params: serde_json::value::to_raw_value(command).expect("commands are plain data"),
        }
    }

    /// Sends at once. For commands that the browser answers whatever state the page is in.
    pub(crate) fn send_unguarded<C: Call<DevTools>>(
        &self,
        session: &Session,
        command: &C,
    ) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        self.link.request(C::METHOD, &self.envelope(session, command))
    }

    /// Sends, and does not care what comes of it.
    pub(crate) fn post<C: Call<DevTools>>(&self, session: &Session, command: &C) {
        drop(self.send_unguarded(session, command));
    }

    /// Sends, and applies a successful reply to the tab's state in order with its events.
    pub(crate) fn send_then<C: Call<DevTools>>(
        self: &Arc<Self>,
        session: &Session,
        command: &C,
        apply: impl FnOnce(&mut Live, C::Reply) + Send + 'static,
    ) {
        let tab = self.clone();
        drop(self.link.request_then(&self.envelope(session, command), move |answer| {
            if let Ok(reply) = link::parse(C::METHOD, &answer) {
                tab.update(|live| apply(live, reply));
            }
        }));
    }

    /// Sends at once, unless the page is known to be unable to answer.
    pub(crate) fn send<C: Call<DevTools>>(
        self: &Arc<Self>,
        session: &Session,
        command: &C,
        patience: Duration,
    ) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        let obstacle = self.live().obstacle();
        let sent = match obstacle {
            Some(obstacle) => Err(obstacle),
            None => Ok(self.send_unguarded(session, command)),
        };
        let tab = self.clone();
        async move { tab.answer_to(sent?, patience).await }
    }

    pub(crate) async fn answer_to<T>(&self, sent: impl Future<Output = Result<T>>, patience: Duration) -> Result<T> {
        let failure = match self.guarded(sent, patience).await {
            Ok(answer) => return Ok(answer),
            Err(failure) => failure,
        };
        Err(Box::pin(self.learn_from(failure)).await)
    }

    /// Brings the tab's state in line with what a failed command shows.
    async fn learn_from(&self, failure: Failure) -> Failure {
        // Chrome may keep a session and refuse its every command, which has the same cure as a dropped debugger.
        if failure.shuts_out() {
            self.lose(Loss::Detached);
        } else if !matches!(failure.browser(), Some(BrowserError::Detached)) {
            return failure;
        }
        // The event that says why comes after the failures.
        let reason = tokio::time::timeout(REASON_PATIENCE, self.until(|live| live.attachment.error())).await;
        reason.map_or(failure, Failure::from)
    }

    /// Awaits `work` until it is done, the page cannot go on, or `patience` is used up.
    pub(crate) async fn guarded<T>(&self, work: impl Future<Output = Result<T>>, patience: Duration) -> Result<T> {
        tokio::select! {
            biased;
            done = work => done,
            obstacle = self.until(|live| live.obstacle()) => Err(obstacle.into()),
            () = awake::sleep(patience) => Err(self.live().reason_for_silence().into()),
        }
    }
}

impl Live {
    /// Why the page cannot answer now, if it cannot.
    pub fn obstacle(&self) -> Option<BrowserError> {
        self.attachment.error().or_else(|| self.dialogs.unanswered().cloned().map(BrowserError::DialogOpen))
    }

    /// Chrome holds commands back while the tab waits for a new document.
    fn reason_for_silence(&self) -> BrowserError {
        match self.frames.top().and_then(|top| top.navigating_to.as_deref()) {
            Some(url) => BrowserError::StillLoading { url: crate::text::origin_of(url) },
            None => BrowserError::Unresponsive,
        }
    }
}
