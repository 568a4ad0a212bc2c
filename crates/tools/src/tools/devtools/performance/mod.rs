mod text;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Gate, Page, Result,
    performance::{self, Report, Trace, Work},
    text::{origin_of, quoted, shortened},
};
use tabwright_state::Effect;

use super::routes::Routes;
use crate::{
    action::action_options,
    arguments::{Format, NAVIGATION_TIMEOUT, Shared, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, RecordAs, Scope, Tool, ToolContext},
    response::{Data, Reply},
};

/// Only an inline image's URL is longer.
const MAX_TRACE_TEXT_CHARS: usize = 2000;

#[derive(Deserialize, JsonSchema)]
pub struct Performance {
    /// Reload the page under a trace, and measure that load. Without it, the load that has happened is measured.
    #[serde(default)]
    reload: bool,
    /// Measure this action instead of the load. If it has not run yet, or was slow, the next action that is given this
    /// `opid` is traced.
    opid: Option<String>,
}

impl Tool for Performance {
    const NAME: &str = "performance";
    const DESCRIPTION: &str = "Why a load or action was slow. output_file: DevTools trace.";
    const SHARED: &[Shared] = &[Shared::TabId, Shared::OutputFile];
    const PANEL_WORDING: PanelWording =
        &[("reload", "Reload the page to measure its speed"), ("", "Measure the page's speed")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        if self.reload && self.opid.is_some() {
            return Err(invalid("opid", "a reload would end the page on which the action ran; give only one of them"));
        }
        Ok(Scope::Page(if self.reload { Effect::Acts } else { Effect::Reads }))
    }

    fn formats(&self) -> &'static [Format] {
        &[Format::Json]
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let (page, mut reply) = (context.page()?, Reply::default().report());
        if self.reload {
            context.gate.mark_acted();
            let has_finished = performance::reload(page, NAVIGATION_TIMEOUT).await?;
            context.secrets.scan(page, context.actions()?.tab().id).run().await;
            let still_loading = if has_finished { "" } else { "; it is still loading, so the figures may grow" };
            reply = reply.note(format!("reloaded{still_loading}"));
        }
        let opid = action_options(self.opid, None).opid;
        let report = match &opid {
            None => Box::pin(performance::measure_load(page)).await?,
            Some(opid) => match Box::pin(performance::measure_action(page, opid)).await? {
                Some(report) => report,
                None => {
                    performance::trace_next(page, opid);
                    let opid = quoted(opid, 60);
                    return Ok(reply.note(format!(
                        "no timings of an action {opid} on this page; the next one with that opid will be traced, so act and ask again"
                    )));
                }
            },
        };
        let url = page.top()?.url;
        reply = reply.page(&url, text::describe(context, &origin_of(&url), &report));
        reply = text::caveats(&report).into_iter().chain(conditions(context, page)).fold(reply, Reply::note);

        let is_saving = context.shared.output_file.is_some();
        let is_wanted = is_saving || has_unprofiled_script(&report);
        match report.trace {
            Some(Ok(trace)) if is_saving => return Ok(reply.data(Data::Bytes(trace_file(context, trace).await))),
            Some(Ok(_)) => return Ok(reply),
            Some(Err(error)) => reply = reply.note(format!("there is no trace: {error}")),
            None if !is_wanted => return Ok(reply),
            None => {}
        }
        let goal = if is_saving { "for a trace" } else { "to find the function that spent the time" };
        Ok(match opid {
            Some(opid) => {
                performance::trace_next(page, &opid);
                reply.note(format!("{goal}, repeat the action with opid {} and ask again", quoted(&opid, 60)))
            }
            None if self.reload => reply,
            None => reply.note(format!("{goal}, pass reload, or an action's opid")),
        })
    }

    fn audit_detail(arguments: &Arguments) -> String {
        if arguments.get("reload").is_some_and(|reload| reload == true) { "reload".into() } else { String::new() }
    }

    fn record_as(&self) -> RecordAs {
        if self.reload { RecordAs::Step } else { RecordAs::Nothing }
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["opid"]).then_some(ArgumentRole::VisitOnly)
    }
}

/// Names what makes the figures differ from those of a real visit.
fn conditions(context: &ToolContext, page: &Page) -> Option<String> {
    let emulation = page.tab().emulation();
    let conditions = [
        page.tab().interceptor::<Routes>(&context.agent.identity.id).map(|_| "routes"),
        emulation.network.map(|_| "an emulated network"),
        emulation.cpu_slowdown.map(|_| "a slowed CPU"),
    ];
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    (!conditions.is_empty()).then(|| format!("this tab has {}", conditions.join(" and ")))
}

fn has_unprofiled_script(report: &Report) -> bool {
    report.longest_tasks.iter().any(|task| matches!(task.work, Work::EntryPoint { .. } | Work::Script))
}

/// The file is masked even where the person has turned masking off, since it holds other hosts' URLs and is made to be
/// passed on.
async fn trace_file(context: &ToolContext, trace: Trace) -> Vec<u8> {
    let (masker, gate) = (context.secrets.strict_masker(), context.gate.clone());
    let clean = move |text: &str| match text.contains("://") && gate.denies(text) {
        true => String::new(),
        false => shortened(&masker.mask(text).text, MAX_TRACE_TEXT_CHARS),
    };
    let writing = tokio::task::spawn_blocking(move || trace.to_json(clean));
    writing.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
