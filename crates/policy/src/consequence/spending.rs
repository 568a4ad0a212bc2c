//! Recognises payments, trades and transfers.

use super::{Consequence, context::Context, text::Text, vocabulary::Concept::*};

/// Judges a control's name, or a heading or question that the control answers.
pub fn in_command(command: &Text) -> Option<Consequence> {
    if command.has(SpendPhrase) {
        return Some(Consequence::Payment);
    }
    if is_harmless(command) || !(command.is_focused() || command.has_amount) {
        return None;
    }
    let has = |concept| command.has(concept);
    let is_bare = command.unknown_words == 0;
    let has_price = command.has_amount && !has(Promotion);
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
        || (has(Purchase) && (commits || (has(Send) && !has(SmallItem)) || (has_price && is_bare)));
    let trades = (has(Trade) && (command.unknown_words <= 1 || has_money))
        || (has(Exchange) && (has_money || (commits && is_bare && command.word_count > 1)))
        || (has(TradeNoun) && (commits || has(Close)));
    let transfers = (has(Transfer) && is_bare && !command.has_any(&[Admin, Container, Data, SmallItem, Person]))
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
    let Context { press, name, heading, around, .. } = context;
    if is_harmless(name) || name.has(Promotion) {
        return None;
    }
    let has_price = around.has_amount && !around.has(Promotion);
    let is_plain = name.unknown_words == 0;
    let orders = name.has_any(&[Book, Subscribe, Upgrade]);
    let proceeds = name.has_any(&[Agree, Confirm, Commit, Choose]);
    let is_final = context.is_answer() || (name.has(Commit) && is_plain);

    let is_offer = (orders && (has_price || around.has(PaidTier)))
        || (name.has(Upgrade) && is_plain && !name.and(around).has(Version) && (!press.in_dialog || around.has(Plan)))
        || (has_price && name.has_any(&[Plan, Goods]) && name.has_any(&[Choose, Commit, Make]))
        || (has_price && around.has(Recurring) && name.has_any(&[Choose, Commit]))
        || (name.has(Create)
            && name.word_count > 1
            && !name.has_any(&[Account, SmallItem])
            && has_price
            && around.has(Recurring));
    let changes_plan = press.in_dialog && name.has(Plan) && heading.has(Plan) && name.has_any(&[Choose, Make, Save]);
    let is_charged = around.has(WillCharge)
        && !around.has(NoCharge)
        && (orders
            || proceeds
            || context.is_unknown_button()
            || (press.in_dialog && name.has_any(&[Create, Make, Save])));
    // "Continue" is final under "Confirm order", and so is "Save" in a dialog with the title "New payment".
    let ends_purchase = heading.has_any(&[Purchase, TransferNoun])
        && ((proceeds && heading.has(Confirm)) || (press.in_dialog && is_plain && name.has_any(&[Save, Create])));
    let ends_review = heading.has(Review) && name.has_any(&[Commit, Choose, Confirm]) && around.has(Total);
    let confirms_sum = has_price
        && (ends_purchase || ends_review || (is_final && around.has_any(&[Total, Recurring, Purchase, Pay, Plan])))
        && !heading.has_any(&[Decline, OtherVerb, Delete, Remove]);
    let submits_payment =
        press.has_payment_frame && (orders || proceeds || name.has(Save) || (press.submits && name.is_unknown()));
    if is_offer || changes_plan || is_charged || confirms_sum || submits_payment {
        return Some(Consequence::Payment);
    }
    let exchanges = name.has(Exchange) && is_plain && (has_price || around.has(Money));
    if exchanges || (context.is_answer() && around.has(TradeNoun) && around.has(Total) && !around.has(Decline)) {
        return Some(Consequence::Trade);
    }
    let sends = name.has_any(&[Send, Transfer]) && !name.has_any(&[SmallItem, Invitation]);
    let is_under_payment = heading.has_any(&[Money, TransferNoun, Transaction]) && !heading.has(Info);
    // Many languages label a button with a noun, such as "Überweisung". On a link, that is a menu entry.
    let is_noun_button = press.role == "button" && name.word_count == 1 && name.has(TransferNoun);
    if is_noun_button || (sends && ((is_plain && has_price && around.has(Total)) || is_under_payment)) {
        return Some(Consequence::Transfer);
    }
    // A plain "Save" or "Create" also carries out the title of a dialog: "Refund payment".
    let follows_title =
        is_final || (sends && is_plain) || (press.in_dialog && is_plain && name.has_any(&[Save, Create]));
    context.prompts().filter(|_| follows_title).find_map(|prompt| {
        // "Confirm" under "Withdrawal" reads as "Confirm withdrawal".
        in_command(prompt).or_else(|| in_command(&name.and(prompt)).filter(|_| prompt.word_count <= 3))
    })
}

fn is_harmless(command: &Text) -> bool {
    command.has_any(&[Decline, OtherVerb, SignIn, Review, Delete, Remove, ViewState])
        || (command.has(Info) && !(command.has_amount && command.has(Pay)))
}
