use std::fs;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tabwright_policy::Site;
use tabwright_store::{AuditEntry, AuditQuery, Database, Home, MAX_NOTES_PER_SITE, Saved, SavedKind, StoreError};
use tempfile::TempDir;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Recipe {
    record: String,
}

impl Saved for Recipe {
    const KIND: SavedKind = SavedKind::Recipe;
    const VERSION: u32 = 1;
}

fn home() -> (TempDir, Home) {
    let folder = TempDir::new().unwrap();
    let home = Home::at(&folder).unwrap();
    (folder, home)
}

fn run_sql(home: &Home, sql: &str) {
    rusqlite::Connection::open(home.path().join("tabwright.db")).unwrap().execute_batch(sql).unwrap();
}

fn shop() -> Site {
    "shop.example".parse().unwrap()
}

fn call(url: &str) -> AuditEntry {
    let (agent, tool) = ("shell".into(), "navigate".into());
    AuditEntry {
        at: Timestamp::now(),
        agent,
        tool,
        url: url.into(),
        detail: String::new(),
        failure: None,
        session: None,
    }
}

fn everything() -> AuditQuery {
    AuditQuery { limit: u32::MAX, ..AuditQuery::default() }
}

#[test]
fn version_1_is_read() {
    let (_folder, home) = home();
    run_sql(&home, include_str!("fixtures/database-1.sql"));
    let database = Database::open(&home).unwrap();
    let refused = &database.audit(&everything()).unwrap()[0];
    assert_eq!((refused.at.as_second(), refused.failure.as_deref()), (1_700_000_000, Some("denied")));
    assert_eq!(database.uploads(10).unwrap()[0].bytes, Some(12));
    assert_eq!(database.notes(&shop()).unwrap()[0].solution, "Press Escape");
    assert_eq!(database.load(&shop(), "prices").unwrap(), Some(Recipe { record: "li".into() }));
    assert_eq!(database.state::<u64>("next_ref/1").unwrap(), Some(42));
    assert_eq!(database.state_keys("next_").unwrap(), ["next_ref/1"]);
}

#[test]
fn newer_formats_are_refused_and_kept() {
    let (_folder, home) = home();
    run_sql(&home, include_str!("fixtures/database-1.sql"));
    run_sql(&home, "UPDATE saved SET version = 2");
    let loaded = Database::open(&home).unwrap().load::<Recipe>(&shop(), "prices");
    assert!(matches!(loaded, Err(StoreError::TooNew { found: 2, .. })));
    run_sql(&home, "PRAGMA user_version = 99");
    assert!(matches!(Database::open(&home), Err(StoreError::TooNew { found: 99, .. })));
    assert!(Database::damaged_copies(&home).is_empty());
}

#[test]
fn a_damaged_database_is_set_aside_untouched() {
    for damage in [0..100, 4096..8192] {
        let (_folder, home) = home();
        Database::open(&home).unwrap().record(call("https://shop.example/"));
        let path = home.path().join("tabwright.db");
        let mut bytes = fs::read(&path).unwrap();
        bytes[damage].fill(0xAB);
        fs::write(&path, &bytes).unwrap();

        let database = Database::open(&home).unwrap();
        let copy = database.damaged_copy().unwrap();
        assert_eq!(fs::read(copy).unwrap(), bytes);
        assert_eq!(Database::damaged_copies(&home), [copy]);
        database.save_note(&shop(), "a", "b").unwrap();
    }
}

/// A copy of the files of an open database is in the state that killing the process would leave them in.
#[test]
fn what_was_saved_survives_a_kill() {
    let [(_folder, before), (_other, after)] = [home(), home()];
    let database = Database::open(&before).unwrap();
    database.put_state("next_ref/1", &7).unwrap();
    database.save(&shop(), "prices", &Recipe { record: "tr".into() }).unwrap();
    for name in ["tabwright.db", "tabwright.db-wal"] {
        fs::copy(before.path().join(name), after.path().join(name)).unwrap();
    }
    let reopened = Database::open(&after).unwrap();
    assert_eq!(reopened.state::<u32>("next_ref/1").unwrap(), Some(7));
    assert_eq!(reopened.saved_names(SavedKind::Recipe, None).unwrap()[0].name, "prices");
}

#[test]
fn the_audit_log_keeps_its_newest_rows_masked_and_truncated() {
    let (_folder, home) = home();
    let database = Database::open(&home).unwrap();
    for page in 0..20_001 {
        database.record(call(&format!("https://shop.example/{page}")));
    }
    database.record(call(&format!("https://shop.example/?password=hunter2&q={}", "é".repeat(9000))));
    let rows = database.audit(&everything()).unwrap();
    assert_eq!((rows.len(), rows[0].url.as_str()), (20_000, "https://shop.example/2"));
    let last = &rows[19_999].url;
    assert!(last.starts_with("https://shop.example/?password=[masked]&q=é") && last.len() < 510, "{last}");
}

#[test]
fn notes_are_replaced_by_obstacle_and_never_evicted() {
    let (_folder, home) = home();
    let database = Database::open(&home).unwrap();
    let ids: Vec<i64> =
        (0..MAX_NOTES_PER_SITE).map(|n| database.save_note(&shop(), &n.to_string(), "old").unwrap()).collect();
    assert!(matches!(database.save_note(&shop(), "one more", "x"), Err(StoreError::TooLarge { .. })));
    assert_eq!(database.save_note(&shop(), "0", "use ?api_key=abc").unwrap(), ids[0]);
    assert_eq!(database.notes(&shop()).unwrap()[0].solution, "use ?api_key=[masked]");
    assert!(!database.forget_note(&"other.example".parse().unwrap(), ids[1]).unwrap());
    assert!(database.forget_note(&shop(), ids[1]).unwrap());
    database.save_note(&shop(), "one more", "x").unwrap();
}

#[test]
fn a_port_has_its_own_memory_beside_what_version_1_saved_for_every_port() {
    let (_folder, home) = home();
    run_sql(&home, include_str!("fixtures/database-1.sql"));
    let database = Database::open(&home).unwrap();
    let [one, other] = [81, 82].map(|port| shop().on_port(Some(port)));
    let id = database.save_note(&one, "A banner covers the list", "Scroll").unwrap();
    database.save(&one, "prices", &Recipe { record: "tr".into() }).unwrap();

    let seen = |site: &Site| {
        let notes: Vec<_> = database.notes(site).unwrap().into_iter().map(|note| note.solution).collect();
        assert_eq!(database.saved_names(SavedKind::Recipe, Some(site)).unwrap().len(), 1);
        format!("{} {}", notes.join(","), database.load::<Recipe>(site, "prices").unwrap().unwrap().record)
    };
    assert_eq!([&one, &other, &shop()].map(seen), ["Scroll tr", "Press Escape li", "Press Escape li"]);
    assert_eq!(database.ports_with_memory(&shop()).unwrap(), std::slice::from_ref(&one));
    assert!(!database.forget_note(&other, id).unwrap());
    assert!(database.forget_saved(SavedKind::Recipe, &one, "prices").unwrap());
    assert_eq!(seen(&one), "Scroll li");
}

#[test]
fn the_calls_of_version_1_are_sorted_into_sessions() {
    let (_folder, home) = home();
    run_sql(&home, include_str!("fixtures/database-1.sql"));
    run_sql(
        &home,
        "INSERT INTO audit VALUES
            (2, 1700000001000, 'other', 'tabs_context', '', '', NULL),
            (3, 1700000002000, 'person', 'settings', 'shop.example', 'set the rule', NULL),
            (4, 1700000003000, 'shell', 'navigate', 'http://localhost:3000/?to=https://a.example/', '', NULL),
            (5, 1700009000000, 'shell', 'read_page', 'about:blank', '', NULL)",
    );
    let database = Database::open(&home).unwrap();
    let sessions = database.sessions().unwrap();
    let summed_up = sessions.iter().map(|session| {
        let hosts: Vec<_> = session.hosts.iter().map(ToString::to_string).collect();
        format!("{} {} {} {}", session.agent, session.calls, session.failures, hosts.join(","))
    });
    assert_eq!(summed_up.collect::<Vec<_>>(), ["shell 1 0 ", "shell 2 1 localhost:3000,shop.example", "other 1 0 "]);
    assert_eq!(database.audit(&AuditQuery { session: Some(sessions[1].session), ..everything() }).unwrap().len(), 2);
    assert_eq!(database.audit(&everything()).unwrap().len(), 5);
}
