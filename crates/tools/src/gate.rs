//! The policy that one call's page is seen through.

use tabwright_browser::{Fault, Gate, Result};
use tabwright_policy::{Address, Restricted};
use tabwright_protocol::ErrorCode;
use url::Url;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Restricted(#[from] Restricted),
}

impl Fault for Refusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Restricted(_) => ErrorCode::RestrictedPage,
        }
    }
}

pub struct CallGate;

#[async_trait::async_trait]
impl Gate for CallGate {
    fn check(&self, site: &Url) -> Result<()> {
        Address::of(site.as_str()).map_err(Refusal::from)?;
        Ok(())
    }

    async fn request(&self, sites: &[Url]) -> Result<()> {
        sites.iter().try_for_each(|site| self.check(site))
    }

    fn reveals_secrets(&self, _: &Url) -> bool {
        false
    }
}
