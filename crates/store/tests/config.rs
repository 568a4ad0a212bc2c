use std::{fs, sync::Arc, thread, time::Duration};

use tabwright_policy::{Access, Grant, RuleSet, Verdict};
use tabwright_store::{Config, ConfigError, ConfigFile, Home};
use tempfile::TempDir;

const VERSION_1: &str = include_str!("fixtures/config-1.toml");

fn file_with(text: &str) -> (TempDir, ConfigFile) {
    let folder = TempDir::new().unwrap();
    let file = ConfigFile::new(&Home::at(&folder).unwrap());
    fs::write(file.path(), text).unwrap();
    (folder, file)
}

fn decide(config: &Config, set: &RuleSet, host: &str) -> Verdict {
    config.decide(set, &host.parse().unwrap())
}

#[test]
fn version_1_is_read() {
    let config = file_with(VERSION_1).1.current().unwrap();
    assert_eq!(config.port.unwrap().get(), 4100);
    assert_eq!((config.limits.agents, config.limits.settle), (10, Duration::from_millis(2500)));
    let unattended = Grant { acts: true, unattended: true, reveal_secrets: false };
    assert_eq!(decide(&config, &RuleSet::Agents, "www.shop.example"), Verdict::Granted(unattended));
    assert_eq!(decide(&config, &RuleSet::Agents, "my.clinic.example"), Verdict::Ask);
}

#[test]
fn each_door_has_its_own_grants_and_shares_the_denials() {
    let config = file_with(VERSION_1).1.current().unwrap();
    let listed = RuleSet::Extension("abcdefghijklmnop".repeat(2));
    assert!(matches!(decide(&config, &RuleSet::McpCenter, "news.example"), Verdict::Granted(Grant { acts: true, .. })));
    assert_eq!(decide(&config, &RuleSet::McpCenter, "shop.example"), Verdict::Ask);
    assert_eq!(decide(&config, &RuleSet::McpCenter, "private.example"), Verdict::Denied);
    assert_eq!(decide(&config, &listed, "news.example"), Verdict::Ask);
    assert_eq!(decide(&config, &RuleSet::Extension("p".repeat(32)), "news.example"), Verdict::Denied);
}

#[test]
fn a_change_is_noticed_at_once() {
    let (_folder, file) = file_with("port = 4100");
    assert!(Arc::ptr_eq(&file.current().unwrap(), &file.current().unwrap()));
    fs::write(file.path(), "port = 4101").unwrap();
    assert_eq!(file.current().unwrap().port.unwrap().get(), 4101);
    fs::remove_file(file.path()).unwrap();
    assert_eq!(*file.current().unwrap(), Config::default());
}

#[test]
fn an_invalid_file_names_its_line_denies_everything_and_is_not_overwritten() {
    for (right, wrong, expected_line) in [
        ("version = 1", "version = 3", 2),
        ("agents = 10", "agents = 0", 7),
        ("[sites]", "[site]", 13),
        ("\"deny\"", "\"denny\"", 18),
        ("\"deny\" }", "\"deny\"", 20),
        ("{ access = \"deny\" }", "\"deny\"", 18),
        ("\"private.example\" = { access = \"deny\"", "\"*.private.example\" = { access = \"deny\"", 18),
        ("\"dev.example\"", "\"PRIVATE.example\"", 13),
        ("folders = []", "folders = [\"docs\"]", 24),
    ] {
        let (_folder, file) = file_with(VERSION_1);
        file.current().unwrap();
        let text = VERSION_1.replace(right, wrong);
        fs::write(file.path(), &text).unwrap();
        let error = file.current().unwrap_err();
        assert!(matches!(error, ConfigError::Invalid { line, .. } if line == expected_line), "{wrong}: {error}");

        let closed = file.current_or_closed();
        assert_eq!(decide(&closed, &RuleSet::Agents, "shop.example"), Verdict::Denied);
        assert!(!closed.http.enabled && closed.mcp_center.url.is_none() && closed.port.is_some());
        assert!(file.set_rule(&RuleSet::Agents, &"a.example".parse().unwrap(), Access::Allow.into()).is_err());
        assert_eq!(fs::read_to_string(file.path()).unwrap(), text);
    }
}

#[test]
fn edits_keep_comments_spelling_and_line_endings() {
    let original = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let (_folder, file) = file_with(&original);
    file.set_rule(&RuleSet::Agents, &"shop.example".parse().unwrap(), Access::Deny.into()).unwrap();
    file.set_rule(&RuleSet::McpCenter, &"new.example".parse().unwrap(), Access::Allow.into()).unwrap();
    assert!(file.forget_rule(&RuleSet::McpCenter, &"new.example".parse().unwrap()).unwrap());
    assert!(file.set(&[], "port", 0).is_err());
    let expected = original.replace("\"allow\", unattended = true", "\"deny\"").replace("version = 1", "version = 2");
    assert_eq!(fs::read_to_string(file.path()).unwrap(), expected);
}

#[test]
fn a_port_in_a_version_1_rule_still_means_every_port_after_an_edit() {
    let rules = "[sites]\n# Dev.\n\"localhost:3000\" = { access = \"deny\" } # mine\n'b.example'.access = 'allow'\n\
        [mcp_center.sites.'http://a.example:81/x']\naccess = 'read-only'\n";
    for text in [rules.to_owned(), format!("version = 1\n{rules}")] {
        let (_folder, file) = file_with(&text);
        let check = || {
            let config = file.current().unwrap();
            assert_eq!(decide(&config, &RuleSet::Agents, "localhost:4000"), Verdict::Denied);
            assert_eq!(decide(&config, &RuleSet::McpCenter, "a.example:82"), Verdict::Granted(Grant::default()));
            config
        };
        assert_eq!(check().port_warnings().count(), 2);

        file.set_rule(&RuleSet::Agents, &"127.0.0.1:3000".parse().unwrap(), Access::Allow.into()).unwrap();
        let config = check();
        assert_eq!(config.port_warnings().count(), 0);
        assert!(matches!(decide(&config, &RuleSet::Agents, "127.0.0.1:3000"), Verdict::Granted(_)));
        assert_eq!(decide(&config, &RuleSet::Agents, "127.0.0.1:4000"), Verdict::Ask);
        let migrated = fs::read_to_string(file.path()).unwrap();
        let kept = "version = 2\n[sites]\n# Dev.\nlocalhost = { access = \"deny\" } # mine\n'b.example'.access";
        assert!(migrated.starts_with(kept), "{migrated}");
    }
    let twice = file_with("[sites]\n'a:1'.access = 'deny'\n'a:2'.access = 'allow'").1.current();
    assert!(matches!(twice, Err(ConfigError::Invalid { line: 2, .. })), "{twice:?}");
}

#[test]
fn rules_can_be_added_however_the_table_is_written() {
    for text in
        ["", "sites = {}", "mcp_center = { upload_screenshots = false }", "[sites.'a.example']\naccess = 'deny'"]
    {
        let (_folder, file) = file_with(text);
        for set in [RuleSet::Agents, RuleSet::McpCenter, RuleSet::Extension("a".repeat(32))] {
            file.set_rule(&set, &"a.example".parse().unwrap(), Access::ReadOnly.into()).unwrap();
            assert_eq!(
                decide(&file.current().unwrap(), &set, "a.example"),
                Verdict::Granted(Grant::default()),
                "{text}"
            );
        }
    }
}

#[test]
fn concurrent_writers_do_not_lose_each_others_rules() {
    let (folder, file) = file_with("");
    thread::scope(|scope| {
        for writer in 0..4 {
            let file = ConfigFile::new(&Home::at(&folder).unwrap());
            scope.spawn(move || {
                for rule in 0..5 {
                    let site = format!("w{writer}r{rule}.example").parse().unwrap();
                    file.set_rule(&RuleSet::Agents, &site, Access::Deny.into()).unwrap();
                }
            });
        }
    });
    assert_eq!(file.current().unwrap().sites.iter().count(), 20);
}

#[test]
fn loosening_is_judged_by_effect() {
    let notices = |before: &str, after: &str| {
        let [before, after] = [before, after].map(|text| file_with(text).1.current().unwrap());
        after.loosened_since(&before).iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    };
    let changed = |from: &str, to: &str| notices(VERSION_1, &VERSION_1.replace(from, to));
    assert_eq!(notices(VERSION_1, VERSION_1), "");
    assert_eq!(changed("\"allow\", unattended = true", "\"read-only\""), "");
    assert_eq!(changed("\"read-only\"", "\"allow\""), "Any site can now be used by agents.");
    assert_eq!(changed("[\"clinic.example\"]", "[]"), "clinic.example can now be read by agents.");
    assert_eq!(
        changed("unattended = true", "reveal_secrets = true"),
        "shop.example can now be used by agents, with secrets unmasked."
    );
    assert_eq!(notices("sites.'a.example'.access = 'deny'", ""), "a.example is no longer denied to agents.");
    assert_eq!(notices("sites.'*'.access = 'deny'", ""), "Any site is no longer denied to agents.");
    assert_eq!(
        notices("[sites]\n'*'.access = 'allow'\n'a.example'.access = 'read-only'", "sites.'*'.access = 'allow'"),
        "a.example can now be used by agents."
    );
    assert_eq!(notices("confirm.words = ['deploy']", ""), "“deploy” is no longer on the “Ask first” list.");
    assert_eq!(notices("confirm.words = ['deploy now']", "confirm.words = ['Deploy']"), "");
    let one_port = "version = 2\n[sites]\n'a.example:81'.access = 'allow'\n";
    assert_eq!(notices("", one_port), "a.example:81 can now be used by agents.");
    assert_eq!(notices(one_port, &one_port.replace(":81", "")), "a.example can now be used by agents.");
    assert_eq!(
        notices(&format!("{one_port}'www.a.example'.access = 'read-only'"), one_port),
        "www.a.example:81 can now be used by agents."
    );
    assert_eq!(
        notices("", "http.enabled = true\nmcp_center.sites.'a.example'.access = 'allow'"),
        "a.example can now be used by MCP Center. Agents can now connect over HTTP."
    );
}

#[test]
fn a_mistake_is_explained_in_plain_words() {
    let folder = tempfile::tempdir().unwrap();
    let file = ConfigFile::new(&tabwright_store::Home::at(folder.path()).unwrap());
    for (text, said) in [
        ("[sites]\nshop.test = { access = \"allow\" }", "needs quotes, as in \"shop.test\" = { access = \"allow\" }"),
        ("[sites]\nlocalhost:3000 = { access = \"allow\" }", "needs quotes, as in \"localhost:3000\""),
        ("[sites]\nshop.test = deny", "\"shop.test\" = { access = \"deny\" }"),
        ("[sites]\n\"a.test\" = { access = allow }", "a word needs quotes"),
        ("[sites]\n“a.test” = { access = \"allow\" }", "curly quotes"),
        ("[sites]\n\"a.test\" = { access = \"readonly\" }", "no choice `readonly` here; use `allow`"),
        ("[uploads]\nfolders = [\"C:\\Users\\Ada\"]", "single quotes"),
        ("[uploads]\nfolders = \"/srv\"", "a list in brackets"),
        ("[http]\nenabled = yes", "write true"),
        ("\nport = \"80\"", "a number from 1 to 65535"),
        ("\nport =\u{a0}80", "no-break space"),
        ("\n[limit]", "no setting `limit` here"),
    ] {
        let error = file.parse(text).unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains(said), "{error}");
    }
}
