//! Masks structured data value by value before it is serialised, so that JSON and CSV stay well formed.

use std::{borrow::Cow, io};

use serde_json::Value;
use tabwright_policy::{MARK, Masked, Masker, mask_cookie};

use super::Table;

/// With no masker, it changes nothing.
pub struct DataMasker<'a> {
    masker: Option<&'a Masker>,
    /// The number of `[masked]` markers in the data, including those that were there before.
    pub count: usize,
}

impl<'a> DataMasker<'a> {
    pub fn new(masker: Option<&'a Masker>) -> Self {
        Self { masker, count: 0 }
    }

    pub fn text(&mut self, text: &mut String) {
        if let Some(masked) = self.masker.and_then(|masker| self.changed(masker.mask(text))) {
            *text = masked;
        }
    }

    pub fn table(&mut self, table: &mut Table) -> io::Result<()> {
        if self.masker.is_none() {
            return Ok(());
        }
        let mut masked = table.rows.new_like();
        for row in table.rows.iter() {
            masked.push(self.row(&table.columns, row?));
        }
        table.rows = masked;
        table.columns.iter_mut().for_each(|column| self.text(column));
        Ok(())
    }

    /// A cell is masked according to its column's name. In a table of names and values, the row's name is used instead.
    pub fn row(&mut self, columns: &[String], mut row: Vec<Value>) -> Vec<Value> {
        let position = |names: &[&str]| {
            columns.iter().position(|column| names.iter().any(|name| column.eq_ignore_ascii_case(name)))
        };
        let pair = position(&["name", "key"]).zip(position(&["value"]));
        let named = pair.and_then(|(name, value)| Some((row[name].as_str()?.to_owned(), value)));
        for (index, (column, cell)) in columns.iter().zip(&mut row).enumerate() {
            self.json(named.as_ref().filter(|(_, at)| *at == index).map_or(column, |(name, _)| name), cell);
        }
        row
    }

    /// `name` is the key under which `value` is stored, which may show that it is a secret.
    pub fn json(&mut self, name: &str, value: &mut Value) {
        let Some(masker) = self.masker else { return };
        let masked = match value {
            Value::String(text) => self.changed(masker.mask_named(name, text)),
            Value::Number(number) => self.changed(masker.mask_named(name, &number.to_string())),
            Value::Array(items) => return items.iter_mut().for_each(|item| self.json(name, item)),
            Value::Object(fields) => {
                // Headers, cookies and form fields are listed as `{"name": …, "value": …}`.
                let own_name = fields.get("name").or(fields.get("key")).and_then(Value::as_str).map(str::to_owned);
                for (mut key, mut field) in std::mem::take(fields) {
                    match (&own_name, &mut field) {
                        (Some(_), Value::String(text)) if key == "value" && name == "cookies" => {
                            *text = self.changed(mask_cookie(text)).unwrap_or_else(|| text.clone());
                        }
                        (Some(own_name), field) if key == "value" || key == "content" => self.json(own_name, field),
                        (_, field) => self.json(&key, field),
                    }
                    self.text(&mut key);
                    fields.insert(key, field);
                }
                None
            }
            Value::Null | Value::Bool(_) => None,
        };
        if let Some(masked) = masked {
            *value = masked.into();
        }
    }

    fn changed(&mut self, masked: Masked) -> Option<String> {
        self.count += masked.text.matches(MARK).count();
        if let Cow::Owned(text) = masked.text { Some(text) } else { None }
    }
}
