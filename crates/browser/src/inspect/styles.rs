//! Chooses the declarations that are worth reporting, and says where each is written.

use futures_util::future::join_all;
use indexmap::{IndexMap, IndexSet};
use tabwright_protocol::page::inspect::{ComputedStyles, ReadComputedStyles};

use super::{
    cascade::{Cascade, Origin, variables_in},
    sheets::{DomNode, Sheets},
};
use crate::{error::Result, source_maps::Place};

/// What developers ask about most, by the start of the name. Other properties follow these.
const FIRST: [&str; 11] = [
    "color",
    "background",
    "display",
    "position",
    "font-size",
    "width",
    "height",
    "margin",
    "padding",
    "font",
    "border",
];
/// These are reported even if the element only inherits them.
const ALWAYS: [&str; 2] = ["color", "font-size"];
/// Without `properties`, the report ends after about this many declarations.
const MAX_UNASKED: usize = 9;
const MAX_BEATEN: usize = 2;
const MAX_BEATEN_IF_ASKED: usize = 8;
const MAX_VARIABLES: usize = 4;

pub struct Declared {
    pub name: String,
    pub value: String,
    pub is_important: bool,
    pub rule: String,
    /// The error has words for a declaration that is in no file, and is empty where `rule` says it all.
    pub place: std::result::Result<Place, &'static str>,
    /// The ancestor that it is inherited from.
    pub inherited_from: Option<String>,
}

/// A winning declaration.
pub struct Styled {
    pub winner: Declared,
    /// The variables that it uses. The error is the name of one that is not set.
    pub variables: Vec<std::result::Result<Declared, String>>,
    pub beaten: Vec<Declared>,
    pub more_beaten: usize,
}

#[derive(Default)]
pub struct StyleReport {
    /// Each property that was asked for, its computed value, and what sets it. The value is `None` for an unknown name.
    pub asked: Vec<(String, Option<String>, Vec<Styled>)>,
    pub unasked: Vec<Styled>,
    /// The other properties that the page's rules set on the element.
    pub others: Vec<String>,
    /// Declarations that Chrome ignores.
    pub invalid: Vec<Declared>,
    /// The properties that an animation or a transition overrides now.
    pub animated: Vec<String>,
}

/// The indexes of winning declarations, each with those that it beats.
type Winners = IndexMap<usize, IndexSet<usize>>;

struct Styles<'a> {
    sheets: &'a Sheets<'a>,
    cascade: Cascade,
    computed: ComputedStyles,
}

/// The page's own declarations that give these properties their values.
pub(super) async fn winners(sheets: &Sheets<'_>, element: DomNode, properties: &[String]) -> Result<Vec<Declared>> {
    if properties.is_empty() {
        return Ok(Vec::new());
    }
    let styles = Styles::read(sheets, element, properties).await?;
    Ok(join_all(styles.winners(properties).into_keys().map(|index| styles.declared(index))).await)
}

pub(super) async fn report(sheets: &Sheets<'_>, element: DomNode, asked: &[String]) -> Result<StyleReport> {
    let styles = &Styles::read(sheets, element, asked).await?;
    let declarations = &styles.cascade.declarations;
    let is_wanted =
        |name: &String| asked.is_empty() || asked.iter().any(|it| name.starts_with(it) || it.starts_with(name));
    // A declaration with another browser's prefix is meant to be ignored.
    let invalid = declarations.iter().enumerate().filter(|(_, it)| {
        it.level == 0
            && !it.is_valid
            && is_wanted(&it.name)
            && !it.name.starts_with(['-', '*', '_'])
            && !it.value.starts_with('-')
    });
    let mut report = StyleReport {
        invalid: join_all(invalid.take(MAX_BEATEN).map(|(index, _)| styles.declared(index))).await,
        animated: styles.computed.animated.iter().filter(|name| is_wanted(name)).cloned().collect(),
        ..StyleReport::default()
    };
    for name in asked {
        let winners = styles.winners(std::slice::from_ref(name));
        let explained =
            join_all(winners.iter().map(|(index, beaten)| styles.explain(*index, beaten, MAX_BEATEN_IF_ASKED)));
        let value = styles.computed.values.get(name).filter(|_| !styles.cascade.longhands_of(name).is_empty());
        report.asked.push((name.clone(), value.cloned(), explained.await));
    }
    if asked.is_empty() {
        let mut room = MAX_UNASKED;
        let (mut shown, mut others) = (Vec::new(), IndexSet::new());
        for (index, beaten) in styles.most_telling() {
            let lines =
                1 + beaten.len().min(MAX_BEATEN) + variables_in(&declarations[index].value).count().min(MAX_VARIABLES);
            match room.checked_sub(lines) {
                Some(left) => {
                    room = left;
                    shown.push((index, beaten));
                }
                None => drop(others.insert(declarations[index].name.clone())),
            }
        }
        report.unasked = join_all(shown.iter().map(|(index, beaten)| styles.explain(*index, beaten, MAX_BEATEN))).await;
        report.others = others.into_iter().collect();
    }
    Ok(report)
}

impl<'a> Styles<'a> {
    async fn read(sheets: &'a Sheets<'a>, element: DomNode, asked: &[String]) -> Result<Self> {
        let mut cascade = Cascade::new(&sheets.matched(element).await?);
        let declared = cascade.declarations.iter().map(|it| it.name.clone());
        let names: IndexSet<_> = declared.chain(asked.iter().cloned()).chain(ALWAYS.map(String::from)).collect();
        let request =
            ReadComputedStyles { node: element.node, names: names.into_iter().collect(), asked: asked.to_vec() };
        let mut computed = sheets.page.call(sheets.document, &request).await?;
        cascade.longhands = std::mem::take(&mut computed.longhands);
        Ok(Self { sheets, cascade, computed })
    }

    fn winners(&self, names: &[String]) -> Winners {
        let mut winners = Winners::new();
        for longhand in names.iter().flat_map(|name| self.cascade.longhands_of(name)) {
            let mut level = 0;
            while let Some((winner, beaten)) = self.cascade.decide(longhand, level) {
                winners.entry(winner).or_default().extend(beaten);
                // The value then comes from an ancestor, whose declaration is reported too.
                let declaration = &self.cascade.declarations[winner];
                if declaration.value != "inherit" {
                    break;
                }
                level = declaration.level + 1;
            }
        }
        winners
    }

    /// The page's winning declarations, those that settle a conflict first and resets for all elements last.
    fn most_telling(&self) -> Winners {
        let declarations = &self.cascade.declarations;
        let is_pages = |index: &usize| declarations[*index].origin != Origin::Browser;
        let is_reset = |index: &usize| declarations[*index].rule.ends_with('*');
        let own = declarations
            .iter()
            .filter(|it| it.level == 0 && it.origin != Origin::Browser && !it.name.starts_with("--"));
        let names: IndexSet<_> = own.map(|it| it.name.clone()).chain(ALWAYS.map(String::from)).collect();
        let mut winners = self.winners(&Vec::from_iter(names));
        for (winner, beaten) in &mut winners {
            beaten.retain(|it| is_pages(it) && !is_reset(it) && declarations[*it].value != declarations[*winner].value);
        }
        let passes_on = |index: &usize| declarations[*index].level > 0 && declarations[*index].value == "inherit";
        winners.retain(|winner, beaten| !passes_on(winner) && (is_pages(winner) || !beaten.is_empty()));
        winners.sort_by_cached_key(|index, beaten| {
            let it = &declarations[*index];
            let rank = FIRST.iter().position(|start| it.name.starts_with(start)).unwrap_or(FIRST.len());
            (is_reset(index), rank > 1 && beaten.is_empty(), rank)
        });
        winners
    }

    async fn explain(&self, index: usize, beaten: &IndexSet<usize>, max_beaten: usize) -> Styled {
        let declarations = &self.cascade.declarations;
        let mut used = IndexMap::new();
        let mut users = vec![index];
        while let Some(user) = users.pop().map(|user| &declarations[user]) {
            for name in variables_in(&user.value) {
                if used.len() < MAX_VARIABLES && !used.contains_key(name) {
                    let winner = self.cascade.decide(name, user.level).map(|(winner, _)| winner);
                    used.insert(name, winner);
                    users.extend(winner);
                }
            }
        }
        let mut variables = Vec::new();
        for (name, winner) in used {
            variables.push(match winner {
                Some(winner) => Ok(Declared { inherited_from: None, ..self.declared(winner).await }),
                None => Err(name.to_owned()),
            });
        }
        Styled {
            winner: self.declared(index).await,
            variables,
            more_beaten: beaten.len().saturating_sub(max_beaten),
            beaten: join_all(beaten.iter().take(max_beaten).map(|index| self.declared(*index))).await,
        }
    }

    async fn declared(&self, index: usize) -> Declared {
        let it = &self.cascade.declarations[index];
        Declared {
            name: it.name.clone(),
            value: it.value.clone(),
            is_important: it.is_important,
            rule: it.rule.clone(),
            place: Box::pin(self.sheets.locate(it)).await,
            inherited_from: it
                .level
                .checked_sub(1)
                .map(|up| self.computed.ancestors.get(up).cloned().unwrap_or_default()),
        }
    }
}
