//! Decides what becomes of each value that the person entered: an input, a secret input, or fixed text.

use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use tabwright_browser::{Result, Target, text::shortened};
use tabwright_policy::{MARK, Masker};
use tabwright_protocol::page::{demonstration::PersonTarget, locators::RecordedLocator};
use tabwright_store::Secret;
use url::Url;

use super::{
    SaveError,
    act::{Entered, EnteredKind, Spelling},
    entries::{Entries, Entry},
};
use crate::workflow::{
    export::input_name,
    format::{Action, Input, inputs::placeholder},
};

const MAX_NAME_CHARS: usize = 40;
/// Shorter values, such as quantities, are often the same by chance, so each gets an input of its own.
const MIN_SHARED_BYTES: usize = 3;
const MAX_URL_PARTS: usize = 3;

/// Spells a call for the person to read.
pub struct Preview;

impl Spelling for Preview {
    fn target(&mut self, target: &PersonTarget) -> Value {
        json!(target.recorded.locator)
    }

    fn value(&mut self, entered: Entered) -> String {
        if entered.kind == EnteredKind::Secret { MARK.into() } else { entered.text.into() }
    }
}

pub struct Offer {
    /// Empty for a part of the start URL, which stays fixed unless the person names it.
    pub name: String,
    pub value: String,
    /// The input stands for the value wherever it was entered, and wherever later steps mention it.
    is_shared: bool,
}

/// The values that can become inputs, by a key that holds no value and that dropping a later step does not change.
#[derive(Default)]
pub struct Offers(pub IndexMap<String, Offer>);

fn is_shared(entered: &Entered) -> bool {
    entered.kind == EnteredKind::Whole && entered.text.len() >= MIN_SHARED_BYTES
}

struct OfferFinder<'a> {
    offers: Offers,
    masker: &'a Masker,
    step: usize,
    count: usize,
}

impl Spelling for OfferFinder<'_> {
    fn target(&mut self, _: &PersonTarget) -> Value {
        Value::Null
    }

    fn value(&mut self, entered: Entered) -> String {
        self.count += 1;
        let (offers, is_shared) = (&mut self.offers.0, is_shared(&entered));
        let is_plain = matches!(entered.kind, EnteredKind::Whole | EnteredKind::Part);
        let is_known = is_shared && offers.values().any(|offer| offer.is_shared && offer.value == entered.text);
        if is_plain && !is_known && self.masker.mask(entered.text).count == 0 {
            let label = self.masker.mask(&entered.label).text;
            let name = input_name(&label, |name| offers.values().all(|offer| offer.name != name));
            let offer = Offer { name, value: entered.text.to_owned(), is_shared };
            offers.insert(format!("{}.{}", self.step, self.count), offer);
        }
        String::new()
    }
}

/// The parts of a URL that usually say which record it shows: the query's values, or else the last segment.
fn varying_parts(url: &Url) -> Vec<String> {
    let mut parts: Vec<_> = url.query_pairs().map(|(_, value)| value.into_owned()).collect();
    if parts.is_empty() {
        let mut segments = url.path().rsplit('/').filter(|segment| !segment.is_empty());
        let last = segments.next().filter(|_| segments.next().is_some());
        parts.extend(last.map(|last| percent_decode_str(last).decode_utf8_lossy().into_owned()));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

impl Offers {
    pub fn of(entries: &Entries, masker: &Masker) -> Self {
        let mut finder = OfferFinder { offers: Self::default(), masker, step: 0, count: 0 };
        for entry in &entries.list {
            (finder.step, finder.count) = (entry.id, 0);
            entry.act.to_call(entry.answer.as_ref(), &mut finder);
        }
        let mut offers = finder.offers;
        // A URL with a secret in it becomes an input as a whole.
        let start = Url::parse(&entries.start_url).ok().filter(|url| masker.mask(url.as_str()).count == 0);
        for (index, value) in start.iter().flat_map(varying_parts).take(MAX_URL_PARTS).enumerate() {
            if offers.0.values().all(|offer| offer.value != value && offer.value != value.replace('_', " ")) {
                offers.0.insert(format!("url.{index}"), Offer { name: String::new(), value, is_shared: true });
            }
        }
        offers
    }

    /// Keeps the offers that the person has named, under those names.
    pub fn named(mut self, names: &[(String, String)]) -> Result<Self> {
        let mut named = IndexMap::<String, Offer>::new();
        for (key, name) in names.iter().filter(|(_, name)| !name.is_empty()) {
            let Some(offer) = self.0.swap_remove(key) else { continue };
            if name.chars().count() > MAX_NAME_CHARS || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
                return Err(SaveError::BadInputName(shortened(name, MAX_NAME_CHARS)).into());
            }
            if named.values().any(|other| other.name == *name) {
                return Err(SaveError::SameInputName(name.clone()).into());
            }
            named.insert(key.clone(), Offer { name: name.clone(), ..offer });
        }
        Ok(Self(named))
    }
}

/// Spells calls as an agent would have made them, for export. Shared inputs are left to the export, which also finds
/// where else their values occur.
pub struct Writer<'a> {
    offers: Offers,
    stored_secrets: &'a [(String, Secret)],
    declared: IndexMap<String, Input>,
    entry: Option<&'a Entry>,
    count: usize,
    found: Vec<(Target, RecordedLocator)>,
}

impl<'a> Writer<'a> {
    pub fn new(offers: Offers, stored_secrets: &'a [(String, Secret)]) -> Self {
        Self { offers, stored_secrets, declared: IndexMap::new(), entry: None, count: 0, found: Vec::new() }
    }

    /// The entry's call, and the element of each ref in it.
    pub fn write(&mut self, entry: &'a Entry) -> (Action, Vec<(Target, RecordedLocator)>) {
        (self.entry, self.count) = (Some(entry), 0);
        (entry.act.to_call(entry.answer.as_ref(), self), std::mem::take(&mut self.found))
    }

    /// The inputs that the calls use already, and the value of each shared input.
    pub fn into_inputs(self) -> (IndexMap<String, Input>, IndexMap<String, String>) {
        let shared = self.offers.0.into_values().filter(|offer| offer.is_shared);
        (self.declared, shared.map(|offer| (offer.name, offer.value)).collect())
    }

    fn declare_required(&mut self, label: &str, secret: bool) -> String {
        let is_free =
            |name: &str| !self.declared.contains_key(name) && self.offers.0.values().all(|it| it.name != name);
        let name = input_name(label, is_free);
        self.declared.insert(name.clone(), Input { default: None, secret });
        placeholder(&name)
    }
}

impl Spelling for Writer<'_> {
    fn target(&mut self, target: &PersonTarget) -> Value {
        let reference = format!("ref_{}", self.found.len() + 1);
        self.found.push((Target::new(&*reference), target.recorded.clone()));
        reference.into()
    }

    fn value(&mut self, entered: Entered) -> String {
        self.count += 1;
        let (step, url) = self.entry.map_or((0, ""), |entry| (entry.id, &entry.url));
        let is_stored = |(_, secret): &&(String, Secret)| secret.value == entered.text && secret.is_for(url);
        let is_field = self.entry.is_some_and(|entry| entry.answer.is_none() && entry.act.has_target());
        match (entered.kind, self.offers.0.get(&format!("{step}.{}", self.count))) {
            (EnteredKind::Secret, _) => match self.stored_secrets.iter().find(is_stored).filter(|_| is_field) {
                Some((name, _)) => format!("{{{{secret:{name}}}}}"),
                None => self.declare_required(&entered.label, true),
            },
            (EnteredKind::File, _) => self.declare_required(&entered.label, false),
            (_, Some(Offer { name, value, is_shared: false })) => {
                self.declared.insert(name.clone(), Input { default: Some(value.clone()), secret: false });
                placeholder(name)
            }
            _ => entered.text.to_owned(),
        }
    }
}
