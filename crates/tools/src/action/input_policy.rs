//! The one place that all input passes just before it is sent.

use tabwright_browser::{
    Document, Element, Result, Target,
    input::{Hands, Overseer},
    text::quoted,
};
use tabwright_protocol::page::{
    Point, Rect,
    input::{Control, Field, SecretKind},
};

use crate::{dispatch::context::Call, secrets::known::Source};

impl Call {
    pub fn hands(&self) -> Result<Hands<'_>> {
        Ok(Hands::new(self.page()?, self))
    }
}

#[async_trait::async_trait]
impl Overseer for Call {
    async fn before_press(&self, document: &Document, control: &Control) -> Result<()> {
        self.gate.check_acting(document.site.as_str())?;
        self.confirm_press(document, control).await
    }

    async fn before_typing(&self, document: &Document, field: &Field, text: &str) -> Result<Option<String>> {
        self.gate.check_acting(document.site.as_str())?;
        if let Some(kind) = &field.secret {
            self.take.typed_secret(text, *kind == SecretKind::Card);
        }
        let secret = self.stored_secret(document, field, text).await?;
        let credential = match &secret {
            Some(secret) => Some((Source::Store, secret.as_str())),
            None => {
                (field.secret.is_some() && !self.page()?.reveals_secrets(document)).then_some((Source::Agent, text))
            }
        };
        if let Some((source, value)) = credential {
            self.dispatcher.credentials.learn(&self.agent, self.tab()?.id, document.site.as_str(), source, value);
        }
        Ok(secret)
    }

    async fn found(&self, target: &Target, element: &Element) {
        self.note_found(target, element).await;
    }

    async fn aimed(&self, element: &Element, at: Option<(Point, Rect)>) {
        self.gate.note_control(format!("{} {}", element.role, quoted(&element.name, 60)));
        self.note_aim(element, at).await;
    }
}
