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
        ("localhost:3000", "http://localhost:3000/", true),
        ("localhost:3000", "http://localhost:3001/", false),
        ("shop.example:8443", "https://shop.example/", false),
    ] {
        assert!(!secrets.set("login", site.parse().unwrap(), "hunter2").unwrap().in_keyring);
        assert_eq!(secrets.get("login").unwrap().unwrap().is_for(url), expected, "{site} at {url}");
    }
}

#[test]
fn a_port_in_version_1_still_means_every_port_after_an_edit() {
    let folder = TempDir::new().unwrap();
    let home = Home::at(&folder).unwrap();
    home.write("secrets.json", r#"{"version":1,"secrets":{"old":{"site":"localhost:3000","value":"a"}}}"#).unwrap();
    let secrets = Secrets::new(&home);
    secrets.set("new", "localhost:3000".parse().unwrap(), "b").unwrap();
    let fits = ["old", "new"].map(|name| secrets.get(name).unwrap().unwrap().is_for("http://localhost:4000/"));
    assert_eq!(fits, [true, false]);
}
