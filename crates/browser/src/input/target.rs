//! The first look at an action's target, which travels with the action's preparations to spare a command.

use std::time::Duration;

use futures_util::future::join;
use tabwright_protocol::page::{
    NodeId,
    input::{ActionPoint, Actionability, CheckActionability, Field, InspectField, PointerAction},
};
use tokio::time::Instant;

use super::{Hands, READY_WITHIN, Subject};
use crate::{Element, Result, Target};

/// Preparations can take long, and the page may change meanwhile.
const GOOD_FOR: Duration = Duration::from_millis(50);

pub(crate) enum Sight {
    ToPress(ActionPoint),
    ToFill(Field),
}

pub(super) struct EarlyLook {
    node: NodeId,
    asked: Instant,
    sight: Sight,
}

impl Hands<'_> {
    /// Like `find`, except that a ref is only checked by the `aim_early` or `open_early` that must follow.
    pub async fn find_early(&self, target: Target) -> Result<Subject> {
        let Some(element) = self.page.recall(&target) else { return self.find(target).await };
        self.overseer.found(&target, &element).await;
        *self.unchecked.lock() = Some(target);
        Ok(element.into())
    }

    /// For a `click` that follows at once. Gives the subject as it is now.
    pub async fn aim_early(&self, subject: Subject) -> Result<Subject> {
        let Element { document, node, .. } = subject.element.clone();
        let aim = async {
            self.note_armed();
            self.page
                .call(&document, &CheckActionability { node, purpose: PointerAction::Press, check_stability: false })
                .await
        };
        join(self.check(subject.clone()), self.look_early(&subject.element, aim, Sight::ToPress)).await.0
    }

    /// For a `fill` that follows at once. Gives the subject as it is now.
    pub async fn open_early(&self, subject: Subject) -> Result<Subject> {
        let element = &subject.element;
        let open = InspectField { node: element.node, reveal: self.page.reveals_secrets(&element.document) };
        let look = self.look_early(element, self.page.call(&element.document, &open), Sight::ToFill);
        join(self.check(subject.clone()), look).await.0
    }

    async fn check(&self, subject: Subject) -> Result<Subject> {
        let Some(target) = self.unchecked.lock().take() else { return Ok(subject) };
        Ok(self.resolve_by(&target, Instant::now() + READY_WITHIN).await?.into())
    }

    /// Whatever is in the way is left for the action itself to meet.
    async fn look_early<T>(
        &self,
        Element { document, node, .. }: &Element,
        look: impl Future<Output = Result<Actionability<T>>>,
        sight: fn(T) -> Sight,
    ) {
        let asked = Instant::now();
        if self.page.gate().check_input(&document.site).is_ok()
            && let Ok(Actionability::Ready(seen)) = look.await
        {
            *self.early.lock() = Some(EarlyLook { node: *node, asked, sight: sight(seen) });
        }
    }

    /// It is given once.
    pub(crate) fn early_sight_of(&self, node: NodeId) -> Option<Sight> {
        let early = self.early.lock().take()?;
        (early.node == node && early.asked.elapsed() < GOOD_FOR).then_some(early.sight)
    }
}
