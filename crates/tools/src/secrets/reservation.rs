//! A document may run an agent's scripts or receive a stored secret, but never both, since a script could read it.

use futures_util::future::try_join_all;
use tabwright_browser::{Document, Page, Result};
use tabwright_policy::Site;
use tabwright_protocol::page::secrets::{Reservation, ReserveDocument};

/// The documents that a script in `document` may be able to reach, including that one.
pub fn same_site_documents(page: &Page, document: &Document) -> Vec<Document> {
    let site = Site::of_url(document.site.as_str());
    let mut documents = page.documents();
    documents.retain(|other| site.is_some() && Site::of_url(other.site.as_str()) == site);
    documents
}

/// Reserves the document and its same-site frames. Gives false if one of them is already reserved for the other use.
pub async fn reserve(page: &Page, document: &Document, reservation: Reservation) -> Result<bool> {
    let reachable = same_site_documents(page, document);
    let reserving = reachable.iter().filter(|other| page.allows(other)).map(async |other| {
        // A frame that was removed meanwhile holds neither a script nor a secret.
        let reserved = page.call(other, &ReserveDocument { reservation }).await;
        reserved.or_else(|failure| if page.is_current(other) { Err(failure) } else { Ok(true) })
    });
    Ok(try_join_all(reserving).await?.into_iter().all(|is_reserved| is_reserved))
}
