use std::path::{Path, PathBuf};

use tabwright_policy::{UploadPolicy, UploadRefusal};

fn check(file: &str, allowed: &[&str]) -> Result<(), UploadRefusal> {
    let policy = UploadPolicy { user_home: "/home/ada".into(), tabwright_home: "/srv/state".into() };
    policy.check_file(Path::new(file), &allowed.iter().map(PathBuf::from).collect::<Vec<_>>())
}

#[test]
fn only_files_under_an_allowed_folder_pass() {
    assert_eq!(check("/home/ada/docs/a.pdf", &[]), Err(UploadRefusal::Off));
    assert_eq!(check("/home/ada/docs/2024/a.pdf", &["/home/ada/docs"]), Ok(()));
    assert!(matches!(check("/home/ada/docs-private/a.pdf", &["/home/ada/docs"]), Err(UploadRefusal::Outside(_))));
}

#[test]
fn blocked_places_stay_blocked_under_an_allowed_parent() {
    for file in [
        "/home/ada/.ssh/id_ed25519",
        "/home/ada/.netrc",
        "/home/ada/.mozilla/firefox/logins.json",
        "/home/ada/Library/Keychains/login.keychain-db",
        "/home/ada/AppData/Local/Google/Chrome/User Data/Default/Cookies",
        "/home/ada/snap/chromium/common/chromium/Default/Cookies",
        "/home/other/.ssh/id_rsa",
        "/srv/state/secrets.json",
        "/ETC/passwd",
        "/private/etc/hosts",
        "/proc/self/environ",
        "/Windows/System32/config/SAM",
    ] {
        assert!(matches!(check(file, &["/"]), Err(UploadRefusal::Blocked { .. })), "{file}");
    }
    for file in ["/tmp/a.txt", "/private/tmp/a.txt", "/etcetera/a.txt", "/home/ada/code/library/a.txt"] {
        assert_eq!(check(file, &["/"]), Ok(()), "{file}");
    }
}

#[test]
fn cloud_drives_in_the_library_hold_the_persons_own_files() {
    let in_library = |file| check(&format!("/home/ada/Library/{file}"), &["/"]);
    for file in ["CloudStorage/Dropbox/a.pdf", "Mobile Documents/com~apple~CloudDocs/a.pdf"] {
        assert_eq!(in_library(file), Ok(()), "{file}");
    }
    for file in ["CloudStorage/Dropbox/.ssh/id_rsa", "Mobile Documents/com~apple~mail/a.plist", "CloudStorage2/a"] {
        assert!(in_library(file).is_err(), "{file}");
    }
}

#[test]
fn dev_is_a_system_folder_except_on_a_windows_drive() {
    assert!(check("/dev/zero", &["/"]).is_err());
    if cfg!(windows) {
        assert_eq!(check(r"C:\dev\a.txt", &[r"C:\dev"]), Ok(()));
        assert!(check(r"\\wsl$\Debian\dev\zero", &[r"\\wsl$\Debian\dev"]).is_err());
    }
}
