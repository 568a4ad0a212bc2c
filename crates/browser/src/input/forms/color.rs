//! Sets a colour picker that the page draws, through the hex input in its popup.

use std::time::Duration;

use tabwright_protocol::{
    ErrorCode,
    page::input::{ColorInput, Expected, FindColorInput},
};
use tokio::time::Instant;

use super::{
    FillResult, ReadyField,
    error::FormError,
    select,
    widget::{self, Leave},
};
use crate::{
    error::Result,
    input::{
        ACTIONABILITY_TIMEOUT, Input,
        mouse::{self, ClickOptions},
        target::ActionTarget,
    },
};

pub(super) fn is_hex(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|digits| digits.len() == 6 && digits.chars().all(|c| c.is_ascii_hexdigit()))
}

pub(super) async fn fill(input: &Input<'_>, ready: &ReadyField, color: &str) -> Result<FillResult> {
    if !is_hex(color) {
        return Err(ready.format_error("a colour such as #1a73e8"));
    }
    let document = &ready.element.document;
    super::click_element(input, &ready.element).await?;
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let ColorInput { element, omits_hash } = loop {
        match input.page.call(document, &FindColorInput {}).await? {
            Some(found) => break found,
            None if Instant::now() < deadline => input.page.wait_for_mutation().await?,
            None => return Err(FormError::NoColorInput(ready.element.to_string()).into()),
        }
    };
    let hex_input = ready.inner_input(input, element);
    widget::type_text(input, &hex_input, &color[usize::from(omits_hash)..]).await?;
    widget::leave(input, &hex_input, Leave::AndReturn).await?;
    if input.page.call(document, &FindColorInput {}).await?.is_some() {
        close(input, ready).await?;
    }
    widget::confirm(input, ready, Expected::Color { color: color.to_owned() }).await
}

/// Some pickers tell the app only when they close. Escape is the second choice, as it may close a dialog around them.
async fn close(input: &Input<'_>, ready: &ReadyField) -> Result<()> {
    let opener = ActionTarget { time_limit: Duration::ZERO, ..ready.element.clone().into() };
    match mouse::click(input, &mut opener.into(), ClickOptions::default()).await {
        Err(failure) if matches!(failure.code(), ErrorCode::Covered | ErrorCode::Disabled) => {
            select::press_escape(input).await
        }
        clicked => clicked.map(drop),
    }
}
