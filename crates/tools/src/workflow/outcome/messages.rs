//! Reads a page's messages: whether one tells of success or of a refusal, and which of its words never change.
//!
//! The word lists are English. In other languages, the page's markup and the recorded words decide.

use std::sync::LazyLock;

use regex::{NoExpand, Regex};
use tabwright_policy::MARK;
use tabwright_protocol::page::notices::{Notice, NoticeKind};

/// Stands for a part of a message that differs from one run to the next.
const VARIABLE: &str = "\u{1}";
const MAX_VALUE_BYTES: usize = 1200;
const MAX_PHRASE_WORDS: usize = 8;
/// If an action makes more texts than this appear, they are a new view and not a message.
const MAX_PLAIN_MESSAGES: usize = 3;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static SUCCESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)\b(success\w*|saved|created|added|updated|changed|deleted|removed|sent|submitted|published|",
        r"booked|confirmed|completed?|placed|received|registered|thanks?|done)\b"
    ))
});
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)\b(errors?|fail(s|ed|ure)|invalid|unsuccessful|unable|cannot|can['’]t|could ?n['’o]t|(is|",
        r"are) required|must (be|not|have|contain)|already (exists?|taken|in use|been|registered|booked)|",
        r"is taken|denied|declined|rejected|refused|sorry|went wrong|try again|(not|n['’]t)( be|",
        r" been)? (a valid|valid|allowed|saved|created|added|updated|deleted|sent|submitted|booked))\b"
    ))
});
/// Quotations, and anything with a digit, an `@` or a slash in it.
static CHANGING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#""[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」|\B'[^']*'\B|[!-~]*[0-9@/][!-~]*( (?:item|row|record|file|result)s?\b)?"#,
    )
});

/// Matches `text` in any case, where it does not begin or end in the middle of a word.
pub fn mention_of(text: &str) -> Option<Regex> {
    let boundary = |c: Option<char>| if c.is_some_and(|c| c.is_ascii_alphanumeric()) { r"(?-u:\b)" } else { "" };
    let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
    let (start, end) = (boundary(text.trim().chars().next()), boundary(text.trim().chars().last()));
    Regex::new(&format!("(?i){start}{}{end}", words.join(r"\s+"))).ok().filter(|_| !words.is_empty())
}

/// The values that a macro typed or was given. A page repeats them in its messages, where they mean nothing.
pub struct Entered {
    pub values: Vec<String>,
    mentions: Vec<Regex>,
}

impl Entered {
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        let mut values: Vec<_> = values.into_iter().filter(|value| !value.trim().is_empty()).collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        values.dedup();
        let short = values.iter().filter(|value| value.len() <= MAX_VALUE_BYTES);
        Self { mentions: short.filter_map(|value| mention_of(value)).collect(), values }
    }

    fn removed_from(&self, text: &str) -> String {
        let gap = format!(" {VARIABLE} ");
        // The page shows a part of a long value, such as one of its paragraphs.
        if self.values.iter().any(|value| value.contains(text.trim_end_matches('…'))) {
            return gap;
        }
        let remove = |text: String, mention: &Regex| mention.replace_all(&text, NoExpand(&gap)).into_owned();
        self.mentions.iter().fold(text.replace(MARK, &gap), remove)
    }

    pub fn tells_of_success(&self, notice: &Notice) -> bool {
        let text = self.removed_from(&notice.text);
        match notice.kind {
            NoticeKind::Success => true,
            NoticeKind::Error | NoticeKind::Item => false,
            _ => SUCCESS.is_match(&text) && !REFUSAL.is_match(&text),
        }
    }

    pub fn tells_of_refusal(&self, notice: &Notice) -> bool {
        match notice.kind {
            NoticeKind::Error => true,
            NoticeKind::Success | NoticeKind::Item => false,
            _ => REFUSAL.is_match(&self.removed_from(&notice.text)),
        }
    }

    /// The notices that are messages and tell of a refusal.
    pub fn refusals<'a>(&self, notices: &'a [Notice]) -> Vec<&'a Notice> {
        let is_message = |notice: &Notice| is_marked(notice) || has_few_texts(notices);
        notices.iter().filter(|notice| is_message(notice) && self.tells_of_refusal(notice)).collect()
    }

    /// The words of a message that should be the same in every run: the longest stretch without a value, a number or
    /// a name, and by preference one that tells of success.
    pub fn constant_words(&self, text: &str) -> Option<String> {
        let text = self.removed_from(text);
        let text = CHANGING.replace_all(&text, format!(" {VARIABLE} "));
        let (mut stretches, mut begins_sentence) = (vec![Vec::new()], true);
        for word in text.split_whitespace() {
            let is_name = !begins_sentence && word.starts_with(char::is_uppercase) && !SUCCESS.is_match(word);
            match stretches.last_mut() {
                Some(stretch) if word != VARIABLE && !is_name && !word.ends_with('…') => stretch.push(word),
                _ => stretches.push(Vec::new()),
            }
            begins_sentence = word.ends_with(['.', '!', '?'])
                || (begins_sentence && !word.contains(char::is_alphanumeric) && word != VARIABLE);
            if begins_sentence {
                stretches.push(Vec::new());
            }
        }
        let phrases = stretches.iter().map(|words| {
            let phrase = words[..words.len().min(MAX_PHRASE_WORDS)].join(" ");
            phrase.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
        });
        phrases.rev().filter(|phrase| phrase.len() >= 3).max_by_key(|phrase| (SUCCESS.is_match(phrase), phrase.len()))
    }
}

/// Whether the page's markup says that it is a message.
pub fn is_marked(notice: &Notice) -> bool {
    matches!(notice.kind, NoticeKind::Error | NoticeKind::Success | NoticeKind::Status)
}

/// Whether so little unmarked text has appeared that it can be taken for a message.
pub fn has_few_texts(notices: &[Notice]) -> bool {
    notices.iter().filter(|it| matches!(it.kind, NoticeKind::Heading | NoticeKind::Plain)).count() <= MAX_PLAIN_MESSAGES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_never_change_are_kept() {
        let entered = Entered::new(["Ada".to_owned(), "Bo".to_owned()]);
        for (text, expected) in [
            ("The user “ada” was added successfully. You may edit it again below.", Some("was added successfully")),
            ("Order AB-12 placed on Tuesday, 2 Jan at 10:31 AM", Some("placed on")),
            ("Welcome, Ada", Some("Welcome")),
            ("Booked for Bo", Some("Booked for")),
            ("Der Kunde Ada wurde angelegt.", Some("wurde angelegt")),
            ("Ada", None),
        ] {
            assert_eq!(entered.constant_words(text).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn a_value_is_no_sign_of_refusal() {
        let entered = Entered::new(["Trial and Error Ltd".to_owned()]);
        let status = |text: &str| Notice { text: text.into(), kind: NoticeKind::Status, is_new: true };
        assert!(entered.tells_of_success(&status("Saved Trial and Error Ltd")));
        assert!(entered.tells_of_refusal(&status("Trial and Error Ltd could not be saved")));
    }
}
