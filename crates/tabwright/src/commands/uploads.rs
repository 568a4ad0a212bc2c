use std::{
    path::{self, PathBuf},
    process::ExitCode,
};

use anyhow::ensure;
use tabwright_store::{ConfigFile, Database};

use crate::{context::Context, terminal};

/// Lists and changes the folders that agents may upload files from
///
/// Agents can also open the HTML files and PDFs in these folders.
///
/// Uploads are off until a folder is allowed. System folders, the home's dot-folders and browser profiles never are.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Shows the allowed folders
    List,
    /// Allows a folder and those inside it
    Allow { folder: PathBuf },
    /// Stops allowing a folder
    Revoke { folder: PathBuf },
    /// Shows every attempt to upload, refusals included
    Log {
        /// How many of the newest attempts
        #[arg(long, short = 'n', default_value_t = 50)]
        limit: u32,
    },
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let file = ConfigFile::new(&context.home);
    match args.action.unwrap_or(Action::List) {
        Action::List => match file.current()?.uploads.folders.as_slice() {
            [] => eprintln!("Uploads are off. `tabwright uploads allow FOLDER` switches them on."),
            folders => terminal::print_table(folders.iter().map(|folder| [folder.display().to_string()]))?,
        },
        Action::Allow { folder } => {
            let folder = file.allow_upload_folder(&path::absolute(folder)?)?;
            println!("Agents can upload files from {}.", folder.display());
        }
        Action::Revoke { folder } => {
            let folder = path::absolute(folder)?;
            let was_listed = file.revoke_upload_folder(&folder)?;
            ensure!(was_listed, "{} is not in the list; `tabwright uploads list` shows it", folder.display());
            match file.current()?.uploads.folders.iter().find(|wider| folder.starts_with(wider)) {
                Some(wider) => println!("Removed, but it is inside {}, which is still allowed.", wider.display()),
                None => println!("Agents can no longer upload files from {}.", folder.display()),
            }
        }
        Action::Log { limit } => {
            let attempts = Database::open(&context.home)?.uploads(limit)?;
            if attempts.is_empty() {
                eprintln!("No agent has tried to upload a file.");
            }
            terminal::print_table(attempts.into_iter().map(|attempt| {
                let outcome = attempt.failure.unwrap_or_else(|| format!("sent {} bytes", attempt.bytes.unwrap_or(0)));
                [terminal::local_time(attempt.at), attempt.agent, attempt.path, attempt.url, outcome]
            }))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
