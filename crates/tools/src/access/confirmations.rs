//! Decides which presses, dialogs and scripts the person must confirm, and words the question.

use serde_json::{Map, Value};
use tabwright_browser::{
    page_tools::PageTool,
    text::{quoted, shortened},
};
use tabwright_policy::{Consequence, Masker, Press};
use tabwright_protocol::page::input::Control;
use url::Url;

use super::SiteGate;

/// A button that starts with one of these may send card details even though it is outside their form.
const SENDING_WORDS: [&str; 10] =
    ["add card", "check", "complete", "confirm", "continue", "finish", "next", "save", "submit", "subscribe"];
/// A script that contains one of these may press a button.
const PRESSING_WORDS: [&str; 3] = ["click", "submit", "dispatchevent"];
const MAX_NAME_CHARS: usize = 80;
const MAX_QUOTED_CHARS: usize = 200;
const MAX_INPUT_CHARS: usize = 600;

#[derive(Debug, PartialEq)]
pub struct Confirmation {
    pub consequence: Consequence,
    /// Completes the sentence "The agent wants to …".
    pub action: String,
}

/// Page text is masked because the question also goes to the agent's MCP client.
fn quote(masker: Masker, page_text: &str) -> String {
    quoted(&masker.mask(page_text).text, MAX_QUOTED_CHARS)
}

pub fn for_press(gate: &SiteGate, site: &Url, control: &Control, masker: impl Fn() -> Masker) -> Option<Confirmation> {
    if gate.is_unattended(site) {
        return None;
    }
    let Control { element, submits, form_holds_card, surroundings: around } = control;
    let alone = Press { role: &element.role, name: &element.name, ..Press::default() };
    let press = Press {
        heading: &around.heading,
        text: &around.text,
        in_dialog: around.in_dialog,
        submits: *submits,
        has_danger_style: around.has_danger_style,
        has_typed_confirmation: around.has_typed_confirmation,
        has_payment_frame: around.has_payment_frame,
        is_oauth_consent: around.is_oauth_consent,
        ..alone
    };
    let name = quoted(&element.name, MAX_NAME_CHARS);
    if let Some(consequence) = gate.consequence_of(&press) {
        if gate.consequence_of(&alone).is_some() {
            return Some(Confirmation { consequence, action: format!("press {name}") });
        }
        // A name such as "Confirm" would tell the person nothing by itself.
        let context = quote(masker(), format!("{} {}", around.heading, around.text).trim());
        return Some(Confirmation { consequence, action: format!("press {name}, where the page says {context}") });
    }
    let lowercase = element.name.to_lowercase();
    let is_worded_to_send = !press.only_chooses() && SENDING_WORDS.iter().any(|word| lowercase.starts_with(word));
    let sends_card = (*submits && *form_holds_card) || (is_worded_to_send && gate.audit_info().has_card);
    sends_card.then(|| Confirmation {
        consequence: Consequence::Payment,
        action: format!("submit card details, with {name}"),
    })
}

/// For accepting a `confirm()` or `prompt()` that shows `message`.
pub fn for_dialog(gate: &SiteGate, site: &Url, message: &str, masker: Masker) -> Option<Confirmation> {
    let consequence = gate.consequence_of_dialog(site, message)?;
    Some(Confirmation { consequence, action: format!("answer OK to {}", quote(masker, message)) })
}

/// A tool that the page has not marked is judged by its name, as a button is.
pub fn for_page_tool(
    gate: &SiteGate,
    called: &PageTool,
    input: &Map<String, Value>,
    masker: Masker,
) -> Option<Confirmation> {
    let PageTool { document, tool } = called;
    if gate.is_unattended(&document.site) {
        return None;
    }
    let is_harmless = tool.annotations.read_only || called.only_fills_form();
    let by_name = gate.consequence_of(&Press::button(&words_of(&tool.name))).filter(|_| !is_harmless);
    let consequence = by_name.or(tool.annotations.consequential.then_some(Consequence::MarkedByPage))?;
    let input = shortened(&masker.mask(&Value::Object(input.clone()).to_string()).text, MAX_INPUT_CHARS);
    let action = format!("call the page's tool {} with {input}", quoted(&tool.name, MAX_NAME_CHARS));
    Some(Confirmation { consequence, action })
}

/// Splits a name such as `place_order` or `placeOrder`.
fn words_of(identifier: &str) -> String {
    let mut words = String::new();
    for letter in identifier.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    words
}

/// Whether `for_script` needs to be consulted. Listing a page's buttons for it costs a round trip.
pub fn script_may_press(gate: &SiteGate, site: &Url, script: &str) -> bool {
    let lowercase = script.to_lowercase();
    !gate.is_unattended(site) && PRESSING_WORDS.iter().any(|word| lowercase.contains(word))
}

/// Nobody can tell which button a script will press, so it is treated as if it pressed any of the page's `buttons`.
pub fn for_script(gate: &SiteGate, buttons: &[String]) -> Option<Confirmation> {
    let pressing = buttons.iter().find_map(|name| {
        Some((gate.consequence_of(&Press::button(name))?, format!("press {}", quoted(name, MAX_NAME_CHARS))))
    });
    let submitting = gate.audit_info().has_card.then(|| (Consequence::Payment, "submit card details".to_owned()));
    let (consequence, action) = pressing.or(submitting)?;
    Some(Confirmation { consequence, action: format!("run a script that could {action}") })
}
