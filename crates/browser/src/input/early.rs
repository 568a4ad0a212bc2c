//! The first look at an action's target, which travels with the action's preparations to spare a command.

use std::time::Duration;

use tabwright_protocol::page::{
    NodeId,
    acting::{Aim, Field, OpenField, Purpose, Readiness, Spot},
};
use tokio::time::Instant;

use super::Hands;
use crate::Element;

/// Preparations can take long, and the page may change meanwhile.
const GOOD_FOR: Duration = Duration::from_millis(50);

pub(crate) enum Sight {
    ToPress(Spot),
    ToFill(Field),
}

pub(super) struct EarlyLook {
    node: NodeId,
    asked: Instant,
    sight: Sight,
}

impl Hands<'_> {
    /// For a `click` that follows at once.
    pub async fn aim_early(&self, element: &Element) {
        let aim = async {
            self.note_armed();
            self.page.call(&element.document, &Aim { node: element.node, purpose: Purpose::Press, wary: false }).await
        };
        self.look_early(element, aim, Sight::ToPress).await;
    }

    /// For a `fill` that follows at once.
    pub async fn open_early(&self, element: &Element) {
        let open = OpenField { node: element.node, reveal: self.page.reveals_secrets(&element.document) };
        self.look_early(element, self.page.call(&element.document, &open), Sight::ToFill).await;
    }

    /// Whatever is in the way is left for the action itself to meet.
    async fn look_early<T>(
        &self,
        Element { document, node, .. }: &Element,
        look: impl Future<Output = crate::Result<Readiness<T>>>,
        sight: fn(T) -> Sight,
    ) {
        let asked = Instant::now();
        if self.page.gate().check_input(&document.site).is_ok()
            && let Ok(Readiness::Ready(seen)) = look.await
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
