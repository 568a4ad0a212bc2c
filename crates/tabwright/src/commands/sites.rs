use std::process::ExitCode;

use anyhow::ensure;
use tabwright_policy::{Access, Rule, RuleSet, SitePattern, Verdict};
use tabwright_store::{Config, ConfigFile, ExtensionId};

use crate::{context::Context, terminal};

/// Lists and changes the sites that agents may use
///
/// A site is a domain with its subdomains (example.com), one host (mail.example.com), an IP address, localhost, or '*'
/// for any site that is not sensitive. With a port (localhost:3000), a rule is for that port alone. A denial
/// always wins. Changes take effect at once.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Use the rules of MCP Center
    #[arg(long, global = true, conflicts_with = "extension")]
    mcp_center: bool,
    /// Use the rules of this calling extension
    #[arg(long, global = true, value_name = "ID")]
    extension: Option<ExtensionId>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Shows the rules
    List,
    /// Lets agents use a site without asking, replacing its earlier rule
    Allow {
        site: SitePattern,
        /// Let them read, but not click, type or run scripts
        #[arg(long, conflicts_with = "unattended")]
        read_only: bool,
        /// Do not ask before paying, deleting for good or giving access
        #[arg(long)]
        unattended: bool,
        /// Do not mask passwords, cookies and tokens
        #[arg(long)]
        reveal_secrets: bool,
    },
    /// Closes a site to agents, and hides its tabs from them
    Deny { site: SitePattern },
    /// Removes a site's rule
    Forget { site: SitePattern },
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let file = ConfigFile::new(&context.home);
    let set = match args.extension {
        Some(id) => RuleSet::Extension(id.to_string()),
        None if args.mcp_center => RuleSet::McpCenter,
        None => RuleSet::Agents,
    };
    match args.action.unwrap_or(Action::List) {
        Action::List => list(&*file.current()?, &set)?,
        Action::Allow { site, read_only, unattended, reveal_secrets } => {
            let access = if read_only { Access::ReadOnly } else { Access::Allow };
            set_rule(&file, &set, &site, Rule { access, unattended, reveal_secrets })?;
        }
        Action::Deny { site } => set_rule(&file, &set, &site, Access::Deny.into())?,
        Action::Forget { site } => {
            ensure!(file.forget_rule(&set, &site)?, "there is no rule for {site}; `tabwright sites list` shows them");
            println!("Forgot the rule for {site}.");
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list(config: &Config, set: &RuleSet) -> anyhow::Result<()> {
    match config.rules(set).filter(|rules| !rules.is_empty()) {
        Some(rules) => terminal::print_table(rules.iter().map(|(site, rule)| [site.to_string(), rule.to_string()]))?,
        None => eprintln!("No rules for {set} yet."),
    }
    config.port_warnings().for_each(|warning| eprintln!("{warning}"));
    Ok(())
}

fn set_rule(file: &ConfigFile, set: &RuleSet, site: &SitePattern, rule: Rule) -> anyhow::Result<()> {
    file.set_rule(set, site, rule)?;
    let hosts = match site {
        SitePattern::Any if rule.access == Access::Deny => " (every site, whatever other rules allow)".into(),
        SitePattern::Any => " (every site but the sensitive ones, such as banks)".into(),
        SitePattern::Host(host) => format!(" (this host only, not the rest of {})", host.site()),
        SitePattern::Site(_) => String::new(),
    };
    let ports = match site.port() {
        Some(_) => " (this port only)",
        None if site.example_host().is_loopback() => " (every port, and so every app on this computer)",
        None => "",
    };
    println!("{site}: {rule}{hosts}{ports}");
    if rule.access != Access::Deny && file.current()?.decide(set, &site.example_host()) == Verdict::Denied {
        eprintln!("A wider rule still denies it, and a denial always wins. `tabwright sites list` shows the rules.");
    }
    Ok(())
}
