use tabwright_store::{Home, Secrets};
use tempfile::TempDir;

#[test]
fn version_1_is_read() {
    let folder = TempDir::new().unwrap();
    let home = Home::at(&folder).unwrap();
    home.write("secrets.json", include_str!("fixtures/secrets-1.json")).unwrap();
    let secrets = Secrets::new(&home);
    let listed: Vec<_> = secrets.list().unwrap().into_iter().map(|secret| (secret.name, secret.in_keyring)).collect();
    assert_eq!(listed, [("mail".into(), true), ("shop".into(), false)]);
    assert_eq!(secrets.get("shop").unwrap().unwrap().value, "hunter2");
}

#[test]
fn a_secret_is_for_its_own_site_over_https_or_loopback() {
    let folder = TempDir::new().unwrap();
    let secrets = Secrets::new(&Home::at(&folder).unwrap());
    for (site, url, expected) in [
        ("shop.example", "https://login.shop.example/a", true),
        ("shop.example", "http://shop.example/", false),
        ("shop.example", "https://shop.example.other.example/", false),
        ("login.shop.example", "https://forum.shop.example/", false),
        ("127.0.0.1", "http://127.0.0.1:8000/", true),
    ] {
        assert!(!secrets.set("login", site.parse().unwrap(), "hunter2").unwrap().in_keyring);
        assert_eq!(secrets.get("login").unwrap().unwrap().is_for(url), expected, "{site} at {url}");
    }
}
