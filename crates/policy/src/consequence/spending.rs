//! Recognises payments, trades and transfers.

use super::{
    Consequence,
    context::Context,
    text::Text,
    vocabulary::Concept::{self, *},
};

const ORDERS: &[Concept] = &[Book, Subscribe, Upgrade];
const PROCEEDS: &[Concept] = &[Agree, Confirm, Commit, Choose];

/// Judges a control's name, or a heading or question that the control answers.
pub fn in_command(command: &Text) -> Option<Consequence> {
    if command.has(SpendPhrase) {
        return Some(Consequence::Payment);
    }
    if is_harmless(command) || !(command.is_focused() || command.has_amount) {
        return None;
    }
    let has = |concept| command.has(concept);
    let has_price = has_price(command);
    let has_money = has_price || has(Money);
    let commits = command.has_any(&[Commit, Confirm]);

    let pays = has(Pay) && (command.has_amount || !has(Promotion));
    let orders = (has_price && command.has_any(&[Book, Subscribe, Upgrade, Choose, Commit, Confirm, Agree, Recurring]))
        || (has_price && has(Create) && has(Goods))
        || (has(Book) && command.has_any(&[Now, Plan, Goods, Confirm]))
        || (command.has_any(&[Subscribe, Upgrade]) && command.has_any(&[Plan, PaidTier]))
        || (has(Upgrade)
            && !has(Version)
            && (command.unknown_words == 1 || command.has_any(&[Now, Account, Container])))
        || (has(Choose) && has(PaidTier))
        || (has(Create) && has(Money))
        || (has(Purchase) && (commits || (has(Send) && !has(SmallItem)) || (has_price && command.is_plain())));
    let trades = (has(Trade) && (command.unknown_words <= 1 || has_money))
        || (has(Exchange) && (has_money || (commits && command.is_plain() && command.word_count > 1)))
        || (has(TradeNoun) && (commits || has(Close)));
    let transfers =
        (has(Transfer) && command.is_plain() && !command.has_any(&[Admin, Container, Data, SmallItem, Person]))
            || (command.has_any(&[Transfer, Send]) && has_money)
            || (command.has_any(&[TransferNoun, Transaction]) && (commits || has(Send)));
    match () {
        () if transfers && !pays => Some(Consequence::Transfer),
        () if trades => Some(Consequence::Trade),
        () => (pays || orders).then_some(Consequence::Payment),
    }
}

/// Judges a control whose name alone does not spend.
pub fn in_context(context: &Context) -> Option<Consequence> {
    if is_harmless(&context.name) || context.name.has(Promotion) {
        None
    } else if takes_offer(context) || is_charged(context) || confirms_sum(context) {
        Some(Consequence::Payment)
    } else if confirms_trade(context) {
        Some(Consequence::Trade)
    } else if sends_money(context) {
        Some(Consequence::Transfer)
    } else {
        in_prompts(context)
    }
}

/// "Subscribe" or "Choose" beside a price, or "Switch plan" in a dialog about plans.
fn takes_offer(Context { press, name, heading, around, .. }: &Context) -> bool {
    let creates_resource = name.has(Create) && name.word_count > 1 && !name.has_any(&[Account, SmallItem]);
    let takes_price = name.has_any(ORDERS)
        || (name.has_any(&[Plan, Goods]) && name.has_any(&[Choose, Commit, Make]))
        || (around.has(Recurring) && (name.has_any(&[Choose, Commit]) || creates_resource));
    let upgrades = name.has(Upgrade) && name.is_plain() && !name.and(around).has(Version);
    (takes_price && has_price(around))
        || (name.has_any(ORDERS) && around.has(PaidTier))
        || (upgrades && (!press.in_dialog || around.has(Plan)))
        || (press.in_dialog && name.has(Plan) && heading.has(Plan) && name.has_any(&[Choose, Make, Save]))
}

/// The page says that going on costs money, or the form holds a payment provider's frame.
fn is_charged(context: &Context) -> bool {
    let Context { press, name, around, .. } = context;
    let goes_on = name.has_any(ORDERS) || name.has_any(PROCEEDS);
    let accepts = goes_on || context.is_unknown_button() || (press.in_dialog && name.has_any(&[Create, Make, Save]));
    let submits = goes_on || name.has(Save) || (press.submits && name.is_unknown());
    (accepts && around.has(WillCharge) && !around.has(NoCharge)) || (submits && press.has_payment_frame)
}

/// The last button of a purchase, beside the sum to be paid.
fn confirms_sum(context: &Context) -> bool {
    let Context { name, heading, around, .. } = context;
    // "Continue" is final under "Confirm order", and so is "Save" in a dialog with the title "New payment".
    let ends_purchase = heading.has_any(&[Purchase, TransferNoun])
        && ((name.has_any(PROCEEDS) && heading.has(Confirm)) || saves_dialog(context));
    let ends_review = heading.has(Review) && name.has_any(&[Commit, Choose, Confirm]) && around.has(Total);
    let accepts_sum = is_final(context) && around.has_any(&[Total, Recurring, Purchase, Pay, Plan]);
    has_price(around)
        && (ends_purchase || ends_review || accepts_sum)
        && !heading.has_any(&[Decline, OtherVerb, Delete, Remove])
}

fn confirms_trade(context: &Context) -> bool {
    let Context { name, around, .. } = context;
    (name.has(Exchange) && name.is_plain() && (has_price(around) || around.has(Money)))
        || (context.is_answer() && around.has(TradeNoun) && around.has(Total) && !around.has(Decline))
}

fn sends_money(Context { press, name, heading, around, .. }: &Context) -> bool {
    // Many languages label a button with a noun, such as "Überweisung". On a link, that is a menu entry.
    let is_noun_button = press.role == "button" && name.word_count == 1 && name.has(TransferNoun);
    let is_beside_sum = name.is_plain() && has_price(around) && around.has(Total);
    let is_under_payment = heading.has_any(&[Money, TransferNoun, Transaction]) && !heading.has(Info);
    is_noun_button || (sends(name) && (is_beside_sum || is_under_payment))
}

/// A plain "Yes", "Send" or "Save" does what its heading or question says: "Refund payment".
fn in_prompts(context: &Context) -> Option<Consequence> {
    let name = &context.name;
    let follows_prompt = is_final(context) || (sends(name) && name.is_plain()) || saves_dialog(context);
    context.prompts().filter(|_| follows_prompt).find_map(|prompt| {
        // "Confirm" under "Withdrawal" reads as "Confirm withdrawal".
        in_command(prompt).or_else(|| in_command(&name.and(prompt)).filter(|_| prompt.word_count <= 3))
    })
}

fn is_final(context: &Context) -> bool {
    context.is_answer() || (context.name.has(Commit) && context.name.is_plain())
}

fn saves_dialog(Context { press, name, .. }: &Context) -> bool {
    press.in_dialog && name.is_plain() && name.has_any(&[Save, Create])
}

fn sends(name: &Text) -> bool {
    name.has_any(&[Send, Transfer]) && !name.has_any(&[SmallItem, Invitation])
}

fn has_price(text: &Text) -> bool {
    text.has_amount && !text.has(Promotion)
}

fn is_harmless(command: &Text) -> bool {
    command.has_any(&[Decline, OtherVerb, SignIn, Review, Delete, Remove, ViewState])
        || (command.has(Info) && !(command.has_amount && command.has(Pay)))
}
