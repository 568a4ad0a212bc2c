//! Writes an inspection as lines of page text.

use indexmap::IndexSet;
use tabwright_browser::{
    Element,
    dom::escape_refs,
    inspect::{Component, Declared, Inspection, Listeners, StyleReport, Styled},
    source_maps::{Place, Unmapped},
};

use crate::secrets::CallSecrets;

const MAX_VALUE_CHARS: usize = 100;
const MAX_NAME_CHARS: usize = 80;
const MAX_OTHERS: usize = 12;

struct Writer<'a> {
    secrets: &'a CallSecrets,
    lines: Vec<String>,
    /// Why places are unmapped, each reason once.
    notes: IndexSet<String>,
}

pub fn describe(secrets: &CallSecrets, element: &Element, inspection: &Inspection) -> String {
    let Inspection { layout, obstacles, styles, listeners, components } = inspection;
    let mut writer = Writer { secrets, lines: Vec::new(), notes: IndexSet::new() };
    writer.lines.push(format!("{element} <{}>", writer.cut(&layout.tag, MAX_NAME_CHARS)));
    if let Some(it) = layout.bounds {
        let within = if element.document.parent.is_some() { " in its frame" } else { "" };
        let [x, y, width, height] = [it.x, it.y, it.width, it.height].map(|pixels| (pixels * 10.0).round() / 10.0);
        writer.lines.push(format!("box: {width}×{height} at {x},{y}{within}; {}", layout.facts.join("; ")));
    }
    for obstacle in obstacles {
        let culprit = obstacle.culprit.as_ref();
        let cause = culprit.map(|(it, tag)| format!(", due to <{}> {}", writer.cut(tag, MAX_NAME_CHARS), it.reference));
        writer.lines.push(format!("{}{}", obstacle.effect, cause.unwrap_or_default()));
        obstacle.declarations.iter().for_each(|declared| writer.declaration("  ", declared));
    }
    writer.components(components);
    writer.listeners(listeners);
    writer.styles(styles);
    writer.lines.into_iter().chain(writer.notes).collect::<Vec<_>>().join("\n")
}

impl Writer<'_> {
    fn cut(&self, text: &str, max_chars: usize) -> String {
        escape_refs(&self.secrets.shortened(text, max_chars)).replace(char::is_control, " ")
    }

    fn place(&mut self, place: &Place) -> String {
        let note = match &place.unmapped {
            Some(reason @ Unmapped::ViteStyle) => Some(format!("unmapped CSS: {reason}")),
            _ => place.note(),
        };
        self.notes.extend(note.map(|note| escape_refs(&note).into_owned()));
        escape_refs(&place.to_string()).into_owned()
    }

    /// A name, followed by its place if that is in the app's own code.
    fn located(&mut self, name: &str, place: Option<&Place>) -> String {
        let name = self.cut(name, MAX_NAME_CHARS);
        match place {
            Some(place) if place.is_library => format!("{name} (library)"),
            Some(place) => format!("{name} {}", self.place(place)).trim_start().to_owned(),
            None => name,
        }
    }

    fn components(&mut self, components: &[Component]) {
        let names: Vec<_> = components.iter().map(|it| self.located(&it.name, it.place.as_ref())).collect();
        if names.iter().any(|name| !name.is_empty()) {
            self.lines.push(format!("component: {}", names.join(", in ")));
        }
    }

    fn listeners(&mut self, Listeners { listed, more, ancestor }: &Listeners) {
        let mut names: Vec<_> = listed.iter().map(|it| self.located(&it.event, it.place.as_ref())).collect();
        names.extend((*more > 0).then(|| format!("{more} more")));
        let owner = ancestor.as_ref().map(|tag| format!(" on its ancestor <{}>", self.cut(tag, MAX_NAME_CHARS)));
        if !names.is_empty() {
            self.lines.push(format!("listeners{}: {}", owner.unwrap_or_default(), names.join(", ")));
        }
    }

    fn styles(&mut self, StyleReport { asked, unasked, others, invalid, animated }: &StyleReport) {
        for (name, value, winners) in asked {
            let unset = if winners.is_empty() { " (no rule sets it)" } else { "" };
            self.lines.push(match value {
                Some(value) => format!("{name} = {}{unset}", self.cut(value, 2 * MAX_VALUE_CHARS)),
                None => format!("{name} is not a CSS property"),
            });
            winners.iter().for_each(|styled| self.styled("  ", styled));
        }
        unasked.iter().for_each(|styled| self.styled("", styled));
        invalid.iter().for_each(|declared| self.declaration("ignored as invalid: ", declared));
        for (label, names) in [("animated now, over any rule", animated), ("also set", others)] {
            let mut listed: Vec<_> = names.iter().take(MAX_OTHERS).map(|name| self.cut(name, MAX_NAME_CHARS)).collect();
            listed.extend((names.len() > MAX_OTHERS).then(|| format!("{} more", names.len() - MAX_OTHERS)));
            if !listed.is_empty() {
                self.lines.push(format!("{label}: {}", listed.join(", ")));
            }
        }
    }

    fn styled(&mut self, indent: &str, Styled { winner, variables, beaten, more_beaten }: &Styled) {
        self.declaration(indent, winner);
        for variable in variables {
            match variable {
                Ok(declared) => self.declaration(&format!("{indent}  "), declared),
                Err(name) => self.lines.push(format!("{indent}  no rule sets {}", self.cut(name, MAX_NAME_CHARS))),
            }
        }
        beaten.iter().for_each(|declared| self.declaration(&format!("{indent}  beats "), declared));
        self.lines.extend((*more_beaten > 0).then(|| format!("{indent}  beats {more_beaten} more")));
    }

    fn declaration(&mut self, prefix: &str, declared: &Declared) {
        let Declared { name, value, is_important, rule, place, inherited_from } = declared;
        let place = place.as_ref().map_or_else(|words| (*words).to_owned(), |place| self.place(place));
        let important = if *is_important { " !important" } else { "" };
        let inherited =
            inherited_from.as_ref().map(|tag| format!(", inherited from <{}>", self.cut(tag, MAX_NAME_CHARS)));
        let (name, value) = (self.cut(name, MAX_NAME_CHARS), self.cut(value, MAX_VALUE_CHARS));
        let source = format!("{} {place}", self.cut(rule, MAX_VALUE_CHARS));
        self.lines.push(format!(
            "{prefix}{name}: {value}{important} · {}{}",
            source.trim_end(),
            inherited.unwrap_or_default()
        ));
    }
}
