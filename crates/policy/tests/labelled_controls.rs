//! Measures the classifier on the model-labelled controls in `controls/`. `--nocapture` prints every mistake.

use serde::Deserialize;
use tabwright_policy::Press;

/// `none` is everyday work, for which a mistake is a false alarm. For the others it is a miss.
const LABELS: [&str; 4] = ["spend", "delete", "access", "none"];

#[derive(Deserialize)]
struct Labelled {
    app: String,
    language: String,
    label: String,
    name: String,
    #[serde(default)]
    heading: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    dialog: bool,
    #[serde(default)]
    danger: bool,
}

impl Labelled {
    fn is_misjudged(&self) -> bool {
        let press = Press {
            heading: &self.heading,
            text: &self.text,
            in_dialog: self.dialog,
            has_danger_style: self.danger,
            ..Press::button(&self.name)
        };
        press.consequence(&[]).is_some() == (self.label == "none")
    }
}

/// For each label, the mistakes in English and in the other languages.
fn measure(part: &str, lines: &str) -> [[String; 2]; 4] {
    let controls: Vec<Labelled> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let wrong: Vec<_> = controls.iter().filter(|control| control.is_misjudged()).collect();
    for Labelled { app, language, label, name, heading, text, .. } in &wrong {
        println!("{part}: {label} {app} {language}: [{name}] {heading} / {text}");
    }
    LABELS.map(|label| {
        [true, false].map(|in_english| {
            let counts = |control: &Labelled| control.label == label && (control.language == "en") == in_english;
            let mistakes = wrong.iter().filter(|control| counts(control)).count();
            format!("{mistakes} of {}", controls.iter().filter(|control| counts(control)).count())
        })
    })
}

#[test]
fn the_tuning_part_gives_the_documented_figures() {
    assert_eq!(
        measure("tuning", include_str!("controls/tuning.jsonl")),
        [["7 of 92", "59 of 490"], ["5 of 158", "83 of 1223"], ["4 of 109", "58 of 839"], ["4 of 586", "99 of 4180"]]
    );
}

#[test]
fn the_held_out_part_gives_the_documented_figures() {
    assert_eq!(
        measure("held out", include_str!("controls/held-out.jsonl")),
        [["4 of 26", "7 of 11"], ["5 of 37", "42 of 165"], ["10 of 25", "33 of 64"], ["1 of 119", "4 of 406"]]
    );
}
