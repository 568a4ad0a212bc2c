use std::fs;

use serde_json::json;

use super::*;

/// The reply's text, and the file's.
fn saved_in(home: &Home, value: Value, name: &str) -> (String, String) {
    let name = name.to_owned().try_into().unwrap();
    let reply = save_data(Data::Json(value), name, home, Some(&Masker::default())).unwrap();
    let path = reply.parts[0].text().split_once(" to ").unwrap().1;
    (reply.parts.iter().map(Part::text).collect::<Vec<_>>().join("\n"), fs::read_to_string(path).unwrap())
}

fn saved(value: Value, name: &str) -> (String, String) {
    saved_in(&Home::at(tempfile::tempdir().unwrap().path()).unwrap(), value, name)
}

#[test]
fn objects_become_rows_and_a_missing_key_shifts_nothing() {
    let rows =
        json!([{ "name": "Zoë, \"Z\"", "tags": ["a", "b"] }, { "age": -3, "name": "=1+1" }, { "name": "a|<b>\nc" }]);
    let (reply, csv) = saved(rows.clone(), "a.csv");
    assert_eq!(csv, "\u{feff}name,tags,age\r\n\"Zoë, \"\"Z\"\"\",a | b,\r\n'=1+1,,-3\r\n\"a|<b>\nc\",,\r\n");
    assert!(reply.starts_with("saved 3 rows") && reply.contains("fill_rates: name 3/3, tags 1/3, age 1/3"), "{reply}");
    assert_eq!(reply.matches("sample: ").count(), 2);
    assert!(saved(rows.clone(), "a.md").1.ends_with("| a\\|\\<b><br>c |  |  |\n"));
    assert_eq!(saved(rows.clone(), "a.jsonl").1.lines().nth(1), Some(r#"{"age":-3,"name":"=1+1"}"#));
    assert_eq!(serde_json::from_str::<Value>(&saved(rows.clone(), "a.json").1).unwrap(), rows);
}

#[test]
fn a_string_is_written_as_it_is() {
    for name in ["a.txt", "a.csv", "a.json", "a.jsonl", "a.md"] {
        assert_eq!(saved(json!("{ \"a\":\t1.0 }\n"), name).1, "{ \"a\":\t1.0 }\n");
    }
}

#[test]
fn masked_json_stays_valid() {
    let value = json!({
        "cvv": 123,
        "note": "Authorization: Bearer Zx81kQ0pLm27vB9w",
        "headers": [{ "name": "X-Api-Key", "value": "Zx81" }],
        "cookies": [{ "name": "theme", "value": "Zx81" }],
        "id": 4111111111111111u64,
    });
    let masked = json!({
        "cvv": "[masked]",
        "note": "Authorization: Bearer [masked]",
        "headers": [{ "name": "X-Api-Key", "value": "[masked]" }],
        "cookies": [{ "name": "theme", "value": "[masked]" }],
        "id": 4111111111111111u64,
    });
    for given in [value.to_string().into(), value] {
        let (reply, text) = saved(given, "a.json");
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), masked);
        assert!(reply.ends_with("secrets masked in the file: 4"), "{reply}");
    }
}

#[test]
fn what_no_table_can_hold_is_kept_as_json() {
    let sparse: Value = (0..2000).map(|key| json!({ key.to_string(): 1 })).collect();
    let (reply, text) = saved(sparse.clone(), "a.csv");
    assert!(reply.contains("a.json") && reply.contains("written as JSON"), "{reply}");
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), sparse);
}

#[test]
fn files_are_private_and_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path()).unwrap();
    saved_in(&home, json!("first"), "a.txt");
    assert!(saved_in(&home, json!("second"), "a.txt").0.ends_with("a-2.txt"));
    let first = home.path().join("outputs/a.txt");
    assert_eq!(fs::read_to_string(&first).unwrap(), "first");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&first.metadata().unwrap()) & 0o777, 0o600);
}
