//! Past sessions for the side panel, read from the audit log.

use tabwright_policy::Host;
use tabwright_protocol::extension::person::{HistoryQuery, PastSession, SessionHistory, Step};
use tabwright_state::State;
use tabwright_store::{AuditQuery, SessionSummary, StoreError};

use super::wording;

const MAX_SESSIONS: usize = 500;
const MAX_STEPS: usize = 500;

/// This reads the whole audit log, so call it from a thread that may block.
pub(super) fn read(state: &State, query: &HistoryQuery) -> Result<SessionHistory, StoreError> {
    let typed = query.site.trim().to_lowercase();
    let wanted = Host::of_url(&typed).map_or(typed, |pasted| pasted.to_string());
    let connected: Vec<_> = state.agents.all().iter().map(|agent| agent.session_id).collect();
    let mut sessions = state.database.sessions()?;
    // The panel shows connected agents separately, so they are left out here unless the person is searching.
    sessions.retain(|session| match wanted.as_str() {
        "" => !connected.contains(&session.session),
        wanted => session.hosts.iter().any(|host| host.to_string().contains(wanted)),
    });
    let limit = query.limit.min(MAX_SESSIONS);
    let has_more = sessions.len() > limit;
    let describe = |SessionSummary { session, agent, began, calls, failures, hosts, .. }| {
        let mut steps = if query.open == Some(session) { steps_of(state, session, &wanted)? } else { Vec::new() };
        let steps_left_out = steps.len().saturating_sub(MAX_STEPS);
        steps.truncate(MAX_STEPS);
        let mut sites: Vec<_> = hosts.iter().map(Host::to_string).collect();
        sites.dedup();
        sites.sort_by_key(|site| !site.contains(&wanted));
        let began = began.as_millisecond();
        Ok(PastSession { id: session, agent, began, calls, failures, sites, steps, steps_left_out })
    };
    let sessions = sessions.into_iter().take(limit).map(describe).collect::<Result<_, StoreError>>()?;
    Ok(SessionHistory { sessions, has_more })
}

fn steps_of(state: &State, session: i64, site: &str) -> Result<Vec<Step>, StoreError> {
    let entries =
        state.database.audit(&AuditQuery { session: Some(session), limit: u32::MAX, ..Default::default() })?;
    Ok(entries.iter().rev().map(wording::step).filter(|step| step.site.contains(site)).collect())
}
