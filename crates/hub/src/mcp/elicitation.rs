//! Asking the person through their MCP client. Before MCP 2026-07-28, the server sends the client a request while the
//! call waits. Since that version, it answers the call with the question, and the client repeats the call with the
//! person's answer.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rmcp::{
    RoleServer,
    model::{
        CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
        ElicitationSchema, EnumSchema, InputRequest, InputRequiredResult, LegacyEnumSchema, PrimitiveSchemaDefinition,
        ProtocolVersion, ServerRequest,
    },
    service::{PeerRequestOptions, RequestContext},
};
use tabwright_protocol::question::{Choice, Decision, ElicitationMode, FormEvent, Question};
use tokio_util::sync::CancellationToken;

use super::Backend;

const FIELD: &str = "choice";
const FORM_TIMEOUT: Duration = Duration::from_mins(10);

/// `None` for a client that cannot show a form.
pub(super) fn mode_of(context: &RequestContext<RoleServer>) -> Option<ElicitationMode> {
    context.client_capabilities()?.elicitation.filter(|elicitation| elicitation.supports_form())?;
    let repeats = context.protocol_version()?.as_str() >= ProtocolVersion::V_2026_07_28.as_str();
    Some(if repeats { ElicitationMode::ByRepeating } else { ElicitationMode::DuringCall })
}

/// The field has no default, so that a client that accepts every form automatically grants nothing.
fn form(question: &Question) -> ElicitRequest {
    let offered = || question.choices.iter().filter(|choice| **choice != Choice::Decline);
    // Clients on MCP 2025-06-18 understand no other way to label choices.
    let mut choices = LegacyEnumSchema::new(offered().map(Choice::to_string).collect());
    choices.enum_names = Some(offered().map(|choice| choice.label().to_owned()).collect());
    choices.title = Some("Your answer".into());
    let field = PrimitiveSchemaDefinition::Enum(EnumSchema::Legacy(choices));
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: question.message.clone(),
        requested_schema: ElicitationSchema::new([(FIELD.into(), field)].into()).with_required(vec![FIELD.into()]),
    })
}

/// `None` if the person closed the form without choosing.
fn decision(question: String, result: ElicitResult) -> Option<Decision> {
    let choice = match result.action {
        ElicitationAction::Accept => result.content?.get(FIELD)?.as_str()?.parse().ok()?,
        ElicitationAction::Decline => Choice::Decline,
        _ => return None,
    };
    Some(Decision { question, choice })
}

pub(super) fn input_required(question: Question) -> InputRequiredResult {
    let requests = [(FIELD.to_owned(), InputRequest::Elicitation(form(&question)))];
    InputRequiredResult::new(Some(requests.into()), Some(question.id))
}

/// The person's decision, if this is a repeated call that carries one.
pub(super) fn decision_in(request: &CallToolRequestParams) -> Option<Decision> {
    let result = serde_json::from_value(request.input_responses.as_ref()?.get(FIELD)?.clone()).ok()?;
    decision(request.request_state.clone()?, result)
}

/// The forms that a client is showing, keyed by question id. A form stays open after its call has stopped waiting.
#[derive(Default, Clone)]
pub(super) struct Forms {
    shown: Arc<Mutex<HashMap<String, CancellationToken>>>,
    /// The forms of calls that became jobs, kept so that they can be closed when the job ends.
    by_job: Arc<Mutex<HashMap<String, Vec<CancellationToken>>>>,
}

impl Forms {
    pub fn store_for_job(&self, job: String, forms: Vec<CancellationToken>) {
        let mut by_job = self.by_job.lock();
        by_job.retain(|_, forms| !forms.iter().all(CancellationToken::is_cancelled));
        by_job.insert(job, forms);
    }

    pub fn take_for_job(&self, job: Option<&str>) -> Vec<CancellationToken> {
        job.and_then(|job| self.by_job.lock().remove(job)).unwrap_or_default()
    }

    /// Shows the form unless it is already open. Cancel the returned token to close the form. The token is also
    /// cancelled when the form closes for any other reason.
    pub async fn show(
        &self,
        question: Question,
        context: &RequestContext<RoleServer>,
        backend: Arc<dyn Backend>,
    ) -> CancellationToken {
        let closed = CancellationToken::new();
        match self.shown.lock().entry(question.id.clone()) {
            std::collections::hash_map::Entry::Occupied(shown) => return shown.get().clone(),
            vacant => drop(vacant.or_insert(closed.clone())),
        }
        let request = ServerRequest::ElicitRequest(form(&question));
        let sent = context.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await;
        let (forms, token) = (self.clone(), closed.clone());
        tokio::spawn(async move {
            let mut answer = None;
            if let Ok(mut form) = sent {
                backend.report_form(FormEvent::Shown { question: question.id.clone() }).await;
                match token.run_until_cancelled(tokio::time::timeout(FORM_TIMEOUT, &mut form.rx)).await {
                    Some(Ok(Ok(Ok(ClientResult::ElicitResult(result))))) => {
                        answer = decision(question.id.clone(), result);
                    }
                    Some(Ok(_)) => {}
                    None | Some(Err(_)) => drop(form.cancel(None).await),
                }
            }
            forms.shown.lock().remove(&question.id);
            token.cancel();
            backend.report_form(answer.map_or(FormEvent::Closed { question: question.id }, FormEvent::Answered)).await;
        });
        closed
    }
}
