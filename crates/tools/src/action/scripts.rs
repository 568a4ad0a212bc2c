//! The guards that depend on what a page holds: its frames and its secrets.

use futures_util::future::{join_all, try_join_all};
use tabwright_browser::{Destination, Document, Navigation, Result, Settled};
use tabwright_policy::Site;
use tabwright_protocol::{
    ErrorCode,
    page::secrets::{Reservation, ReserveDocument},
};
use tabwright_state::Effect;

use crate::{access::gate::Refusal, dispatch::context::Call};

impl Call {
    /// Navigates, without that being a way to act on the page that is left: a reload can submit a form again, and
    /// `force` answers dialogs and throws work away.
    pub(crate) async fn leave_page(&self, mut navigation: Navigation) -> Result<Settled> {
        let page = self.page()?;
        let present = page.arrival().map_or(self.tab()?.info.url.clone(), |arrival| arrival.document.site.into());
        if navigation.to == Destination::Reload {
            self.gate.admit(&present, Effect::Acts).await?;
        }
        let refusal = self.gate.check_acting(&present).err().filter(|_| navigation.force);
        navigation.force &= refusal.is_none();
        self.about_to_act();
        page.navigate(navigation).await.map_err(|failure| match (failure.code(), refusal) {
            (ErrorCode::UnsavedChanges | ErrorCode::DialogOpen | ErrorCode::PageUnresponsive, Some(refusal)) => {
                refusal.into()
            }
            _ => failure,
        })
    }

    /// The documents that a script in this one may be able to reach, itself included.
    fn same_site_documents(&self, document: &Document) -> Result<Vec<Document>> {
        let site = Site::of_url(document.site.as_str());
        let mut documents = self.page()?.documents();
        documents.retain(|other| site.is_some() && Site::of_url(other.site.as_str()) == site);
        Ok(documents)
    }

    /// False if one of the documents has been given to the other use.
    pub(crate) async fn reserve(&self, document: &Document, reservation: Reservation) -> Result<bool> {
        let (page, reachable) = (self.page()?, self.same_site_documents(document)?);
        let reserving = reachable.iter().filter(|other| page.admits(other)).map(async |other| {
            // A frame that has gone holds nothing.
            page.call(other, &ReserveDocument { reservation }).await.or_else(|failure| match page.is_current(other) {
                true => Err(failure),
                false => Ok(true),
            })
        });
        Ok(try_join_all(reserving).await?.into_iter().all(|is_free| is_free))
    }

    /// Checks before an agent's script runs in the document.
    pub(crate) async fn admit_script(&self, document: &Document, script: &str) -> Result<()> {
        self.check_reach(document)?;
        if !self.reserve(document, Reservation::Scripts).await? {
            return Err(Refusal::ScriptNearSecret.into());
        }
        join_all(self.same_site_documents(document)?.iter().map(|other| self.survey_document(other, true))).await;
        self.confirm_script(document, script).await
    }

    /// Fails while a frame of the same site is closed to actions. Checked after a script too, which can add one.
    pub(crate) fn check_reach(&self, document: &Document) -> Result<()> {
        let reachable = self.same_site_documents(document)?;
        let closed = reachable
            .iter()
            .find(|other| other.id != document.id && self.gate.check_acting(other.site.as_str()).is_err());
        match closed.and_then(|closed| Site::of_url(closed.site.as_str())) {
            Some(site) => Err(Refusal::ScriptNearClosedFrame(site).into()),
            None => Ok(()),
        }
    }
}
