//! Specs that site memory keeps, with the fill rates that they once had.

use serde::{Deserialize, Serialize};
use tabwright_browser::{Fault, Result, text::quoted};
use tabwright_policy::Site;
use tabwright_protocol::{ErrorCode, page::extract::RecordSpec};
use tabwright_store::{Database, Saved, SavedKind, StoreError};
use url::Url;

use super::{
    halt::Halt,
    plan::{Plan, Source},
    report::names,
    run::Run,
};
use crate::{arguments::invalid, dispatch::ToolContext, tools::data::memory::Unstored};

const MAX_NAME_CHARS: usize = 60;
/// Learned recipes have names of their own, so that they never replace one that an agent saved.
const LEARNED: &str = "learned-";
const MOST_LEARNED: usize = 10;
const FEWEST_ROWS_LEARNED_FROM: usize = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recipe {
    pub spec: RecordSpec,
    pub key: Option<String>,
    /// One for each field, from 0 to 1.
    pub fill_rates: Vec<f64>,
    /// The path of the page that it was made on.
    pub path: String,
    /// The paging argument that went with it. It is only shown, since whether a call acts is up to its own arguments.
    pub paging: Option<String>,
}

impl Saved for Recipe {
    const KIND: SavedKind = SavedKind::Recipe;
    const VERSION: u32 = 1;
}

#[derive(Debug, thiserror::Error)]
#[error("This site has no recipe {}. {}", quoted(.name, MAX_NAME_CHARS), known_recipes(.known))]
struct UnknownRecipe {
    name: String,
    known: Vec<String>,
}

fn known_recipes(names: &[String]) -> String {
    match names {
        [] => "Give a spec, and save it with remember.".to_owned(),
        _ => format!("It has: {}.", names.join(", ")),
    }
}

impl Fault for UnknownRecipe {
    fn code(&self) -> ErrorCode {
        ErrorCode::NotFound
    }
}

pub fn check_name(name: &str) -> Result<()> {
    let is_plain = |c: char| c.is_alphanumeric() || " ._-".contains(c);
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS || !name.chars().all(is_plain) {
        return Err(invalid(
            "remember",
            format!("it is the recipe's name: up to {MAX_NAME_CHARS} letters, digits and dashes"),
        ));
    }
    Ok(())
}

impl Recipe {
    /// The recipe that the plan asks for, of the site that it will read.
    pub(super) fn named_in(context: &ToolContext, plan: &Plan) -> Result<Option<Self>> {
        let Source::Recipe(name) = &plan.source else { return Ok(None) };
        let first_page = plan.paging.as_ref().map(|paging| paging.url_of(plan.start_page)).transpose()?.flatten();
        let url = first_page.map_or_else(|| context.page()?.top().map(|top| top.site), Ok)?;
        let (database, mut known) = (context.database(), Vec::new());
        if let Some(site) = Site::to_remember(url.as_str()) {
            if let Some(recipe) = database.load(&site, name).map_err(Unstored)? {
                return Ok(Some(recipe));
            }
            known = database.saved_names(Self::KIND, Some(&site)).map_err(Unstored)?;
        }
        Err(UnknownRecipe { name: name.clone(), known: known.into_iter().take(20).map(|saved| saved.name).collect() }
            .into())
    }

    /// Keeps it under a name made from its page's path, in place of the oldest learned one if there are many.
    fn learn(&self, database: &Database, site: &Site) -> std::result::Result<(), StoreError> {
        let words = self.path.split(|c: char| !c.is_ascii_alphanumeric());
        let is_word =
            |word: &&str| (2..=12).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let words: Vec<_> =
            words.filter(is_word).filter(|word| !["html", "php", "index"].contains(word)).take(3).collect();
        let topic = if words.is_empty() { "home".to_owned() } else { words.join("-").to_lowercase() };
        database.save(site, &format!("{LEARNED}{topic}"), self)?;
        let learned = database
            .saved_names(Self::KIND, Some(site))?
            .into_iter()
            .filter(|saved| saved.site == *site && saved.name.starts_with(LEARNED));
        learned.skip(MOST_LEARNED).try_for_each(|old| database.forget_saved(Self::KIND, site, &old.name).map(drop))
    }
}

fn path_of(url: &str) -> String {
    Url::parse(url).map(|url| url.path().chars().take(200).collect()).unwrap_or_default()
}

impl Run<'_> {
    pub fn staleness(&self) -> Option<String> {
        let (Source::Recipe(name), Some(recipe)) = (&self.plan.source, &self.recipe) else { return None };
        let collapsed = self.harvest.fill.collapsed_against(&recipe.fill_rates);
        let fields: Vec<_> = collapsed.iter().map(|&column| self.harvest.table.columns[column].clone()).collect();
        let symptom = match self.harvest.count() {
            0 if self.plan.start_page <= 1 => {
                format!("it finds no records, as it did at {}", quoted(&recipe.path, 100))
            }
            _ if fields.is_empty() => return None,
            _ => format!("{} used to be filled", names(&fields)),
        };
        Some(format!("recipe {} is stale: {symptom}. Make a new spec, and remember it", quoted(name, 60)))
    }

    /// Saves the spec if asked to, and learns it if it was the agent's own and worked well.
    pub fn memorise(&self, halt: &Halt) -> Option<String> {
        let (fill, database) = (&self.harvest.fill, self.context.database());
        if self.plan.remember.is_some() && (fill.rows == 0 || self.staleness().is_some()) {
            return Some("no recipe was saved, since the spec did not work".into());
        }
        let top = self.documents.first()?;
        let site = Site::to_remember(top.site.as_str())?;
        let recipe = Recipe {
            spec: self.spec.clone()?,
            key: self.harvest.key.map(|column| self.harvest.table.columns[column].clone()),
            fill_rates: self.baseline.clone().unwrap_or_else(|| fill.rates()),
            path: tabwright_policy::mask(&path_of(&top.url)).text.into_owned(),
            paging: self
                .plan
                .paging
                .as_ref()
                .map(|paging| tabwright_policy::mask(&paging.to_string()).text.into_owned()),
        };
        if let Some(name) = &self.plan.remember {
            return Some(match database.save(&site, name, &recipe) {
                Ok(()) => format!("saved as recipe {} of {site}", quoted(name, 60)),
                Err(error) => format!("the recipe was not saved: {error}"),
            });
        }
        let is_good = fill.rows >= FEWEST_ROWS_LEARNED_FROM
            && !fill.filled.contains(&0)
            && !matches!(halt, Halt::FillRateDeviation(_));
        if is_good
            && matches!(self.plan.source, Source::Given(_))
            && let Err(error) = recipe.learn(database, &site)
        {
            tracing::warn!("could not learn a recipe: {error}");
        }
        None
    }
}
