//! Finds the inputs that a script reads, so that a missing one is refused before the script has done anything.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;

static USE: LazyLock<Regex> = LazyLock::new(|| {
    let test_before = r"(?<tested>(?:if\s*\(|!|typeof\s)\s*)?";
    let access =
        r#"(?:\.\.\.|(?<member>\.)|\b)inputs\b(?:\??\.(?<dotted>[\w$]+)|\[\s*['"](?<quoted>[^'"\n]+)['"]\s*\])?"#;
    Regex::new(&format!(r"{test_before}{access}(?<fallback>\s*(?:\?|\|\||&&))?")).expect("it is valid")
});
static DESTRUCTURING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{(?<names>[^{}]*)\}\s*=\s*inputs\s*(?:;|\n|$)").expect("it is valid"));
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(?:const|let|var)\s+inputs\b").expect("it is valid"));
static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^\s*//.*|(?s)^\s*/\*.*?\*/").expect("it is valid"));

#[derive(Debug, Default, PartialEq)]
pub struct ReadInputs {
    /// Each name, and whether the script copes with its absence.
    pub names: IndexMap<String, bool>,
    /// The script also uses `inputs` as a whole, so it may read any name.
    pub is_open: bool,
}

/// This looks at the text and does not parse it. Where that leaves doubt, an input counts as optional.
pub fn read_by(code: &str) -> ReadInputs {
    if DECLARATION.is_match(code) {
        return ReadInputs { is_open: true, ..ReadInputs::default() };
    }
    let (code, mut read) = (COMMENT.replace_all(code, ""), ReadInputs::default());
    let mut add = |name: &str, is_optional: bool| *read.names.entry(name.to_owned()).or_default() |= is_optional;
    let mut is_open = false;
    for pattern in DESTRUCTURING.captures_iter(&code) {
        for entry in pattern["names"].split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let name = entry.split([':', '=']).next().unwrap_or_default().trim().trim_matches(['\'', '"']);
            match name.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$') {
                true => add(name, entry.contains('=')),
                false => is_open = true,
            }
        }
    }
    let rest = DESTRUCTURING.replace_all(&code, "");
    for found in USE.captures_iter(&rest).filter(|found| found.name("member").is_none()) {
        match found.name("dotted").or(found.name("quoted")) {
            Some(name) => add(name.as_str(), found.name("tested").or(found.name("fallback")).is_some()),
            None => is_open = true,
        }
    }
    ReadInputs { is_open, ..read }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(code: &str) -> (String, bool) {
        let ReadInputs { names, is_open } = read_by(code);
        let names = names.iter().map(|(name, is_optional)| format!("{name}{}", if *is_optional { "?" } else { "" }));
        (names.collect::<Vec<_>>().join(", "), is_open)
    }

    #[test]
    fn the_usual_ways_to_read_an_input_are_found() {
        assert_eq!(read("fill(inputs.name, `${inputs['First day']}`)"), ("name, First day".into(), false));
        assert_eq!(read("const { a, b = 2, c: d } = inputs;\nuse(a)"), ("a, b?, c".into(), false));
        assert_eq!(read("if (inputs.note) add(inputs.note, inputs.n ?? 1)"), ("note?, n?".into(), false));
        assert_eq!(read("// Needs inputs.old\nform.inputs.length + myinputs.x"), (String::new(), false));
    }

    #[test]
    fn a_script_that_passes_its_inputs_on_may_read_any() {
        assert_eq!(read("fill({ ...inputs }, inputs.id)"), ("id".into(), true));
        assert_eq!(read("const inputs = await find({ query }); inputs.matches"), (String::new(), true));
    }
}
