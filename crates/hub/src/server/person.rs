//! The person's side of the hub.

use tabwright_protocol::question::Decision;
use tabwright_state::Via;

use super::Hub;

impl Hub {
    pub(super) fn decide_in_client(&self, decision: Decision) {
        if let Err(error) = self.state.decide(decision, Via::Client) {
            tracing::warn!("could not keep the person's decision: {error}");
        }
    }
}
