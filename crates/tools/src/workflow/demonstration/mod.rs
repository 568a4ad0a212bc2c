//! A task that the person shows by doing it. Their actions become the same calls that an agent would make, and are then
//! exported like an agent's, which is what makes targets portable and takes secrets out.

mod act;
mod effects;
mod entries;
mod request;
mod stored_secrets;
mod values;
mod wording;

use act::{Act, Fill};
use effects::Effects;
use entries::{Entries, Entry};
use indexmap::IndexMap;
use parking_lot::Mutex;
pub use request::ask_for_demonstration;
use tabwright_browser::{Fault, Page, Result, demonstration::Observation, dialog::DialogAnswer};
use tabwright_policy::{Host, Masker, Site};
use tabwright_protocol::{
    ErrorCode,
    extension::macros::{MacroStep, OfferedInput, StepEdit},
    page::{demonstration::PersonEvent, input::SecretKind},
};
use tabwright_store::{Home, Secret};
use values::{Offers, Preview, Writer};

use super::{
    export::Recording,
    format::{Macro, Step, inputs::placeholder},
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
    stored_secrets: Vec<(String, Secret)>,
    /// `None` once the recording has ended.
    page: Option<Page>,
}

impl Demonstration {
    pub(crate) fn new(tools: &'static Registry, page: Page, url: String) -> Self {
        let (secrets, stored_secrets) = Default::default();
        Self { tools, entries: Entries::new(url), secrets, stored_secrets, page: Some(page) }
    }

    pub fn observe(&mut self, seen: Observation) {
        let Some(page) = &self.page else { return };
        let mut is_typing = false;
        if let Observation::Input(event) = &seen
            && let PersonEvent::Fill { target, edit, values, secret, .. } = &**event
        {
            is_typing = self.entries.list.last().is_some_and(|last| last.act.is_fill());
            self.secrets.extend(secret.map(|_| (format!("{} {edit}", target.id), values.concat())));
        }
        if let Some(effects) =
            self.entries.list.last_mut().and_then(|last| last.effects.as_mut()).filter(|_| !is_typing)
        {
            effects.refresh(page);
        }
        self.entries.observe(seen);
        if let Some(last) = self.entries.list.last_mut().filter(|last| last.act.has_effects()) {
            last.effects.get_or_insert_with(|| Effects::begin(page));
        }
    }

    /// Notes what has come of the last action so far. Call it several times a second.
    pub async fn look(this: &Mutex<Self>) {
        Self::read_effects(this, false).await;
    }

    async fn read_effects(this: &Mutex<Self>, is_final: bool) -> Option<()> {
        let (page, id, watch) = {
            let Self { page, entries, .. } = &mut *this.lock();
            let (page, last) = (page.clone()?, entries.list.last_mut()?);
            let effects = last.effects.as_mut()?;
            effects.refresh(&page);
            let reads = !last.act.is_fill() && (is_final || effects.awaits_messages()) && page.dialog().is_none();
            (reads && page.top().is_ok()).then(|| (page, last.id, effects.watch.clone()))?
        };
        let notices = watch.read_notices(&page).await;
        let entries = &mut this.lock().entries;
        let effects = entries.list.last_mut().filter(|last| last.id == id)?.effects.as_mut()?;
        effects.refresh(&page);
        effects.observed.notices = notices;
        Some(())
    }

    /// Takes a last look at the page, and lets go of it.
    pub async fn finish(this: &Mutex<Self>, home: &Home) {
        Self::read_effects(this, true).await;
        let hosts = this.lock().entries.list.iter().filter_map(|entry| Host::of_url(&entry.url)).collect();
        let stored_secrets = stored_secrets::read(home, hosts).await;
        let this = &mut *this.lock();
        (this.page, this.stored_secrets) = (None, stored_secrets);
        let suggested = this.recording(&mut Writer::new(Offers::default(), &[])).1;
        this.entries.list.iter_mut().zip(suggested).for_each(|(entry, is_optional)| entry.is_optional |= is_optional);
    }

    pub fn site(&self) -> Option<Site> {
        Site::to_remember(&self.entries.start_url)
    }

    /// Returns false if there is no such step.
    pub fn edit(&mut self, id: usize, edit: StepEdit) -> bool {
        let Some(index) = self.entries.list.iter().position(|entry| entry.id == id) else { return false };
        let entry = &mut self.entries.list[index];
        match edit {
            StepEdit::Drop => self.entries.remove(index),
            _ => entry.is_optional = edit == StepEdit::MakeOptional && entry.act.has_target(),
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
        let stored = self.stored_secrets.iter().map(|(_, secret)| &secret.value);
        Masker::knowing(self.secrets.values().chain(answered).chain(stored))
    }

    pub fn steps(&self) -> Vec<MacroStep> {
        let masker = self.masker();
        let describe = |entry: &Entry| {
            let call = entry.act.to_call(entry.answer.as_ref(), &mut Preview);
            let (what, is_gap) = (wording::describe(&call, &masker), wording::is_gap(&call));
            MacroStep { id: entry.id, what, is_gap, is_optional: entry.act.has_target().then_some(entry.is_optional) }
        };
        self.entries.list.iter().map(describe).collect()
    }

    pub fn offered_inputs(&self) -> Vec<OfferedInput> {
        let masker = self.masker();
        let offered = |(key, offer): (String, values::Offer)| {
            let value = wording::shown(&offer.value, &masker);
            OfferedInput { key, is_in_address: offer.name.is_empty(), name: offer.name, value }
        };
        Offers::of(&self.entries, &masker).0.into_iter().map(offered).collect()
    }

    /// What a run will check, and any sign that the task failed as it was recorded. Both are empty until the end.
    pub fn checks_and_warnings(&self) -> (Vec<String>, Vec<String>) {
        if self.page.is_some() {
            return Default::default();
        }
        let names: Vec<_> = self.offered_inputs().into_iter().map(|offer| (offer.key, offer.name)).collect();
        let checks = self.export(&names).map(|workflow| workflow.checks()).unwrap_or_default();
        let recording = self.recording(&mut Writer::new(Offers::default(), &[])).0;
        (checks, recording.warnings(self.tools, &self.masker()))
    }

    /// The steps as an agent's actions, and for each whether it seems to dismiss a dialog that comes only once.
    fn recording<'a>(&'a self, writer: &mut Writer<'a>) -> (Recording, Vec<bool>) {
        let list = &self.entries.list;
        let actions = list.iter().enumerate().map(|(index, entry)| {
            let (call, found) = writer.write(entry);
            let observed = entry.effects.as_ref().map(|effects| effects.observed.clone());
            let is_move = matches!(entry.act, Act::Move { .. });
            let record = StepRecord {
                url_before: entry.url.clone(),
                url_after: list.get(index + 1).map_or(&self.entries.url, |next| &next.url).clone(),
                found,
                typed_password: matches!(
                    entry.act,
                    Act::Fill(Fill { secret: Some(SecretKind::Password | SecretKind::Code), .. })
                ),
                loaded_a_page: is_move || observed.as_ref().is_some_and(|observed| observed.is_new_document),
                enters_value: entry.act.is_fill(),
                only_fills: entry.act.is_fill(),
                observed,
                ..StepRecord::default()
            };
            (call, record)
        });
        let mut recording = Recording::of_actions(actions);
        let choose = |(step, entry): (&mut Step, &Entry)| match step {
            Step::Do(action) => std::mem::replace(&mut action.optional, entry.is_optional),
            _ => false,
        };
        let suggested = recording.workflow.steps.iter_mut().zip(list).map(choose).collect();
        (recording, suggested)
    }

    fn export(&self, names: &[(String, String)]) -> Result<Macro> {
        let masker = self.masker();
        let mut writer = Writer::new(Offers::of(&self.entries, &masker).named(names)?, &self.stored_secrets);
        let mut recording = self.recording(&mut writer).0;
        let (declared, named) = writer.into_inputs();
        recording.values = declared.iter().filter_map(|(name, it)| Some((name.clone(), it.default.clone()?))).collect();
        recording.workflow.inputs = declared;
        recording.workflow.start_url = Some(self.entries.start_url.clone());
        recording.workflow.check_step_count()?;
        let mut workflow = recording.export(self.tools, named, &masker)?;
        let whole = serde_json::json!([workflow.start_url, workflow.steps]).to_string();
        workflow.inputs.sort_by_cached_key(|name, _| whole.find(&placeholder(name)));
        Ok(workflow)
    }

    /// `names` has the key and the name of each offered input. A value with no name stays fixed.
    pub fn to_macro(&self, name: &str, names: &[(String, String)]) -> Result<(Site, Macro)> {
        check_label("name", Some(name))?;
        let mut workflow = self.export(names)?;
        workflow.name = Some(name.to_owned());
        Ok((self.site().ok_or(SaveError::NoSite)?, workflow))
    }
}
