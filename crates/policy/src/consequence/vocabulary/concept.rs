//! The meanings that the vocabulary files give to words. The files name them in snake case.

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Concept {
    // Any kind of control.
    /// A phrase whose words must not be read on their own, such as "Best Buy" or "sort order".
    Ignore,
    /// A word that changes nothing, such as "the" or "please".
    Filler,
    /// "A" or "an", which mark a link as the title of an article.
    Indefinite,
    /// A name that explains or refuses, whatever else it holds: "How to…", "Don't…".
    NotCommand,
    /// Cancels or takes back what the rest of the name mentions.
    Decline,
    /// A harmless verb, such as "view" or "edit".
    OtherVerb,
    SignIn,
    /// On a control, leads to the last step of a purchase. In a heading, marks that step.
    Review,
    /// A noun for information about something, such as "history" or "settings".
    Info,
    /// Takes its meaning from the question before it: "OK", "Continue".
    Agree,
    /// Like `Agree`, but never just leads to the next page: "Yes", "Confirm".
    Confirm,
    Save,
    Send,
    Create,
    /// Opens a question that may have no question mark: "You are about to".
    Question,
    /// Reports something that has already happened.
    Done,
    /// After a number, shows that the number does not count things: "days", "MB".
    Unit,

    // Spending.
    /// A whole phrase that spends money, whatever else the name holds.
    SpendPhrase,
    Pay,
    /// Spends money with `Now` or a price: "book", "rent", "renew".
    Book,
    Now,
    Subscribe,
    Upgrade,
    /// Spends money with a `PaidTier` or a recurring price: "get", "choose", "join".
    Choose,
    /// Carries out a `Purchase`: "place", "submit", "complete".
    Commit,
    Purchase,
    /// Something that costs money to `Book`, such as a flight.
    Goods,
    Plan,
    PaidTier,
    /// Shows that an upgrade is about software.
    Version,
    /// A verb that trades by itself, such as "sell".
    Trade,
    /// A verb that trades only if money is mentioned, such as "swap" or "convert".
    Exchange,
    TradeNoun,
    /// "Transfer", "withdraw", "deposit".
    Transfer,
    TransferNoun,
    /// Like `TransferNoun`, but as a control's whole name it only shows a record.
    Transaction,
    Money,
    /// A currency that is written in letters.
    Currency,
    /// Labels a sum that is to be paid or sent: "total", "fee".
    Total,
    Recurring,
    WillCharge,
    NoCharge,
    /// Shows that an amount is a discount and not a price.
    Promotion,

    // Deleting.
    /// A whole phrase that deletes much, such as "factory reset".
    WipePhrase,
    Delete,
    /// Destroys only with the right object: "remove", "reset".
    Remove,
    /// "Empty" or "clear".
    Empty,
    /// Any form of a verb that destroys, for running text.
    Deletion,
    /// Ends an `Account` without saying "delete".
    Close,
    Trash,
    Forever,
    /// Says that there is no way back. `Not` and `Undo` in one sentence imply it.
    Irreversible,
    Not,
    Undo,
    /// Shows that only unsaved edits will be lost.
    Unsaved,
    Restorable,
    All,
    /// "Selected", in a form that may be plural.
    Selected,
    /// Shows that there are several things, where a final "s" does not.
    Plural,
    /// Says that other things are deleted along with this one.
    Cascade,
    /// Is in no file. `Deletion` implies it, in one sentence with `All`, `Cascade` or a count.
    BulkLoss,
    /// What is lost for good when it is cleared, such as "history".
    Data,
    /// What can be cleared with nothing lost, such as a filter or a cart.
    ViewState,
    Account,
    /// Holds so much else that deleting one is never everyday work.
    Container,
    /// What people delete one at a time, every day.
    SmallItem,
    /// Shows that something is taken out of a container, which itself stays.
    From,

    // Giving access.
    /// A whole phrase that gives access.
    AccessPhrase,
    Authorize,
    Grant,
    /// Consents, if something asks for access: "allow", "approve".
    Allow,
    /// Gives an app access, if the page says so: "connect", "install".
    Connect,
    /// Changes a state: "make", "set", "enable".
    Make,
    Share,
    /// Something private that others can open once it is shared, unlike an article or a product.
    Shareable,
    Invite,
    Invitation,
    Rights,
    Role,
    /// A token or key that lets its holder in.
    Credential,
    Person,
    Admin,
    Public,
    Private,
    /// How a consent screen speaks. `Wants` implies it, in one sentence with `Rights` or an `AccessMention`.
    AccessRequest,
    /// In the third person, so that "Do you want to…" does not match.
    Wants,
    /// A consent screen says this, but so does a sign-in page: "access your".
    AccessMention,
    /// Says that others will be able to get in: "anyone with the link".
    AccessWarning,
    Cookies,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Concepts(u128);

impl Concepts {
    pub fn contains(self, concept: Concept) -> bool {
        self.0 & Self::from(concept).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl From<Concept> for Concepts {
    fn from(concept: Concept) -> Self {
        Self(1 << concept as u32)
    }
}

impl std::ops::BitOrAssign for Concepts {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
