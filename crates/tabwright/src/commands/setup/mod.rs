mod browser;

use std::{
    collections::BTreeSet,
    io::{self, IsTerminal},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context as _, bail};
use dialoguer::{Confirm, MultiSelect, Select};

use crate::{
    clients::{Change, Client, Direction, Folders, Part, Scope, ServerEntry},
    context::Context,
    installed,
    terminal::sanitize,
};

/// Registers Tabwright with your MCP clients and connects your browser
///
/// Safe to run again. Clients' files keep their comments and order, and one that cannot be parsed is left alone.
#[derive(clap::Args)]
pub struct Args {
    /// The clients to set up [default: those found on this machine]
    #[arg(long = "client", value_name = "NAME", value_delimiter = ',')]
    clients: Vec<Client>,
    /// Where the registration applies [default: user]
    #[arg(long)]
    scope: Option<Scope>,
    /// Leave these out
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    skip: Vec<Part>,
    /// Accept every offer, and do not wait for the browser
    #[arg(long, short)]
    yes: bool,
    /// Show the changes and make none
    #[arg(long)]
    dry_run: bool,
    /// Undo what setup did to the clients
    #[arg(long)]
    remove: bool,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let is_interactive = !args.yes && !args.dry_run;
    let has_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
    if is_interactive && !has_terminal {
        bail!("there is no terminal to ask on; pass --yes, or --dry-run to see the changes");
    }
    let folders = Folders::locate(context.home.path().into())?;
    let mut setup = Setup { server: ServerEntry::of(&context), folders, is_interactive, args };

    if setup.args.remove {
        return setup.remove();
    }
    setup.is_interactive = is_interactive && !setup.accepts_defaults()?;
    if !setup.args.dry_run {
        installed::make_lasting(&context).context("cannot copy this program out of its package manager's cache")?;
    }
    let is_complete = setup.install()?;
    if setup.args.dry_run {
        println!("\nNothing was changed. Setup would also write the extension to {}.", context.home.path().display());
    } else {
        browser::connect(&context, is_interactive).await?;
    }
    Ok(super::exit_code(is_complete))
}

/// The changes to make, by client.
type Plan = Vec<(Client, Vec<Change>)>;

struct Setup {
    args: Args,
    is_interactive: bool,
    folders: Folders,
    server: ServerEntry,
}

impl Setup {
    /// Returns whether every change could be made.
    fn install(&self) -> anyhow::Result<bool> {
        let clients = self.choose_clients()?;
        if clients.is_empty() {
            println!("No MCP client to set up. Name one with --client, or give any other this server:");
            println!("  {}", self.server.to_json());
            return Ok(true);
        }
        let scope = self.choose_scope(&clients)?;
        let mut plan = Plan::new();
        for client in clients {
            match self.changes(client, scope) {
                changes if !changes.is_empty() => plan.push((client, changes)),
                _ if self.args.clients.is_empty() => {
                    println!("Skipped {}: it has no project settings.", client.title())
                }
                _ => bail!("{} has no project settings; use --scope user", client.title()),
            }
        }
        self.offer(&mut plan, Part::Instructions, "Add a short section on Tabwright to")?;
        self.offer(&mut plan, Part::DenyRules, "Keep agents' shells from loosening Tabwright's policy, by rules in")?;

        let outcome = self.apply_plan(&plan, Direction::Install);
        if plan.iter().any(|(client, _)| *client == Client::Cursor) {
            println!("\nCursor can also add the server from this link:\n  {}", self.server.cursor_link());
        }
        if outcome.changed > 0 && !self.args.dry_run {
            println!("\nRestart any of these clients that is running.");
        }
        Ok(outcome.failed == 0)
    }

    /// Asks the one question that most people need. Anyone who declines is asked about each choice.
    fn accepts_defaults(&self) -> anyhow::Result<bool> {
        let is_wanted = |client: &Client| match self.args.clients.is_empty() {
            true => client.is_installed(&self.folders),
            false => self.args.clients.contains(client),
        };
        let clients: Vec<_> = Client::all().filter(is_wanted).collect();
        if clients.is_empty() {
            return Ok(false);
        }
        println!("Setup would add Tabwright to these files:");
        for client in &clients {
            println!("{}", client.title());
            for change in self.changes(*client, self.args.scope.unwrap_or(Scope::User)) {
                println!("  {:<13}{}", change.part.title(), self.folders.abbreviate(&change.path));
            }
        }
        self.confirm("Go ahead? (No lets you choose)".into())
    }

    fn remove(&self) -> anyhow::Result<ExitCode> {
        let scope = self.args.scope.unwrap_or(Scope::User);
        let (chosen, others): (Vec<_>, Vec<_>) =
            Client::all().partition(|client| self.args.clients.is_empty() || self.args.clients.contains(client));
        // Several clients share one AGENTS.md, so keep the files that a client which stays registered still uses.
        let still_used: BTreeSet<PathBuf> = others
            .into_iter()
            .filter(|client| matches!(client.server_entry(scope, &self.folders), Ok(Some(_))))
            .flat_map(|client| self.changes(client, scope))
            .map(|change| change.path)
            .collect();
        let needs_removal = |change: &Change| {
            !still_used.contains(&change.path) && !matches!(change.prepare(Direction::Remove), Ok(None))
        };
        let plan: Plan = chosen
            .into_iter()
            .map(|client| (client, self.changes(client, scope).into_iter().filter(needs_removal).collect::<Vec<_>>()))
            .filter(|(_, changes)| !changes.is_empty())
            .collect();
        if plan.is_empty() {
            let hint =
                if scope == Scope::User { " For the current folder's clients, add --scope project." } else { "" };
            println!("Nothing to remove.{hint}");
            return Ok(ExitCode::SUCCESS);
        }
        let titles: Vec<_> = plan.iter().map(|(client, _)| client.title()).collect();
        if !self.confirm(format!("Remove Tabwright from {}?", titles.join(", ")))? {
            return Ok(ExitCode::SUCCESS);
        }
        let outcome = self.apply_plan(&plan, Direction::Remove);
        if self.args.dry_run {
            println!("\nNothing was changed.");
        } else {
            println!("\nThe extension and your settings in {} are still there.", self.folders.tabwright_home.display());
        }
        Ok(super::exit_code(outcome.failed == 0))
    }

    fn changes(&self, client: Client, scope: Scope) -> Vec<Change> {
        let mut changes = client.changes(scope, &self.folders, &self.server);
        changes.retain(|change| !self.args.skip.contains(&change.part));
        changes
    }

    fn choose_clients(&self) -> anyhow::Result<Vec<Client>> {
        if !self.args.clients.is_empty() {
            return Ok(Client::all().filter(|client| self.args.clients.contains(client)).collect());
        }
        let mut clients: Vec<_> = Client::all().map(|client| (client, client.is_installed(&self.folders))).collect();
        if !self.is_interactive {
            return Ok(clients.into_iter().filter_map(|(client, is_found)| is_found.then_some(client)).collect());
        }
        clients.sort_by_key(|(_, is_found)| !is_found);
        let chosen = MultiSelect::new()
            .with_prompt("Which clients should use Tabwright? (Space marks, Enter goes on)")
            .items_checked(clients.iter().map(|(client, is_found)| (client.title(), *is_found)))
            .interact()?;
        Ok(chosen.into_iter().map(|index| clients[index].0).collect())
    }

    fn choose_scope(&self, clients: &[Client]) -> anyhow::Result<Scope> {
        let has_choice = clients.iter().all(|client| client.server_file(Scope::Project, &self.folders).is_some());
        if self.args.scope.is_some() || !self.is_interactive || !has_choice {
            return Ok(self.args.scope.unwrap_or(Scope::User));
        }
        let choices = ["In all my projects".into(), format!("Only in {}", self.folders.project.display())];
        Ok([Scope::User, Scope::Project][Select::new().with_prompt("Where?").items(&choices).default(0).interact()?])
    }

    /// Asks about an optional part, and drops it from the plan if the person declines. Nothing is asked if the part is
    /// already installed.
    fn offer(&self, plan: &mut Plan, part: Part, question: &str) -> anyhow::Result<()> {
        let files: BTreeSet<String> = plan
            .iter()
            .flat_map(|(_, changes)| changes)
            .filter(|change| change.part == part && !matches!(change.prepare(Direction::Install), Ok(None)))
            .map(|change| self.folders.abbreviate(&change.path))
            .collect();
        if !files.is_empty() && !self.confirm(format!("{question} {}?", Vec::from_iter(files).join(", ")))? {
            plan.iter_mut().for_each(|(_, changes)| changes.retain(|change| change.part != part));
        }
        Ok(())
    }

    fn confirm(&self, question: String) -> anyhow::Result<bool> {
        Ok(!self.is_interactive
            || Confirm::new().with_prompt(question).default(true).wait_for_newline(true).interact()?)
    }

    fn apply_plan(&self, plan: &Plan, direction: Direction) -> Outcome {
        let mut outcome = Outcome::default();
        for (client, changes) in plan {
            println!("\n{}", client.title());
            for change in changes {
                let line = format!("  {:<13}{}", change.part.title(), self.folders.abbreviate(&change.path));
                match self.apply(change, direction, &line) {
                    Ok(changed) => outcome.changed += usize::from(changed),
                    Err(error) => {
                        outcome.failed += 1;
                        println!("{line} was left alone: {error:#}. Correct that and run setup again.");
                    }
                }
            }
            client.advice().inspect(|advice| println!("  {advice}"));
        }
        outcome
    }

    /// Returns whether there was anything to change.
    fn apply(&self, change: &Change, direction: Direction, line: &str) -> anyhow::Result<bool> {
        let Some(update) = change.prepare(direction)? else {
            println!("{line} ({})", if direction == Direction::Install { "up to date" } else { "nothing to remove" });
            return Ok(false);
        };
        let verb = if direction == Direction::Install && !update.removes_file() { "written" } else { "removed" };
        if !self.args.dry_run {
            change.commit(&update, &self.folders)?;
            println!("{line} ({verb})");
            return Ok(true);
        }
        println!("{line} (would be {verb})");
        if change.part != Part::Skill {
            update.diff().iter().for_each(|line| println!("    {}", sanitize(line)));
        }
        Ok(true)
    }
}

#[derive(Default)]
struct Outcome {
    changed: usize,
    failed: usize,
}
