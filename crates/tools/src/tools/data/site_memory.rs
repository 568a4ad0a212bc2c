use std::iter::once;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Fault, Result, text::quoted};
use tabwright_policy::Site;
use tabwright_protocol::ErrorCode;
use tabwright_state::Effect;
use tabwright_store::{Database, SavedKind, StoreError};

use super::memory::MemoryError;
use crate::{
    arguments::{Shared, bad_combination, invalid, parse_url},
    dispatch::{Arguments, PanelWording, Scope, Tool, ToolContext, argument_words},
    response::Reply,
    script::Script,
    tools::extract::{recipe::Recipe, spec::as_arguments},
};

const MAX_LISTED_CODE_CHARS: usize = 1500;

#[derive(Deserialize, JsonSchema)]
pub struct SiteMemory {
    /// A host or URL, by default the current tab's. Subdomains share their site's memory, and each port has its own.
    site: Option<String>,
    /// The problem that the note is about. An existing note about the same obstacle is replaced.
    obstacle: Option<String>,
    /// What solved the problem.
    solution: Option<String>,
    /// What to delete: a note's number, or the name of a recipe, macro or script.
    forget: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{site} has no note, recipe, macro or script {}. Call site_memory without `forget` to list them.", quoted(.name, 60))]
struct UnknownEntry {
    site: Site,
    name: String,
}

impl Fault for UnknownEntry {
    fn code(&self) -> ErrorCode {
        ErrorCode::NotFound
    }
}

impl Tool for SiteMemory {
    const NAME: &str = "site_memory";
    const DESCRIPTION: &str = "Read a site's notes, recipes, macros and scripts (default: current site), or save an obstacle \
        and its solution for later agents. forget: a note's number or a name.";
    const SHARED: &[Shared] = &[Shared::MaxChars, Shared::OutputFile];
    const PANEL_WORDING: PanelWording = &[
        ("save", "Save a note on the site"),
        ("forget", "Forget what was saved as {}"),
        ("", "Read notes on the site"),
    ];

    fn scope(&self) -> Result<Scope> {
        let has_text = |text: &String| !text.trim().is_empty();
        match (&self.obstacle, &self.solution, &self.forget) {
            (None, None, _) => Ok(Scope::Hub),
            (Some(obstacle), Some(solution), None) if has_text(obstacle) && has_text(solution) => Ok(Scope::Hub),
            _ => Err(bad_combination("A note needs both `obstacle` and `solution`, and no `forget`.")),
        }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let url = match &self.site {
            Some(site) => parse_url("site", site)?,
            None => parse_url("site", &context.tabs().get(None).await?.info().url)?,
        };
        let site = Site::to_remember(url.as_str()).ok_or_else(|| invalid("site", "name one, such as example.com"))?;
        // A bare `localhost` means every port, although as a URL it would mean port 80.
        let is_bare = self.site.is_some_and(|typed| !typed.contains("://") && typed.parse() == Ok(site.on_port(None)));
        let site = if is_bare { site.on_port(None) } else { site };
        // Notes describe a site's content and influence the agents that visit it, so they need the site's grant.
        let writes = self.obstacle.is_some() || self.forget.is_some();
        context.gate.require_grant(url.as_str(), if writes { Effect::Acts } else { Effect::Reads }).await?;

        let database = context.database();
        let mut ports = if is_bare { database.ports_with_memory(&site).map_err(MemoryError)? } else { Vec::new() };
        ports.retain(|port| {
            let url = format!("http://{port}");
            if writes { context.gate.check_may_act(&url).is_ok() } else { context.gate.may_read(&url) }
        });
        let reply = match (self.obstacle.zip(self.solution), self.forget) {
            (Some((obstacle, solution)), _) => {
                let masker = context.secrets.strict_masker();
                let [obstacle, solution] = [&obstacle, &solution].map(|text| masker.mask(text.trim()).text);
                let id = database.save_note(&site, &obstacle, &solution).map_err(MemoryError)?;
                Reply::saying(format!("saved note {id} for {site}"))
            }
            (None, Some(name)) => {
                let forgotten = once(&site).chain(&ports).find_map(|site| forget(database, site, &name).transpose());
                match forgotten.transpose().map_err(MemoryError)? {
                    Some(kind) => Reply::saying(format!("forgot {kind} {}", quoted(&name, 60))),
                    None => return Err(UnknownEntry { site, name }.into()),
                }
            }
            (None, None) => match listing_with_ports(database, &site, &ports).map_err(MemoryError)? {
                lines if lines.is_empty() => Reply::saying(format!("nothing is known of {site}")),
                lines => Reply::saying(format!("memory of {site}")).fenced("site_memory", lines.join("\n")),
            },
        };
        Ok(match database.damaged_copy() {
            Some(path) => {
                reply.note(format!("earlier memory was damaged, and has been set aside as {}", path.display()))
            }
            None => reply,
        })
    }

    /// A note's text is left out, since it may quote a credential.
    fn audit_detail(arguments: &Arguments) -> String {
        match (arguments.contains_key("obstacle"), arguments.contains_key("forget")) {
            (true, _) => "save a note".to_owned(),
            (_, true) => format!("forget {}", argument_words(arguments, &["forget"])),
            _ => String::new(),
        }
    }
}

/// Returns the kind of entry that was deleted, or `None` if there was none.
fn forget(database: &Database, site: &Site, name: &str) -> std::result::Result<Option<&'static str>, StoreError> {
    if let Ok(id) = name.trim_start_matches("note ").parse()
        && database.forget_note(site, id)?
    {
        return Ok(Some("note"));
    }
    for kind in SavedKind::ALL {
        if database.forget_saved(kind, site, name)? {
            return Ok(Some(kind.as_str()));
        }
    }
    Ok(None)
}

fn listing_with_ports(
    database: &Database,
    site: &Site,
    ports: &[Site],
) -> std::result::Result<Vec<String>, StoreError> {
    let shared = listing(database, site)?;
    let mut lines = shared.clone();
    for port in ports {
        let own = listing(database, port)?.into_iter().filter(|line| !shared.contains(line));
        lines.extend(own.map(|line| format!("{line} ({port} only)")));
    }
    Ok(lines)
}

fn listing(database: &Database, site: &Site) -> std::result::Result<Vec<String>, StoreError> {
    let mut lines = Vec::new();
    let macros = database.saved_names(SavedKind::Macro, Some(site))?;
    lines.extend(macros.iter().map(|saved| format!("macro {}", quoted(&saved.name, 200))));
    for saved in database.saved_names(SavedKind::Recipe, Some(site))? {
        let described = match database.load::<Recipe>(site, &saved.name) {
            Ok(Some(Recipe { spec, key, path, paging, .. })) => {
                let paging = paging.map(|paging| format!(", paged by {paging}")).unwrap_or_default();
                format!("for {path}{paging}: {}", as_arguments(&spec, key.as_deref()))
            }
            Ok(None) => continue,
            Err(error) => error.to_string(),
        };
        lines.push(format!("recipe {} {described}", quoted(&saved.name, 200)));
    }
    for saved in database.saved_names(SavedKind::Script, Some(site))? {
        let described = match database.load::<Script>(site, &saved.name) {
            Ok(Some(script)) => {
                let (about, code) =
                    (quoted(&script.description, usize::MAX), quoted(&script.code, MAX_LISTED_CODE_CHARS));
                format!("{about}; inputs: {}; code: {code}", script.input_list())
            }
            Ok(None) => continue,
            Err(error) => error.to_string(),
        };
        lines.push(format!("script {} for run_script: {described}", quoted(&saved.name, 200)));
    }
    // Notes come last, because they can be long.
    for note in database.notes(site)?.iter().rev() {
        let (obstacle, solution) = (quoted(&note.obstacle, usize::MAX), quoted(&note.solution, usize::MAX));
        lines.push(format!("note {} ({}): {obstacle} → {solution}", note.id, note.at.strftime("%F")));
    }
    Ok(lines)
}
