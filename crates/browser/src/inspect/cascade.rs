//! Decides which of the declarations that match an element win. Chrome lists them in order, but names no winner.

use std::{cmp::Reverse, collections::HashMap};

use crate::cdp::css::{MatchedStyles, Property, Range, Rule, Style};

/// The inherited properties that pages commonly set, by the start of their names.
const INHERITED: &str = "-- color font line-height letter-spacing word- text-align text-indent text-transform \
    text-shadow text-wrap text-rendering text-underline text-emphasis text-size-adjust white-space visibility cursor \
    direction writing-mode list-style pointer-events fill stroke caret-color accent-color border-collapse \
    border-spacing caption-side empty-cells overflow-wrap hyphens tab-size quotes orphans widows scrollbar-color \
    image-rendering -webkit-text- -webkit-font- -webkit-border-horizontal-spacing -webkit-border-vertical-spacing";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Browser,
    Page,
    /// An extension's or the person's style sheet.
    Injected,
}

#[derive(Debug)]
pub(super) struct Declaration {
    pub name: String,
    pub value: String,
    pub is_important: bool,
    pub is_valid: bool,
    /// The selector that matched, with what encloses its rule.
    pub rule: String,
    pub origin: Origin,
    /// The style sheet's id. `None` for an attribute or the browser's own rule.
    pub sheet: Option<String>,
    pub range: Option<Range>,
    /// How many ancestors up it is declared. 0 for the element's own.
    pub level: usize,
    /// Counts the origins, shadow trees and layers that come before its own.
    group: usize,
    is_inline: bool,
}

pub(super) struct Cascade {
    /// For each level, in the order in which Chrome applies them.
    pub declarations: Vec<Declaration>,
    /// The physical longhands that each property name sets.
    pub longhands: HashMap<String, Vec<String>>,
}

impl Cascade {
    pub fn new(matched: &MatchedStyles) -> Self {
        let mut declarations = Vec::new();
        for (level, styles) in std::iter::once(matched).chain(&matched.inherited).enumerate() {
            let mut add = |style: &Style, rule: &str, origin, group, is_attribute: bool| {
                declarations.extend(written(style).map(|property| Declaration {
                    name: if property.name.starts_with("--") {
                        property.name.clone()
                    } else {
                        property.name.to_lowercase()
                    },
                    value: without_important(property),
                    is_important: property.important,
                    is_valid: property.parsed_ok != Some(false),
                    rule: rule.to_owned(),
                    origin,
                    sheet: style.style_sheet_id.clone().filter(|_| !is_attribute),
                    range: property.range,
                    level,
                    group,
                    is_inline: is_attribute && group == usize::MAX,
                }));
            };
            // A starting style applies only before the element's first frame.
            let rules: Vec<_> = styles.rules.iter().filter(|it| it.rule.starting_styles.is_empty()).collect();
            for (group, rules) in rules.chunk_by(|one, next| is_same_group(&one.rule, &next.rule)).enumerate() {
                for matched in rules {
                    let (origin, group) = match matched.rule.origin.as_str() {
                        "user-agent" => (Origin::Browser, 0),
                        "injected" => (Origin::Injected, group + 2),
                        _ => (Origin::Page, group + 2),
                    };
                    add(&matched.rule.style, &label(&matched.rule, &matched.matching_selectors), origin, group, false);
                }
            }
            styles.attributes_style.iter().for_each(|style| add(style, "an HTML attribute", Origin::Page, 1, true));
            styles.inline_style.iter().for_each(|style| add(style, "style attribute", Origin::Page, usize::MAX, true));
        }
        Self { declarations, longhands: HashMap::new() }
    }

    pub fn longhands_of(&self, name: &str) -> &[String] {
        self.longhands.get(name).map_or(&[], Vec::as_slice)
    }

    /// The indexes of one level's declarations that set the longhand, the strongest first.
    fn ranked(&self, longhand: &str, level: usize) -> Vec<usize> {
        let sets_it = |it: &Declaration| {
            let is_reset =
                it.name == "all" && !longhand.starts_with("--") && !matches!(longhand, "direction" | "unicode-bidi");
            is_reset || self.longhands_of(&it.name).iter().any(|set| set == longhand)
        };
        let applying =
            self.declarations.iter().enumerate().filter(|(_, it)| it.level == level && it.is_valid && sets_it(it));
        let mut ranked: Vec<_> = applying.map(|(index, _)| index).collect();
        ranked.sort_by_key(|&index| {
            let it = &self.declarations[index];
            // `!important` reverses the order of origins, shadow trees and layers, but not the order within one.
            let important = it.is_important.then_some((it.origin == Origin::Browser, it.is_inline, Reverse(it.group)));
            Reverse((important, it.group, index))
        });
        ranked
    }

    /// The declaration that gives the longhand its value at `level`, and those that it beats there.
    pub fn decide(&self, longhand: &str, level: usize) -> Option<(usize, Vec<usize>)> {
        let is_inherited = INHERITED.split_whitespace().any(|start| longhand.starts_with(start));
        let last = if is_inherited { self.declarations.last()?.level } else { level };
        let mut ranked = (level..=last).map(|level| self.ranked(longhand, level)).find(|ranked| !ranked.is_empty())?;
        let winner = ranked.remove(0);
        // A rule without text lists a shorthand and also its parts, which are not rivals.
        let key = |index: usize| (&self.declarations[index].rule, self.declarations[index].group);
        ranked.retain(|index| self.declarations[*index].range.is_some() || key(*index) != key(winner));
        Some((winner, ranked))
    }
}

/// The declarations as the author wrote them, or as Chrome holds them where it has no text.
fn written(style: &Style) -> impl Iterator<Item = &Property> {
    let has_text = style.css_properties.iter().any(|property| property.range.is_some());
    let shorthands = style.shorthand_entries.iter().filter(move |it| !has_text && !it.value.is_empty());
    let own = style.css_properties.iter().filter(move |it| it.range.is_some() == has_text && !it.disabled);
    own.chain(shorthands)
}

fn without_important(property: &Property) -> String {
    // Chrome gives no value for the parts of a system font, or of a shorthand that uses a variable.
    if property.value.is_empty() && property.range.is_none() {
        return "(part of a shorthand)".to_owned();
    }
    let value = property.value.rsplit_once('!').filter(|_| property.important).map_or(&*property.value, |it| it.0);
    value.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_same_group(one: &Rule, other: &Rule) -> bool {
    // Only its position tells one anonymous layer from another.
    let layers = |rule: &Rule| -> Vec<_> {
        rule.layers.iter().map(|layer| (layer.text.clone(), layer.range.filter(|_| layer.text.is_empty()))).collect()
    };
    (&one.origin, one.origin_tree_scope_node_id) == (&other.origin, other.origin_tree_scope_node_id)
        && layers(one) == layers(other)
}

fn label(rule: &Rule, matching: &[usize]) -> String {
    let selector = matching.last().and_then(|index| rule.selector_list.selectors.get(*index));
    let conditions = [("@layer", &rule.layers), ("@media", &rule.media), ("@container", &rule.container_queries)];
    let conditions =
        conditions.into_iter().flat_map(|(kind, all)| all.iter().rev().map(move |it| format!("{kind} {}", it.text)));
    let nesting = rule.nesting_selectors.iter().rev().map(|outer| format!("{outer} {{"));
    let closing = rule.nesting_selectors.iter().map(|_| "}".to_owned());
    conditions.chain(nesting).chain(selector.map(|it| it.text.clone())).chain(closing).collect::<Vec<_>>().join(" ")
}

/// The names of the custom properties that a value uses.
pub(super) fn variables_in(value: &str) -> impl Iterator<Item = &str> {
    let names = value.split("var(").skip(1).filter_map(|rest| rest.split([',', ')']).next());
    names.map(str::trim).filter(|name| name.starts_with("--"))
}
