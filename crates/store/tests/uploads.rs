#![cfg(unix)]

use std::{fs, io, os::unix::fs::symlink};

use tabwright_policy::UploadRefusal;
use tabwright_store::{ConfigFile, Home, UploadError};

#[test]
fn paths_are_resolved_before_they_are_checked() {
    let folder = tempfile::TempDir::new().unwrap();
    let at = |path: &str| folder.path().join(path);
    let config = ConfigFile::new(&Home::at(at("docs/state")).unwrap());
    fs::create_dir_all(at("docs/profile/Default")).unwrap();
    for file in ["docs/a.txt", "outside.txt", "docs/profile/Local State", "docs/profile/Default/Cookies"] {
        fs::write(at(file), file).unwrap();
    }
    symlink(at("outside.txt"), at("docs/link.txt")).unwrap();
    let open = |path: &str| config.open_upload(&at(path));
    assert!(matches!(open("docs/a.txt"), Err(UploadError::Refused(UploadRefusal::Off))));

    config.allow_upload_folder(&at("docs")).unwrap();
    assert_eq!(io::read_to_string(open("docs/a.txt").unwrap().file).unwrap(), "docs/a.txt");
    for path in ["docs/link.txt", "docs/../outside.txt", "missing.txt"] {
        assert!(matches!(open(path), Err(UploadError::Refused(UploadRefusal::Outside(_)))), "{path}");
    }
    for path in ["docs/state/config.toml", "docs/profile/Default/Cookies"] {
        assert!(matches!(open(path), Err(UploadError::Refused(UploadRefusal::Blocked { .. }))), "{path}");
    }
    assert!(matches!(open("docs/missing.txt"), Err(UploadError::Unreadable { .. })));
    assert!(matches!(open("docs"), Err(UploadError::NotAFile(_))));
}
