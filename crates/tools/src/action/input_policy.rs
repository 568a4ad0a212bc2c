//! The checks that all input passes just before it is sent.

use std::sync::Arc;

use tabwright_browser::{Document, Element, Page, Result, Target, dom, input::InputPolicy, screenshot::cursor};
use tabwright_protocol::page::{
    Point, Rect,
    input::{Control, Field, SecretKind},
};
use tabwright_state::TabHandle;
use tabwright_store::Home;
use url::Url;

use super::CallObserver;
use crate::{
    access::{
        SiteGate,
        confirmations::{self, Confirmation},
    },
    secrets::{CallSecrets, Source, stored},
};

#[derive(Clone)]
pub(super) struct CallInputPolicy {
    pub page: Page,
    pub tab: TabHandle,
    pub gate: Arc<SiteGate>,
    pub secrets: CallSecrets,
    pub observer: Arc<dyn CallObserver>,
    pub home: Home,
}

impl CallInputPolicy {
    /// Waits for the person to agree, if there is anything to confirm.
    pub async fn confirm(&self, site: &Url, confirmation: Option<Confirmation>) -> Result<()> {
        let Some(confirmation) = confirmation else { return Ok(()) };
        self.gate.confirm(self.tab.id, site, confirmation, !self.page.has_sent_input()).await
    }
}

#[async_trait::async_trait]
impl InputPolicy for CallInputPolicy {
    async fn before_press(&self, document: &Document, control: &Control) -> Result<()> {
        self.gate.check_may_act(document.site.as_str())?;
        let confirmation =
            confirmations::for_press(&self.gate, &document.site, control, || self.secrets.strict_masker());
        if confirmation.is_some() {
            // Recorded before asking, so that the audit log also names a control that the person declined.
            self.gate.record_control(&control.element.role, &control.element.name);
        }
        self.confirm(&document.site, confirmation).await
    }

    async fn before_typing(&self, document: &Document, field: &Field, text: &str) -> Result<Option<String>> {
        let site = document.site.as_str();
        self.gate.check_may_act(site)?;
        if let Some(kind) = field.secret {
            self.observer.secret_typed(text, kind == SecretKind::Card);
        }
        let stored = stored::resolve(&self.home, &self.gate, &self.page, document, field, text).await?;
        if let Some(value) = &stored {
            self.secrets.learn(self.tab.id, site, Source::Store, value);
        } else if field.secret.is_some() && !self.page.reveals_secrets(document) {
            self.secrets.learn(self.tab.id, site, Source::Agent, text);
        }
        Ok(stored)
    }

    async fn target_resolved(&self, target: &Target, element: &Element) {
        self.observer.target_found(target, element);
        // Before the action has begun, `Actions::run` does this in the same round trip as its other preparations.
        if self.gate.has_acted() {
            self.observer.examine_targets(&self.page).await;
        }
    }

    async fn before_action(&self, element: &Element, pointer: Option<(Point, Rect)>) {
        self.gate.record_control(&element.role, &element.name);
        let is_watched = self.tab.info.active;
        let (point, bounds) = match pointer {
            Some(pointer) => pointer,
            None if is_watched || self.observer.wants_position() => {
                let Ok(Some(bounds)) = dom::bounding_box(&self.page, element).await else { return };
                (bounds.centre(), bounds)
            }
            None => return,
        };
        self.observer.before_input(&self.page, element, point, bounds, pointer.is_some()).await;
        cursor::move_to(&self.page, point, is_watched);
    }
}
