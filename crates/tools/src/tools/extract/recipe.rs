//! Recipes are specs that are saved in site memory, together with the fill rates that they had when they were saved.

use serde::{Deserialize, Serialize};
use tabwright_browser::{Fault, Result, text::quoted};
use tabwright_policy::Site;
use tabwright_protocol::{ErrorCode, page::extract::RecordSpec};
use tabwright_store::{Database, Saved, SavedKind, StoreError};
use url::Url;

use super::{
    plan::{Plan, Source},
    results::Results,
    rows::Rows,
    spec::quoted_names,
    stop_reason::StopReason,
};
use crate::{arguments::invalid, dispatch::ToolContext, tools::data::memory::MemoryError};

const MAX_NAME_CHARS: usize = 60;
/// Recipes that are saved automatically get this prefix, so that they do not replace one that an agent named.
const LEARNED_PREFIX: &str = "learned-";
const MAX_LEARNED: usize = 10;
const MIN_ROWS_TO_LEARN: usize = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recipe {
    pub spec: RecordSpec,
    pub key: Option<String>,
    /// The share of rows that filled each field, from 0 to 1.
    pub fill_rates: Vec<f64>,
    /// The path of the page that it was made on.
    pub path: String,
    /// The paging argument that it was used with. It is shown but never applied, because a call's own arguments must
    /// determine whether it acts on the page or only reads.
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
        let problem = format!("it is the recipe's name: up to {MAX_NAME_CHARS} letters, digits and dashes");
        return Err(invalid("remember", problem));
    }
    Ok(())
}

impl Recipe {
    /// Loads the recipe that the plan names, if any, from the memory of the site that will be read.
    pub(super) fn named_in(context: &ToolContext, plan: &Plan) -> Result<Option<Self>> {
        let Source::Recipe(name) = &plan.source else { return Ok(None) };
        let first_page = plan.paging.as_ref().map(|paging| paging.url_of(plan.start_page)).transpose()?.flatten();
        let url = first_page.map_or_else(|| context.page()?.top().map(|top| top.site), Ok)?;
        let (database, mut known) = (context.database(), Vec::new());
        if let Some(site) = Site::to_remember(url.as_str()) {
            if let Some(recipe) = database.load(&site, name).map_err(MemoryError)? {
                return Ok(Some(recipe));
            }
            known = database.saved_names(Self::KIND, Some(&site)).map_err(MemoryError)?;
        }
        Err(UnknownRecipe { name: name.clone(), known: known.into_iter().take(20).map(|saved| saved.name).collect() }
            .into())
    }

    /// Returns a warning if the recipe found no records, or left fields empty that it used to fill.
    pub(super) fn stale_note(&self, plan: &Plan, rows: &Rows) -> Option<String> {
        let Source::Recipe(name) = &plan.source else { return None };
        let fields = rows.column_names(&rows.fill.collapsed_against(&self.fill_rates));
        let symptom = match rows.count() {
            0 if plan.start_page <= 1 => format!("it finds no records, as it did at {}", quoted(&self.path, 100)),
            _ if fields.is_empty() => return None,
            _ => format!("{} used to be filled", quoted_names(&fields)),
        };
        Some(format!("recipe {} is stale: {symptom}. Make a new spec, and remember it", quoted(name, 60)))
    }

    /// Saves the recipe under a name made from its path, and keeps only the site's newest `MAX_LEARNED` learned
    /// recipes.
    fn learn(&self, database: &Database, site: &Site) -> std::result::Result<(), StoreError> {
        let words = self.path.split(|c: char| !c.is_ascii_alphanumeric());
        let is_word =
            |word: &&str| (2..=12).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let words: Vec<_> =
            words.filter(is_word).filter(|word| !["html", "php", "index"].contains(word)).take(3).collect();
        let topic = if words.is_empty() { "home".to_owned() } else { words.join("-").to_lowercase() };
        database.save(site, &format!("{LEARNED_PREFIX}{topic}"), self)?;
        let learned = database
            .saved_names(Self::KIND, Some(site))?
            .into_iter()
            .filter(|saved| saved.site == *site && saved.name.starts_with(LEARNED_PREFIX));
        learned.skip(MAX_LEARNED).try_for_each(|old| database.forget_saved(Self::KIND, site, &old.name).map(drop))
    }
}

fn path_of(url: &str) -> String {
    Url::parse(url).map(|url| url.path().chars().take(200).collect()).unwrap_or_default()
}

/// Saves the spec under the name in `remember`, and returns a note that says so. Without that argument, a spec that the
/// agent wrote is learned silently if it worked well.
pub(super) fn save(
    database: &Database,
    plan: &Plan,
    results: &Results,
    stop: &StopReason,
    is_stale: bool,
) -> Option<String> {
    let Rows { fill, key, table, .. } = &results.rows;
    if plan.remember.is_some() && (fill.rows == 0 || is_stale) {
        return Some("no recipe was saved, since the spec did not work".into());
    }
    let top = results.documents.first()?;
    let site = Site::to_remember(top.site.as_str())?;
    let masked = |text: String| tabwright_policy::mask(&text).text.into_owned();
    let recipe = Recipe {
        spec: results.spec.clone()?,
        key: key.map(|column| table.columns[column].clone()),
        fill_rates: results.baseline.clone().unwrap_or_else(|| fill.rates()),
        path: masked(path_of(&top.url)),
        paging: plan.paging.as_ref().map(|paging| masked(paging.to_string())),
    };
    if let Some(name) = &plan.remember {
        return Some(match database.save(&site, name, &recipe) {
            Ok(()) => format!("saved as recipe {} of {site}", quoted(name, 60)),
            Err(error) => format!("the recipe was not saved: {error}"),
        });
    }
    let is_good = fill.rows >= MIN_ROWS_TO_LEARN
        && !fill.filled.contains(&0)
        && !matches!(stop, StopReason::FillRateDeviation(_));
    if is_good
        && matches!(plan.source, Source::Given(_))
        && let Err(error) = recipe.learn(database, &site)
    {
        tracing::warn!("could not learn a recipe: {error}");
    }
    None
}
