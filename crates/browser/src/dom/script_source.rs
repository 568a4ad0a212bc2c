//! The ways to read an agent's script. Models write statements, but also function bodies, functions and objects.

use crate::causes::SCRIPT_URL;

/// A script with the text around it that makes it valid.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    before: &'static str,
    script: &'a str,
    after: &'static str,
}

impl<'a> Source<'a> {
    pub fn statements(script: &'a str) -> Self {
        Self { before: "", script, after: "" }
    }

    pub fn function_body(script: &'a str) -> Self {
        Self { before: "await (async () => {", script, after: "})()" }
    }

    /// `None` unless the script starts like an object or a function, which as a statement would be a block or a
    /// declaration.
    pub fn expression(script: &'a str) -> Option<Self> {
        let code = skip_comments(script);
        let is_object = code.strip_prefix('{').is_some_and(|inner| {
            // `{ if (a) { b } }` would also be valid as an object with a method.
            let (word, rest) = split_word(skip_comments(inner));
            !(matches!(word, "if" | "while" | "switch") && rest.starts_with('('))
        });
        let script = script.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
        // A named function stays a declaration if it takes arguments or more code follows, since it is then a helper.
        let is_function = function_head(code)
            .is_some_and(|(name, rest)| name.is_empty() || (rest.starts_with("()") && script.ends_with('}')));
        (is_object || is_function).then_some(Self { before: "(", script, after: ")" })
    }

    pub fn text(&self) -> String {
        format!("{}{}\n{}\n//# sourceURL={SCRIPT_URL}", self.before, self.script, self.after)
    }

    /// Whether the script is nothing but the function whose source is `function`.
    pub fn is_only(&self, function: &str) -> bool {
        let is_filler = |mut text: &str| loop {
            text = skip_comments(text);
            match text.strip_prefix(['(', ')', ';']) {
                Some(rest) => text = rest,
                None => break text.is_empty(),
            }
        };
        self.script.split_once(function).is_some_and(|(before, after)| is_filler(before) && is_filler(after))
    }

    /// Converts a line and a column of `text`, counted from 1, to the script's. `None` if they lie after its end.
    pub fn place(&self, line: usize, column: usize) -> Option<(usize, usize)> {
        let column = if line == 1 { column.saturating_sub(self.before.len()) } else { column };
        (line <= self.script.split('\n').count()).then_some((line, column))
    }

    /// Corrects the places in a stack trace, and drops the frame of the text around the script.
    pub fn correct_stack(&self, thrown: &str) -> String {
        let correct = |frame: &str| {
            let Some((start, place)) = frame.split_once(&format!("{SCRIPT_URL}:")) else { return Some(frame.into()) };
            let numbers = place.trim_end_matches(')');
            let Some((Ok(line), Ok(column))) = numbers.split_once(':').map(|(a, b)| (a.parse(), b.parse())) else {
                return Some(frame.into());
            };
            let (line, column) = self.place(line, column)?;
            Some(format!("{start}{SCRIPT_URL}:{line}:{column}{}", &place[numbers.len()..]))
        };
        thrown.split('\n').filter_map(correct).collect::<Vec<String>>().join("\n")
    }
}

fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or("", |(_, rest)| rest);
    }
}

fn split_word(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(text.len());
    (&text[..end], text[end..].trim_start())
}

/// If `code` starts with a function, its name and the code after that.
fn function_head(code: &str) -> Option<(&str, &str)> {
    match split_word(code) {
        ("async", rest) => function_head(rest),
        ("function", rest) => Some(split_word(rest)),
        _ => None,
    }
}
