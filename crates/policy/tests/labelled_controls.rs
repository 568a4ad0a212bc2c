//! Measures the heuristic on the model-labelled controls in `controls/`. `--nocapture` prints every mistake.

use serde::Deserialize;
use tabwright_policy::Press;

#[derive(Deserialize)]
struct Labelled {
    app: String,
    language: String,
    /// `spend`, `delete`, `access`, or `none` for everyday work.
    label: String,
    name: String,
    #[serde(default)]
    heading: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    dialog: bool,
}

impl Labelled {
    fn is_misjudged(&self) -> bool {
        let press =
            Press { heading: &self.heading, text: &self.text, in_dialog: self.dialog, ..Press::button(&self.name) };
        press.consequence(&[]).is_some() == (self.label == "none")
    }
}

/// Returns the number of misses and of false alarms.
fn measure(part: &str, lines: &str) -> (usize, usize) {
    let controls: Vec<Labelled> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let wrong: Vec<_> = controls.iter().filter(|control| control.is_misjudged()).collect();
    for Labelled { app, language, label, name, heading, text, .. } in &wrong {
        println!("{part}: {label} {app} {language}: [{name}] {heading} / {text}");
    }
    for label in ["spend", "delete", "access", "none"] {
        let share = |in_english: bool| {
            let counts = |control: &Labelled| control.label == label && (control.language == "en") == in_english;
            let mistakes = wrong.iter().filter(|control| counts(control)).count();
            format!("{mistakes} of {}", controls.iter().filter(|control| counts(control)).count())
        };
        println!("{part}: {label} is wrong for {} in English, and {} in other languages", share(true), share(false));
    }
    let false_alarms = wrong.iter().filter(|control| control.label == "none").count();
    (wrong.len() - false_alarms, false_alarms)
}

#[test]
fn the_tuning_part_gives_the_documented_figures() {
    assert_eq!(measure("tuning", include_str!("controls/tuning.jsonl")), (119, 33));
}

#[test]
fn the_held_out_part_gives_the_documented_figures() {
    assert_eq!(measure("held out", include_str!("controls/held-out.jsonl")), (86, 1));
}
