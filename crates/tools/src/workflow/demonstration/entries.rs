//! Merges what the person does into the steps that an agent would take: the click into a field and each change of its
//! text are one `form_input`.

use tabwright_browser::{
    demonstration::{Move, Observation},
    dialog::{DialogAnswer, DialogKind},
};
use tabwright_policy::is_credential_name;
use tabwright_protocol::page::demonstration::{FillKind, Gap, PersonEvent, PersonTarget};

use super::{
    act::{Act, Answer, Fill},
    effects::Effects,
};

/// The most that a macro can hold.
const MAX_ENTRIES: usize = 200;

pub struct Entry {
    pub id: usize,
    pub act: Act,
    /// The answer to the dialog that the act opened.
    pub answer: Option<Answer>,
    /// The tab's URL before the act.
    pub url: String,
    /// Whoever feeds the entries starts this for the last one, whenever it has none.
    pub effects: Option<Effects>,
    pub is_optional: bool,
}

pub struct Entries {
    pub start_url: String,
    /// The last granted URL that the tab showed.
    pub url: String,
    pub list: Vec<Entry>,
    last_id: usize,
    is_full: bool,
    /// The person has agreed to leave a page with unsaved work, and the next page has yet to arrive.
    is_leaving: bool,
}

impl Entries {
    pub fn new(url: String) -> Self {
        Self { start_url: url.clone(), url, list: Vec::new(), last_id: 0, is_full: false, is_leaving: false }
    }

    /// If the first step led to another page, the macro then starts on that page.
    pub fn remove(&mut self, index: usize) {
        let removed = self.list.remove(index);
        if let Some(first) = self.list.first().filter(|first| index == 0 && first.url != removed.url) {
            self.start_url.clone_from(&first.url);
        }
    }

    fn last(&mut self) -> Option<&mut Act> {
        self.list.last_mut().map(|entry| &mut entry.act)
    }

    fn pop_if(&mut self, test: impl FnOnce(&Act) -> bool) -> Option<Entry> {
        self.list.pop_if(|entry| entry.answer.is_none() && test(&entry.act))
    }

    fn push(&mut self, act: Act) {
        self.is_full = self.list.len() + 1 >= MAX_ENTRIES;
        let act = if self.is_full { Act::Gap(Gap::TooManySteps) } else { act };
        self.last_id += 1;
        let (id, url) = (self.last_id, self.url.clone());
        self.list.push(Entry { id, act, answer: None, url, effects: None, is_optional: false });
    }

    pub fn observe(&mut self, seen: Observation) {
        match seen {
            _ if self.is_full => {}
            Observation::Input(event) => self.input(*event),
            // Until the first step, the person is only finding the place to start from.
            Observation::Moved(Move::To(url)) if self.list.is_empty() => self.start_url = url,
            Observation::Moved(_) if self.list.is_empty() => self.start_url.clear(),
            Observation::Moved(to) => {
                let force = std::mem::take(&mut self.is_leaving);
                self.push(Act::Move { to, force });
            }
            Observation::Arrived(url) => {
                if std::mem::take(&mut self.is_leaving) {
                    self.answer(String::new(), DialogAnswer::Accept(None));
                }
                if self.start_url.is_empty() {
                    self.start_url.clone_from(&url);
                }
                self.url = url;
            }
            Observation::Answered { kind: DialogKind::Alert, .. } => {}
            Observation::Answered { kind: DialogKind::BeforeUnload, answer, .. } => {
                self.is_leaving = answer != DialogAnswer::Dismiss;
            }
            Observation::Answered { message, answer, .. } => self.answer(message, answer),
            Observation::PickerOpened => match self.last().and_then(|act| act.clicked().cloned()) {
                Some(target) => {
                    self.list.pop();
                    self.push(Act::Upload { target, is_drop: false });
                }
                None => self.gap(Gap::Unreadable),
            },
            Observation::Gap(gap) => self.gap(gap),
        }
    }

    fn gap(&mut self, gap: Gap) {
        if !matches!(self.last(), Some(Act::Gap(last)) if *last == gap) {
            self.push(Act::Gap(gap));
        }
    }

    fn answer(&mut self, message: String, answer: DialogAnswer) {
        let is_secret = message.split(|c: char| !c.is_alphanumeric()).any(names_a_secret);
        let answer = Answer { message, answer, is_secret };
        match self.list.last_mut().filter(|last| last.act.takes_dialog_answer() && last.answer.is_none()) {
            Some(last) => {
                last.answer = Some(answer);
                last.effects.iter_mut().for_each(Effects::prolong);
            }
            None => self.push(Act::Answer(answer)),
        }
    }

    fn input(&mut self, event: PersonEvent) {
        match event {
            PersonEvent::Click { target, modifiers } => self.push(Act::click(target, modifiers)),
            PersonEvent::DoubleClick => self.double_click(),
            PersonEvent::RightClick { target } => {
                self.push(Act::Pointer { action: "right_click", target, modifiers: None })
            }
            PersonEvent::Hover { target } => self.push(Act::Pointer { action: "hover", target, modifiers: None }),
            PersonEvent::Retract { id } => drop(self.pop_if(
                |act| matches!(act, Act::Pointer { target, .. } | Act::Fill(Fill { target, .. }) if target.id == id),
            )),
            PersonEvent::Drag { from, to } => self.push(Act::Drag { from, to: to.into() }),
            PersonEvent::Fill { target, edit, values, kind, secret } => {
                self.fill(Fill { target, edit: Some(edit), values, kind, secret, pick: None })
            }
            PersonEvent::Choose { option, label, field } => self.choose(option, label, field),
            PersonEvent::Key { target, keys } => self.key(target, keys),
            // The files have arrived from the picker or the drop that is the last step already.
            PersonEvent::Upload { is_drop: false, .. } if matches!(self.last(), Some(Act::Upload { .. })) => {}
            PersonEvent::Upload { target, is_drop } => {
                self.pop_if(|act| act.clicked().is_some_and(|clicked| clicked.id == target.id));
                self.push(Act::Upload { target, is_drop });
            }
            PersonEvent::PickerCancelled => drop(self.pop_if(|act| matches!(act, Act::Upload { .. }))),
            PersonEvent::Missed { gap } => self.gap(gap),
            PersonEvent::EnteredFrame { .. } | PersonEvent::PageTraversed => {}
        }
    }

    /// Enter after typing stays a step of its own. The page had time to react to the person's typing, perhaps by loading
    /// the script that handles Enter, and a replay gives it that time only between steps.
    fn key(&mut self, target: Option<PersonTarget>, keys: String) {
        // Enter in a text of several lines is reported once it has sent the text, which is after its request.
        let is_late = |last: &&mut Entry| match (&last.act, &target) {
            (Act::Fill(fill), Some(field)) => {
                keys == "Enter" && fill.kind != FillKind::Line && fill.target.id == field.id
            }
            _ => false,
        };
        let mut effects = self.list.last_mut().filter(is_late).and_then(|last| last.effects.take());
        effects.iter_mut().for_each(Effects::prolong);
        self.push(Act::Key { target, keys });
        if let Some(last) = self.list.last_mut() {
            last.effects = effects;
        }
    }

    fn double_click(&mut self) {
        let [.., first, second] = &mut self.list[..] else { return };
        // The first click may have changed the element, so it is the first that describes it.
        if let (Some(target), Some(_)) = (first.act.clicked().cloned(), second.act.clicked()) {
            first.act = Act::Pointer { action: "double_click", target, modifiers: None };
            first.effects.iter_mut().for_each(Effects::prolong);
            self.list.pop();
        }
    }

    fn fill(&mut self, fill: Fill) {
        let id = fill.target.id.clone();
        let is_same_field = |other: &Fill| other.target.id == id;
        let same_edit = self.list.iter_mut().rev().find_map(|entry| match &mut entry.act {
            Act::Fill(other) if is_same_field(other) && other.edit == fill.edit => Some(other),
            _ => None,
        });
        if let Some(earlier) = same_edit {
            *earlier = fill;
            return self.untie_repeated_fill(&id);
        }
        // Filling a field focuses it, and replaces what was put there just before.
        let is_superseded = |act: &Act| match act {
            Act::Fill(other) => is_same_field(other) && fill.kind != FillKind::Append,
            other => other.clicked().is_some_and(|clicked| clicked.id == fill.target.id),
        };
        while self.pop_if(is_superseded).is_some() {}
        self.push(Act::Fill(fill));
        self.untie_repeated_fill(&id);
    }

    /// Only the first step that fills a field finds it with its original text.
    fn untie_repeated_fill(&mut self, field_id: &str) {
        let fingerprints = self.list.iter_mut().filter_map(|entry| match &mut entry.act {
            Act::Fill(Fill { target, .. }) if target.id == field_id => target.recorded.locator.fingerprint.as_mut(),
            _ => None,
        });
        fingerprints.skip(1).for_each(|fingerprint| fingerprint.text_digest = None);
    }

    fn choose(&mut self, option: PersonTarget, label: String, field: Option<PersonTarget>) {
        while self.pop_if(|act| matches!(act, Act::Key { keys, .. } if keys.starts_with("Arrow"))).is_some() {}
        let Some(field) = field.filter(|_| !label.is_empty()) else { return self.push(Act::click(option, None)) };
        // A dropdown is opened by a click on itself, or on the box or arrow that the page draws around it.
        let opens_list = |clicked: &PersonTarget| {
            let role = clicked.recorded.locator.fingerprint.as_ref().map_or("", |it| &it.role);
            clicked.id == field.id || matches!(role, "div" | "span" | "svg")
        };
        match self.last() {
            Some(Act::Fill(fill @ Fill { kind: FillKind::Line, pick: None, secret: None, .. }))
                if fill.target.id == field.id =>
            {
                fill.pick = Some(label);
            }
            Some(act) if act.clicked().is_some_and(opens_list) => {
                // The field is described as it was before it opened, which is how a replay finds it.
                let target = act.clicked().filter(|clicked| clicked.id == field.id).cloned().unwrap_or(field);
                let (values, kind) = (vec![label], FillKind::Choice);
                *act = Act::Fill(Fill { target, edit: None, values, kind, secret: None, pick: None });
            }
            _ => self.push(Act::click(option, None)),
        }
    }
}

fn names_a_secret(word: &str) -> bool {
    is_credential_name(word) || matches!(&*word.to_lowercase(), "pin" | "code" | "card" | "key")
}
