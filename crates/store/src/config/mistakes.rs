//! Words a mistake in `config.toml` for someone who knows neither TOML nor the parser.

use std::sync::LazyLock;

use regex::Regex;

/// A key that is not in quotes although it has a character that needs them.
static BARE_SITE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\s*(?<key>[^\s"'“‘=#\[]*[.:*/][^\s"'=]*)\s*=(?<rest>.*)"#));
static BARE_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"=\s*(?<word>[A-Za-z][\w-]*)\s*(?:[,}#]|$)"));
static SHORT_RULE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\s*(?<key>[^=]+?)\s*=\s*["']?(?<access>allow|deny|read-only)["']?\s*(?:#.*)?$"#));
static UNKNOWN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^unknown (?<kind>field|variant) `(?<name>[^`]*)`, expected (?:one of )?(?<valid>.*)"));
static WRONG_TYPE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^invalid (?:type|value): (?<found>.*), expected (?<wanted>.*)"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// `line` is the line of the file at which the parser reported `problem`.
pub(super) fn explain(line: &str, is_in_sites: bool, problem: &str) -> String {
    let short_rule = SHORT_RULE.captures(line).filter(|rule| is_in_sites && &rule["key"] != "access");
    let bare_word = BARE_WORD.captures_iter(line).find(|found| !matches!(&found["word"], "true" | "false"));
    if line.split('#').next().is_some_and(|code| code.contains('\u{a0}')) {
        "it has a no-break space, as text copied from a web page may; type its spaces again".into()
    } else if let Some(rule) = short_rule {
        let site = rule["key"].trim_matches(['"', '\'']);
        format!("write a site's rule as \"{site}\" = {{ access = \"{}\" }}", &rule["access"])
    } else if let Some(site) = BARE_SITE.captures(line).filter(|_| is_in_sites) {
        format!("a site's name needs quotes, as in \"{}\" ={}", &site["key"], site["rest"].trim_end())
    } else if line.split('#').next().is_some_and(|code| code.contains(['“', '”', '‘', '’'])) {
        "it has curly quotes, as a word processor writes them; use straight ones (\")".into()
    } else if line.contains('\\') && problem.contains("escape") || problem.contains("unicode value") {
        r"a backslash cannot stand alone between double quotes; put a path in single quotes, as in 'C:\Users'".into()
    } else if let Some(unknown) = UNKNOWN.captures(problem) {
        let what = if &unknown["kind"] == "field" { "setting" } else { "choice" };
        format!("there is no {what} `{}` here; use {}", &unknown["name"], &unknown["valid"])
    } else if let Some(found) = bare_word {
        match found["word"].to_lowercase().as_str() {
            "yes" | "on" | "true" => "write true, in small letters and without quotes".into(),
            "no" | "off" | "false" => "write false, in small letters and without quotes".into(),
            _ => format!("a word needs quotes, as in \"{}\"", &found["word"]),
        }
    } else if let Some(wrong) = WRONG_TYPE.captures(problem) {
        let wanted = match &wrong["wanted"] {
            "a boolean" => "true or false, without quotes",
            "a sequence" => "a list in brackets, as in [\"one\", \"two\"]",
            "a nonzero u16" => "a number from 1 to 65535, without quotes",
            "a nonzero usize" => "a whole number of 1 or more, without quotes",
            "u64" | "u32" => "a whole number, without quotes",
            "a string" | "path string" => "text in quotes",
            wanted if wanted.starts_with("struct ") => "a section, with its name in brackets on a line of its own",
            wanted => wanted,
        };
        format!("this must be {wanted}")
    } else if problem.starts_with("duplicate key") {
        "this name is given twice; keep one of them".into()
    } else {
        problem.into()
    }
}
