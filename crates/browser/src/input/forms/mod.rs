//! Giving any control a value, and reading it back.

mod choices;
mod error;
mod slider;
mod text;

pub use error::FormError;
use tabwright_protocol::page::input::{
    Commit, Field, FieldKind, FieldValue, InspectField, ReadField, SetField, ValueMatch,
};

use crate::{
    Element, Result,
    input::{Chord, Click, Hands, InputError, Sight, Stroke, Subject},
};

#[derive(Debug, Clone, Default)]
pub struct Entry {
    /// Several only for a control that takes several.
    pub values: Vec<String>,
    pub append: bool,
    /// The suggestion to choose once the value has been typed.
    pub pick: Option<String>,
    /// The action ends with it.
    pub is_last: bool,
}

pub struct Filled {
    pub field: Element,
    /// Absent if the page answered with a dialog, by leaving, or by removing the field.
    pub value: Option<FieldValue>,
    /// The labels of the options that were chosen.
    pub chosen: Vec<String>,
    /// How to read the value back, if it can be compared with what was wanted.
    check: Option<ReadField>,
    /// A proof of quiet covers this reading, since it travelled with it.
    is_last_read: bool,
}

/// A field that is ready to be filled.
struct Open {
    element: Element,
    field: Field,
    reveal: bool,
}

impl Open {
    fn reading(&self, wanted: Option<&str>) -> ReadField {
        ReadField {
            node: self.element.node,
            wanted: wanted.map(str::to_owned),
            commit: Commit::No,
            reveal: self.reveal,
        }
    }

    fn takes(&self, expected: &str) -> crate::Failure {
        FormError::Format { field: self.element.to_string(), expected: expected.to_owned() }.into()
    }

    fn only<'a>(&self, values: &'a [String]) -> Result<&'a str> {
        if let [only] = values { Ok(only) } else { Err(self.takes("one value")) }
    }
}

impl Hands<'_> {
    pub async fn fill(&self, subject: &mut Subject, entry: &Entry) -> Result<Filled> {
        self.page.gate().check_input(&subject.element.document.site)?;
        self.page.check_drawn().await?;
        let reveals = |element: &Element| self.page.reveals_secrets(&element.document);
        let field = match self.early_sight_of(subject.element.node) {
            Some(Sight::ToFill(field)) => field,
            _ => self.when_ready(subject, |it| InspectField { node: it.node, reveal: reveals(it) }).await?,
        };
        let element = self.page.element(&subject.element.document, field.element.clone());
        if field.read_only {
            return Err(InputError::ReadOnly(element.to_string()).into());
        }
        let is_on_top = element.document.parent.is_none();
        self.overseer.aimed(&element, is_on_top.then(|| (field.bounds.centre(), field.bounds))).await;
        let open = Open { reveal: reveals(&element), element, field };
        match &open.field.kind {
            FieldKind::Line | FieldKind::Number | FieldKind::Lines | FieldKind::Editor | FieldKind::Boxes { .. } => {
                self.fill_text(open, entry).await
            }
            FieldKind::Native => self.set_native(open, entry).await,
            FieldKind::Toggle { radio } => self.toggle(*radio, &open, entry).await,
            FieldKind::List { multiple } => self.choose_in_list(*multiple, &open, entry).await,
            FieldKind::Dropdown => self.choose_in_dropdown(&open, entry).await,
            FieldKind::Slider { min, max } => self.slide(&open, (*min, *max), entry).await,
            FieldKind::File => Err(FormError::TakesFiles(open.element.to_string()).into()),
            FieldKind::Pressable | FieldKind::Other => Err(FormError::NotAField(open.element.to_string()).into()),
        }
    }

    async fn set_native(&self, open: Open, entry: &Entry) -> Result<Filled> {
        let Element { document, node, .. } = &open.element;
        self.about_to_send(document)?;
        let set = SetField { node: *node, values: entry.values.clone(), append: entry.append };
        if let Some(Some(refusal)) = self.unless_interrupted(document, self.page.call(document, &set)).await? {
            return Err(FormError::of(open.element.to_string(), refusal).into());
        }
        self.read_back(&open.element, open.reading(None)).await
    }

    async fn toggle(&self, radio: bool, open: &Open, entry: &Entry) -> Result<Filled> {
        let value = open.only(&entry.values)?.trim().to_lowercase();
        let on = match value.as_str() {
            "true" | "on" | "yes" | "1" | "checked" => true,
            "false" | "off" | "no" | "0" | "unchecked" => false,
            _ if radio && value == open.element.name.to_lowercase() => true,
            _ => return Err(open.takes("true or false")),
        };
        if open.field.value.shown != on.to_string() {
            if radio && !on {
                return Err(FormError::RadioOff(open.element.to_string()).into());
            }
            self.click_on(&open.element).await?;
        }
        // Some switches wait for the server, so a refusal shows only once the page has settled.
        let check = open.reading(Some(&on.to_string()));
        Ok(Filled { value: self.read(&open.element, &check).await?, check: Some(check), ..Filled::of(&open.element) })
    }

    async fn click_on(&self, element: &Element) -> Result<()> {
        self.click(&mut Subject::from(element.clone()).into(), Click::default()).await.map(drop)
    }

    async fn read(&self, field: &Element, read: &ReadField) -> Result<Option<FieldValue>> {
        self.ask_after_input(&field.document, read).await
    }

    async fn read_back(&self, field: &Element, read: ReadField) -> Result<Filled> {
        let value = self.read(field, &read).await?;
        Filled::checked(field, value, read)
    }

    /// Reads the value once more, now that the page has had time to answer it. Returns whether it has changed since.
    pub async fn confirm(&self, filled: &mut Filled) -> Result<bool> {
        let Some(check) = &filled.check else { return Ok(false) };
        if filled.is_last_read && self.page.is_proven_quiet() {
            return Ok(false);
        }
        let now = self.read(&filled.field, check).await.ok().flatten();
        let differs = now.is_some() && now != filled.value;
        if differs {
            filled.value = now;
        }
        filled.refusal().map_or(Ok(differs), |refusal| Err(refusal.into()))
    }

    /// Presses Enter in the field. Where that would not submit, it clicks the form's submit button, and returns it.
    pub async fn submit(&self, filled: &Filled) -> Result<Option<Element>> {
        let mut subject = Subject::from(filled.field.clone());
        self.focus(&mut subject).await?;
        let (document, focused) = self.focused().await?;
        let is_line =
            |field: &Field| matches!(field.kind, FieldKind::Line | FieldKind::Number | FieldKind::Boxes { .. });
        let button = focused.submitter.filter(|_| !focused.field.as_ref().is_some_and(is_line));
        let button = button.map(|button| self.page.element(&document, button));
        match &button {
            Some(button) => self.click_on(button).await?,
            None => _ = self.strike(&Chord::known("Enter"), Stroke::Press).await?,
        }
        self.refused_form().map_or(Ok(button), |refusal| Err(refusal.into()))
    }
}

impl Filled {
    fn of(field: &Element) -> Self {
        Self { field: field.clone(), value: None, chosen: Vec::new(), check: None, is_last_read: false }
    }

    fn checked(field: &Element, value: Option<FieldValue>, read: ReadField) -> Result<Self> {
        Self { value, check: Some(ReadField { commit: Commit::No, ..read }), ..Self::of(field) }.unless_refused()
    }

    fn refusal(&self) -> Option<FormError> {
        let value = self.value.as_ref().filter(|_| self.check.is_some())?;
        let refused = match value.value_match {
            ValueMatch::Same | ValueMatch::Reformatted | ValueMatch::Cut => false,
            ValueMatch::Contains | ValueMatch::Different => !value.changed || value.length == 0,
        };
        refused.then(|| FormError::refused(&self.field, value))
    }

    fn unless_refused(self) -> Result<Self> {
        self.refusal().map_or(Ok(self), |refusal| Err(refusal.into()))
    }
}
