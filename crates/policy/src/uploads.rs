//! Which files may be sent to a page. Every path here is already resolved: absolute, with no links or `..`.

use std::path::{Component, Path, PathBuf, Prefix};

/// Paths from the root of any drive, in lower case.
const SYSTEM_FOLDERS: &str = "boot dev etc library private/etc private/library private/system private/var/db \
    private/var/root proc programdata run/credentials run/secrets run/user sys system var/lib windows";

/// Where applications keep their data in the person's home, including browser profiles. Dot-folders are blocked too.
const APPLICATION_FOLDERS: [&str; 4] = ["appdata", "library", "ntuser.dat", "snap"];

/// Where macOS keeps the person's own files from Dropbox, OneDrive, Google Drive and iCloud Drive, in their home.
const CLOUD_FOLDERS: [&str; 2] = ["library/cloudstorage", "library/mobile documents/com~apple~clouddocs"];

/// Blocked at any depth, so that a copy in a backup or in another user's home is covered.
const KEY_FOLDERS: [&str; 4] = [".aws", ".gnupg", ".ssh", ".tabwright"];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum UploadRefusal {
    #[error("Uploads are off. Ask the person to add a folder under Upload folders in Tabwright's options.")]
    Off,
    #[error(
        "{} is outside the folders allowed for uploads. Ask the person to add its folder in Tabwright's options.",
        .0.display()
    )]
    Outside(PathBuf),
    #[error("{} is in {place}, which can never be uploaded from. Use another folder.", .path.display())]
    Blocked { path: PathBuf, place: &'static str },
}

/// Checks a file against the allowed folders, and against the places that no setting can allow.
#[derive(Debug, Clone)]
pub struct UploadPolicy {
    pub user_home: PathBuf,
    pub tabwright_home: PathBuf,
}

impl UploadPolicy {
    /// Refuses a file or folder in an always-blocked place.
    pub fn check_place(&self, path: &Path) -> Result<(), UploadRefusal> {
        self.blocked_place(&components(path), is_on_drive(path))
            .map_or(Ok(()), |place| Err(UploadRefusal::Blocked { path: path.into(), place }))
    }

    pub fn check_file(&self, file: &Path, allowed_folders: &[PathBuf]) -> Result<(), UploadRefusal> {
        self.check_place(file)?;
        match allowed_folders {
            [] => Err(UploadRefusal::Off),
            folders if folders.iter().any(|folder| file.starts_with(folder)) => Ok(()),
            _ => Err(UploadRefusal::Outside(file.into())),
        }
    }

    fn blocked_place(&self, path: &[String], is_on_drive: bool) -> Option<&'static str> {
        let from_home = path.strip_prefix(components(&self.user_home).as_slice()).unwrap_or_default();
        let in_home = from_home.first();
        let is_in_cloud = CLOUD_FOLDERS.iter().any(|folder| is_in(from_home, folder));
        // `C:\dev` is a common folder for projects, and holds no devices.
        let is_in_system = |folder: &str| is_in(path, folder) && !(is_on_drive && folder == "dev");
        if path.starts_with(&components(&self.tabwright_home)) {
            Some("Tabwright's own folder")
        } else if in_home.is_some_and(|name| name.starts_with('.')) {
            Some("the home's hidden files")
        } else if path.iter().any(|name| KEY_FOLDERS.contains(&name.as_str())) {
            Some("a folder of keys")
        } else if in_home.is_some_and(|name| APPLICATION_FOLDERS.contains(&name.as_str())) && !is_in_cloud {
            Some("a folder of application data")
        } else if in_home.is_none() && SYSTEM_FOLDERS.split(' ').any(is_in_system) {
            Some("a system folder")
        } else {
            None
        }
    }
}

fn is_in(path: &[String], folder: &str) -> bool {
    folder.split('/').eq(path.iter().take(folder.split('/').count()))
}

/// Whether the path starts with a Windows drive letter.
fn is_on_drive(path: &Path) -> bool {
    matches!(path.components().next(), Some(Component::Prefix(it)) if matches!(it.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_)))
}

/// In lower case, because macOS and Windows ignore case.
fn components(path: &Path) -> Vec<String> {
    let name = |component| match component {
        Component::Normal(name) => Some(name.to_string_lossy().to_lowercase()),
        _ => None,
    };
    path.components().filter_map(name).collect()
}
