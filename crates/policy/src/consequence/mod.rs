//! A heuristic: does pressing a control spend money, delete in bulk or for good, or give access?

mod listed;
mod text;
mod vocabulary;

use std::fmt;

pub use listed::{BadWord, ListedWord};
use text::Text;
use vocabulary::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consequence {
    Payment,
    Trade,
    Transfer,
    AccountDeletion,
    BulkDeletion,
    PermanentDeletion,
    Access,
    /// It holds a word that the person has listed.
    Listed,
}

/// A control, and what a person would read before pressing it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Press<'a> {
    pub role: &'a str,
    pub name: &'a str,
    /// The title of its dialog, or the heading that it stands under.
    pub heading: &'a str,
    /// The text around it, without the names of other controls.
    pub text: &'a str,
    pub in_dialog: bool,
}

/// A longer name is a headline or a sentence, not a command.
const MAX_WORDS: usize = 12;
/// A link or row with a longer name is more often a title, such as an issue's "Delete all unused imports".
const MAX_LINK_WORDS: usize = 3;
/// Pressing one of these chooses or focuses, whatever it is called: "Pay with card" is often a radio button.
const CHOOSING_ROLES: &str =
    "checkbox combobox heading listbox option radio searchbox slider spinbutton switch tab textbox";

impl<'a> Press<'a> {
    pub fn button(name: &'a str) -> Self {
        Self { role: "button", name, ..Self::default() }
    }

    /// The OK button of a `confirm()` or `prompt()` with this message.
    pub fn accepting(message: &'a str) -> Self {
        Self { heading: message, in_dialog: true, ..Self::button("OK") }
    }

    pub fn only_chooses(&self) -> bool {
        CHOOSING_ROLES.split(' ').any(|role| role == self.role)
    }

    pub fn consequence(&self, listed: &[ListedWord]) -> Option<Consequence> {
        let name = Text::new(self.name);
        self.by_vocabulary(&name).or_else(|| self.is_listed(&name, listed).then_some(Consequence::Listed))
    }

    fn by_vocabulary(&self, name: &Text) -> Option<Consequence> {
        if name.word_count > MAX_WORDS || name.has(&NOT_A_COMMAND) {
            return None;
        }
        if self.only_chooses() {
            // A switch takes effect at once, with no button to press afterwards.
            return (self.role == "switch" && gives_access(name)).then_some(Consequence::Access);
        }
        let is_button = self.in_dialog || self.role == "button" || self.role.starts_with("menuitem");
        if !is_button && (name.word_count > MAX_LINK_WORDS || name.has(&INDEFINITE)) {
            return by_name(name, true);
        }
        by_name(name, false).or_else(|| self.by_surroundings(name))
    }

    fn is_listed(&self, name: &Text, listed: &[ListedWord]) -> bool {
        let is_field = ["combobox", "searchbox", "textbox"].contains(&self.role);
        let answers_heading = || self.in_dialog && !self.only_chooses() && name.has(&AGREES);
        listed
            .iter()
            .any(|word| (!is_field && word.is_in(self.name)) || (word.is_in(self.heading) && answers_heading()))
    }

    fn by_surroundings(&self, name: &Text) -> Option<Consequence> {
        let (agrees, deletes) = (name.has(&AGREES), name.has(&DELETES) || name.has(&REMOVES));
        let (orders, allows, shares) = (name.has(&ORDERS), name.has(&ALLOWS), name.has(&SHARES));
        // Most clicks end here, without the longer text having been read.
        if !(agrees || deletes || orders || allows || shares) || name.has(&BACKS_OUT) {
            return None;
        }
        let (heading, around) = (Text::new(self.heading), Text::new(&format!("{} {}", self.heading, self.text)));
        let is_question = [self.heading, self.text].iter().any(|text| text.contains(['?', '？']));
        if around.has(&ALREADY_DONE) && !is_question && !deletes && !orders && !around.has(&WARNS_FINAL) {
            return None;
        }

        let is_for_sale = around.has_amount && !around.has(&FREE_OFFER) && !name.has(&FREE_OFFER);
        let is_charged = around.has(&WILL_CHARGE) && !around.has(&WILL_NOT_CHARGE);
        let confirms_total = name.has(&CONFIRMS) && around.has_amount && around.has(&TOTAL);
        if (orders && is_for_sale && !name.has(&SHOWS)) || ((orders || agrees) && is_charged) || confirms_total {
            return Some(Consequence::Payment);
        }
        // Outside a dialog, "Continue" under a heading only leads to the next page.
        let answers = agrees && (self.in_dialog || is_question || name.has(&CONFIRMS));
        if (deletes || answers)
            && let Some(consequence) = deletion_in(name, &heading, &around)
        {
            return Some(consequence);
        }
        let consents = ((agrees || allows) && around.has(&ASKS_FOR_ACCESS)) || (allows && around.has(&MENTIONS_ACCESS));
        let lets_in = (shares && around.has(&MEMBERSHIP))
            || (self.in_dialog && name.has(&INVITES))
            || ((allows || (answers && is_question)) && around.has(&GRANTS) && around.has(&RIGHTS));
        if (consents || lets_in) && !around.has(&COOKIES) {
            return Some(Consequence::Access);
        }
        // "Yes" does what its heading asks: "Make this repository public?"
        let is_command = heading.word_count <= 2 * MAX_WORDS && !heading.has(&NOT_A_COMMAND);
        by_name(&heading, false).filter(|_| answers && is_command)
    }
}

/// Of a name that `may_be_title`, only the gravest readings count.
fn by_name(name: &Text, may_be_title: bool) -> Option<Consequence> {
    let with_amount = |terms| name.has_amount && name.has(terms);
    let confirms = |nouns| name.has(&CONFIRM) && name.has(nouns);
    let consequence = match () {
        () if name.has(&PAYS) || (with_amount(&ORDERS) && !name.has(&FREE_OFFER)) => Consequence::Payment,
        () if with_amount(&PAYS_OUTRIGHT) || confirms(&PAYMENT_NOUNS) => Consequence::Payment,
        () if name.has(&TRANSFERS) || with_amount(&SENDS) || confirms(&TRANSFER_NOUNS) => Consequence::Transfer,
        () if name.has(&TRADES) => Consequence::Trade,
        () if name.has(&CLOSES_ACCOUNT) || (name.has(&DEACTIVATES) && name.has(&ACCOUNT)) => {
            Consequence::AccountDeletion
        }
        () if may_be_title || name.has(&BACKS_OUT) => return None,
        () if name.has(&UPGRADES) || (name.has(&COMMITS) && name.has(&PURCHASES) && !name.has(&SHOWS)) => {
            Consequence::Payment
        }
        () if gives_access(name) => Consequence::Access,
        () => return deletion_named(name),
    };
    Some(consequence)
}

fn gives_access(name: &Text) -> bool {
    let gives = name.has(&GIVES_ACCESS)
        || (name.has(&GRANTS) && name.has(&RIGHTS))
        || (name.has(&INVITES) && name.has(&PEOPLE))
        || (name.has(&CREATES) && name.has(&KEYS_AND_MEMBERS));
    gives && !name.has(&COOKIES) && !name.has(&DELETES)
}

fn deletion_named(name: &Text) -> Option<Consequence> {
    let deletes = name.has(&DELETES);
    if name.has(&EMPTIES_TRASH) {
        return Some(Consequence::BulkDeletion);
    }
    if !(deletes || name.has(&REMOVES)) || name.has(&VIEW_STATE) {
        return None;
    }
    let is_whole = deletes && !name.has(&SMALL_ITEMS) && !name.has(&FROM);
    let is_many = name.has(&MANY) || name.has_count;
    match () {
        () if is_whole && name.has(&ACCOUNT) => Some(Consequence::AccountDeletion),
        () if (deletes && is_many) || ((deletes || is_many) && name.has(&STORED_DATA)) => {
            Some(Consequence::BulkDeletion)
        }
        () if name.has(&FOREVER) || (is_whole && name.has(&CONTAINERS)) => Some(Consequence::PermanentDeletion),
        () => None,
    }
}

/// For a control that deletes or agrees, whose name does not say how much is lost.
fn deletion_in(name: &Text, heading: &Text, around: &Text) -> Option<Consequence> {
    let (deletes, tells_of_deleting) = (name.has(&DELETES), around.has(&DELETION));
    let removes_for_good = (name.has(&REMOVES) || heading.has(&REMOVES)) && around.has(&WARNS_FINAL);
    if name.has(&VIEW_STATE) || heading.has(&VIEW_STATE) || !(deletes || tells_of_deleting || removes_for_good) {
        return None;
    }
    // Many apps say "cannot be undone" of a single comment, and deleting one is everyday work.
    let is_everyday =
        name.has(&SMALL_ITEMS) || heading.has(&SMALL_ITEMS) || (around.has(&SMALL_ITEMS) && !around.has(&CONTAINERS));
    let is_many = (around.has_count && (tells_of_deleting || around.has(&SELECTED)))
        || (tells_of_deleting && around.has(&ALL_DATA) && !(is_everyday && around.has(&SELECTED)));
    match deletion_named(heading) {
        Some(consequence) => Some(consequence),
        None if is_many => Some(Consequence::BulkDeletion),
        None => {
            let is_final = around.has(&WARNS_FINAL) || (tells_of_deleting && around.has(&FOREVER));
            (is_final && !is_everyday && !around.has(&RESTORABLE)).then_some(Consequence::PermanentDeletion)
        }
    }
}

/// Completes "This control seems to …".
impl fmt::Display for Consequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Payment => "make a payment",
            Self::Trade => "make a trade",
            Self::Transfer => "make a transfer",
            Self::AccountDeletion => "delete an account",
            Self::BulkDeletion => "delete many things at once",
            Self::PermanentDeletion => "delete something for good",
            Self::Access => "give someone access",
            Self::Listed => "do something on the “Ask first” list",
        })
    }
}
