//! A task that the person shows by doing it. Their actions become the same calls that an agent would make, and are then
//! exported like an agent's, which is what makes targets portable and takes secrets out.

mod act;
mod ending;
mod entries;
mod request;
mod values;
mod wording;

use std::collections::HashMap;

use act::{Act, Fill};
pub use ending::{Ending, EndingQuestion};
use entries::Entries;
use indexmap::IndexMap;
pub use request::ask_for_demonstration;
use tabwright_browser::{Fault, Result, demonstration::Observation, dialog::DialogAnswer};
use tabwright_policy::{Masker, Site};
use tabwright_protocol::{
    ErrorCode,
    extension::macros::{MacroStep, OfferedInput, StepEdit},
    page::{demonstration::PersonEvent, input::SecretKind},
};
use values::{Offers, Preview, Writer};

use super::{
    export::Recording,
    format::{Macro, Step},
    record::StepRecord,
};
use crate::{arguments::check_label, dispatch::Registry};

#[derive(Debug, thiserror::Error)]
enum SaveError {
    #[error("The recording began on no site, so there is none to save it for.")]
    NoSite,
    #[error("“{0}” cannot name an input. Use up to 40 letters, digits, - and _.")]
    BadInputName(String),
    #[error("Two inputs are named “{0}”. Rename one of them.")]
    SameInputName(String),
}

impl Fault for SaveError {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }
}

pub struct Demonstration {
    tools: &'static Registry,
    entries: Entries,
    /// The latest value of each edit of a secret field. They outlive their steps, since a URL or a row may repeat them.
    secrets: IndexMap<String, String>,
    ending: Ending,
}

impl Demonstration {
    pub(crate) fn new(tools: &'static Registry, url: String) -> Self {
        Self { tools, entries: Entries::new(url), secrets: IndexMap::new(), ending: Ending::default() }
    }

    pub fn observe(&mut self, seen: Observation) {
        if let Observation::Input(event) = &seen
            && let PersonEvent::Fill { target, edit, values, secret: Some(_), .. } = &**event
        {
            self.secrets.insert(format!("{} {edit}", target.id), values.concat());
        }
        self.entries.observe(seen);
    }

    pub fn ending_question(&self) -> EndingQuestion {
        EndingQuestion
    }

    pub fn end(&mut self, ending: Ending) {
        self.ending = ending;
    }

    pub fn site(&self) -> Option<Site> {
        Site::to_remember(&self.entries.start_url)
    }

    /// Returns false if there is no such step.
    pub fn edit(&mut self, id: usize, edit: StepEdit) -> bool {
        let list = &mut self.entries.list;
        let Some(index) = list.iter().position(|entry| entry.id == id) else { return false };
        match edit {
            StepEdit::Drop => drop(list.remove(index)),
            _ => list[index].is_optional = edit == StepEdit::MakeOptional && list[index].act.has_target(),
        }
        true
    }

    fn masker(&self) -> Masker {
        let answers = self.entries.list.iter().filter_map(|entry| match (&entry.act, &entry.answer) {
            (Act::Answer(answer), _) | (_, Some(answer)) => Some(answer).filter(|answer| answer.is_secret),
            _ => None,
        });
        let answered =
            answers.filter_map(|it| if let DialogAnswer::Accept(text) = &it.answer { text.as_ref() } else { None });
        let stored = self.ending.stored_secrets.iter().map(|(_, secret)| &secret.value);
        Masker::knowing(self.secrets.values().chain(answered).chain(stored))
    }

    pub fn steps(&self) -> Vec<MacroStep> {
        let masker = self.masker();
        let describe = |entry: &entries::Entry| {
            let call = entry.act.to_call(entry.answer.as_ref(), &mut Preview);
            let (what, is_gap) = (wording::describe(&call, &masker), wording::is_gap(&call));
            MacroStep { id: entry.id, what, is_gap, is_optional: entry.act.has_target().then_some(entry.is_optional) }
        };
        self.entries.list.iter().map(describe).collect()
    }

    pub fn offered_inputs(&self) -> Vec<OfferedInput> {
        let masker = self.masker();
        let offers = Offers::of(&self.entries.list, &masker).0.into_iter();
        offers
            .map(|(key, offer)| OfferedInput { key, name: offer.name, value: wording::shown(&offer.value, &masker) })
            .collect()
    }

    pub fn checks(&self) -> Vec<String> {
        Vec::new()
    }

    /// `names` has the key and the name of each offered input. A value with no name stays fixed.
    pub fn to_macro(&self, name: &str, names: &[(String, String)]) -> Result<(Site, Macro)> {
        check_label("name", Some(name))?;
        let (site, masker) = (self.site().ok_or(SaveError::NoSite)?, self.masker());
        let offers = Offers::of(&self.entries.list, &masker).named(names)?;
        let mut writer = Writer::new(offers, &self.ending.stored_secrets);
        let (mut steps, mut records) = (Vec::new(), HashMap::new());
        for (index, entry) in self.entries.list.iter().enumerate() {
            let (call, found) = writer.write(entry);
            steps.push(Step::Do(call));
            let url_after = self.entries.list.get(index + 1).map_or(&self.entries.url, |next| &next.url).clone();
            let typed_password =
                matches!(entry.act, Act::Fill(Fill { secret: Some(SecretKind::Password | SecretKind::Code), .. }));
            let record =
                StepRecord { url_before: entry.url.clone(), url_after, found, typed_password, ..StepRecord::default() };
            records.insert(format!("steps[{index}]"), record);
        }
        let mut workflow = Macro::of(steps);
        let (declared, named) = writer.into_inputs();
        (workflow.name, workflow.inputs) = (Some(name.to_owned()), declared);
        workflow.start_url = Some(self.entries.start_url.clone());
        workflow.check_step_count()?;
        let recording = Recording { records, ..Recording::from(workflow) };
        Ok((site, recording.export(self.tools, named, &masker)?))
    }
}
