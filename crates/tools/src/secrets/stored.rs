//! `{{secret:NAME}}`: a stored value that Tabwright types for an agent, which never sees it.

use tabwright_browser::{Document, Fault, Page, Result, text::shortened};
use tabwright_policy::Host;
use tabwright_protocol::{
    ErrorCode,
    page::{
        input::{Field, FieldKind, SecretKind},
        secrets::Reservation,
    },
};
use tabwright_store::{Home, Secrets, StoreError};

use super::reserve;
use crate::access::SiteGate;

const OPENING: &str = "{{secret:";

#[derive(Debug, thiserror::Error)]
enum SecretError {
    #[error("No secret {name:?} is stored for this site{}. The person can type it, with ask_user.", others(known))]
    Unknown { name: String, known: Vec<String> },
    #[error("A stored secret is typed only over https. Open the page's https address.")]
    Insecure,
    #[error("A stored secret goes only into a password, card or code field, and this is none. Nothing was typed.")]
    NotACredentialField,
    #[error("A stored secret goes into a card field only while that is empty. Clear it first.")]
    CardFieldInUse,
    #[error("A stored secret must be the whole value, as in {{{{secret:NAME}}}}. Nothing was typed.")]
    NotWhole,
    #[error("A script of an agent's has run in this page, and could read the secret. Reload the page first.")]
    AfterScript,
    #[error("A route's answer could read the secret in this page. Clear the routes and reload the page first.")]
    Mocked,
    #[error(transparent)]
    Store(StoreError),
}

fn others(known: &[String]) -> String {
    if known.is_empty() { String::new() } else { format!(", which has: {}", known.join(", ")) }
}

impl Fault for SecretError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NotWhole => ErrorCode::BadArguments,
            Self::Store(_) => ErrorCode::StorageError,
            _ => ErrorCode::Denied,
        }
    }
}

/// The value of the secret that `text` names, or `None` if `text` is ordinary text. Fails if the secret may not go into
/// this field.
pub async fn resolve(
    home: &Home,
    gate: &SiteGate,
    page: &Page,
    document: &Document,
    field: &Field,
    text: &str,
) -> Result<Option<String>> {
    let name = text.trim().strip_prefix(OPENING).and_then(|rest| rest.strip_suffix("}}"));
    let Some(name) = name.map(|name| name.trim().to_owned()) else {
        let is_malformed = field.secret.is_some() && text.contains(OPENING);
        return if is_malformed { Err(SecretError::NotWhole.into()) } else { Ok(None) };
    };
    check_field(field)?;

    // The name is checked against the list first, since reading the keyring may ask the person to unlock it.
    let (secrets, host) = (Secrets::new(home), Host::of_url(document.site.as_str()));
    let mut stored = secrets.list().map_err(SecretError::Store)?;
    stored.retain(|secret| host.as_ref().is_some_and(|host| secret.site.covers(host)));
    let known: Vec<_> = stored.iter().map(|secret| secret.name.clone()).collect();
    let unknown = SecretError::Unknown { name: shortened(&name, 64), known };
    let Some(listed) = stored.into_iter().find(|secret| secret.name == name) else { return Err(unknown.into()) };
    if listed.in_keyring {
        gate.release_slot();
    }
    let fetched = tokio::task::spawn_blocking(move || secrets.get(&listed.name)).await;
    let fetched = fetched.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
    let secret = fetched.map_err(SecretError::Store)?.ok_or(unknown)?;
    if !secret.is_for(document.site.as_str()) {
        return Err(SecretError::Insecure.into());
    }
    if page.tab().is_mocked() {
        return Err(SecretError::Mocked.into());
    }
    if !reserve(page, document, Reservation::Secrets).await? {
        return Err(SecretError::AfterScript.into());
    }
    gate.record_detail(format!("with the secret {name}"));
    Ok(Some(secret.value))
}

fn check_field(field: &Field) -> std::result::Result<(), SecretError> {
    match (field.secret, &field.kind) {
        (None, _) | (_, FieldKind::Lines | FieldKind::Editor) => Err(SecretError::NotACredentialField),
        // Any field counts as a card field while it holds a card number. An agent could type one into a search box to
        // make the box accept a secret, so only an empty card field does.
        (Some(SecretKind::Card), _) if field.value.length > 0 => Err(SecretError::CardFieldInUse),
        _ => Ok(()),
    }
}
