#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};

use jiff::Timestamp;
use tabwright_store::{AuditEntry, Database, Home, Secrets, UploadEntry};

use crate::user::{User, assert_has};

#[test]
fn sites_are_allowed_denied_and_forgotten() {
    let user = User::new();
    user.succeeds("sites allow 127.0.0.1 --unattended");
    assert_has(&user.succeeds("sites allow https://Docs.Example.com/a --read-only"), "this host only");
    user.succeeds("sites deny example.com");
    assert_has(&user.succeeds("sites allow mail.example.com"), "still denies it");
    user.succeeds("sites forget mail.example.com");
    user.succeeds("sites allow news.example --mcp-center");
    assert_eq!(
        user.succeeds("sites list"),
        "127.0.0.1         allow, unattended\nexample.com       deny\ndocs.example.com  read-only\n"
    );
    assert_eq!(user.succeeds("sites list --mcp-center"), "news.example  allow\n");
    assert_has(&user.fails("sites forget other.example"), "no rule for other.example");
    assert_has(&user.fails("sites deny *.example.com"), "is not a site");
}

#[test]
fn a_rule_says_which_ports_it_covers() {
    let user = User::new();
    user.write(".tabwright/config.toml", "[sites]\n\"127.0.0.1:81\" = { access = \"deny\" }\n");
    assert_has(&user.succeeds("sites list"), "127.0.0.1:81 covers every port");
    assert_has(&user.succeeds("sites allow localhost:3000"), "localhost:3000: allow (this port only)");
    assert_has(&user.succeeds("sites allow localhost --read-only"), "every port");
    assert_eq!(user.succeeds("sites list"), "127.0.0.1       deny\nlocalhost       read-only\nlocalhost:3000  allow\n");
}

#[test]
fn an_invalid_config_is_reported_and_not_overwritten() {
    let user = User::new();
    let text = "[sites]\n\"a.example\" = { access = \"denied\" }\n";
    user.write(".tabwright/config.toml", text);
    assert_has(&user.fails("sites allow b.example"), "config.toml, line 2");
    assert_eq!(user.read(".tabwright/config.toml"), text);
}

#[test]
fn upload_folders_are_resolved_and_blocked_ones_refused() {
    let user = User::new();
    user.write("project/out/a.txt", "");
    user.write(".ssh/id", "");
    #[cfg(unix)]
    symlink(user.path(".ssh"), user.path("project/keys")).unwrap();
    let [keys, system] = if cfg!(windows) { [r"..\.SSH", r"C:\Windows"] } else { ["keys", "/etc"] };
    for blocked in [keys, "../.tabwright", system] {
        assert_has(&user.fails(&format!("uploads allow {blocked}")), "can never be uploaded from");
    }
    assert_has(&user.fails("uploads allow out/a.txt"), "not a folder");
    user.succeeds("uploads allow out");
    user.succeeds("uploads allow ./out/");
    assert_eq!(user.succeeds("uploads list"), format!("{}\n", user.path("project/out").display()));
    std::fs::remove_dir_all(user.path("project/out")).unwrap();
    user.succeeds("uploads revoke out");
    assert_has(&user.succeeds("uploads list"), "Uploads are off");
}

#[test]
fn a_secret_is_stored_privately_and_never_shown() {
    let user = User::new();
    let stored = user.run_with_input("secrets set shop --site shop.example", " hunter 2\r\n");
    assert_has(&stored.text, "{{secret:shop}}");
    let home = Home::at(user.path(".tabwright")).unwrap();
    assert_eq!(Secrets::new(&home).get("shop").unwrap().unwrap().value, " hunter 2");
    #[cfg(unix)]
    assert_eq!(user.path(".tabwright/secrets.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_has(&user.fails("secrets set shop --site other.example"), "nothing was stored");
    assert!(!user.run_with_input("secrets set any --site *", "x").succeeded);
    assert_eq!(user.succeeds("secrets list"), "shop  shop.example  secrets.json\n");
    user.succeeds("secrets remove shop");
    assert!(!user.read(".tabwright/secrets.json").contains("hunter"));
}

#[test]
fn the_logs_are_filtered_and_cannot_control_the_terminal() {
    let user = User::new();
    let database = Database::open(&Home::at(user.path(".tabwright")).unwrap()).unwrap();
    let (at, url) = (Timestamp::UNIX_EPOCH, String::from("https://shop.example/"));
    for (agent, detail, failure) in [("ada", "click \u{1b}[2J\nforged", None), ("bo", "open", Some("denied".into()))] {
        let (agent, tool, detail) = (agent.into(), "computer".into(), detail.into());
        database.record(AuditEntry { at, agent, tool, url: url.clone(), detail, failure, session: None });
    }
    database.record_upload(UploadEntry {
        at,
        agent: "ada".into(),
        url,
        path: "/a.pdf".into(),
        bytes: Some(7),
        failure: None,
    });
    drop(database);

    let all = user.succeeds("log");
    assert!(all.lines().count() == 2 && !all.contains('\u{1b}'), "{all:?}");
    for filter in ["log --failures", "log --agent bo", "log -n 1 --site shop.example"] {
        assert_eq!(&user.succeeds(filter)[21..], "bo  computer  denied  https://shop.example/  open\n");
    }
    assert_has(&user.succeeds("log --json"), r#"{"at":"1970-01-01T00:00:00Z","agent":"bo","#);
    assert_has(&user.succeeds("uploads log"), "/a.pdf  https://shop.example/  sent 7 bytes");
}

#[test]
fn completions_include_the_options_of_subcommands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&User::new().succeeds(&format!("completions {shell}")), "unattended");
    }
}
