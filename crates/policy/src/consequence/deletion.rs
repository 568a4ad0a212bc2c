//! Recognises deletions of many things, of an account, or for good.

use super::{Consequence, context::Context, text::Text, vocabulary::Concept::*};

/// Judges a control's name, or a heading or question that the control answers.
pub fn in_command(command: &Text) -> Option<Consequence> {
    let has = |concept| command.has(concept);
    if has(WipePhrase) && !has(ViewState) {
        return Some(Consequence::BulkDeletion);
    }
    // In a whole sentence, "undo" or "cancel" is usually in a later clause: "…and cancel your subscription?"
    if has(OtherVerb) || (has(Decline) && !(has(Delete) && command.has_any(&[Question, Irreversible]))) {
        return None;
    }
    if has(Trash) && (has(Empty) || has(All)) {
        return Some(Consequence::BulkDeletion);
    }
    // The noun can make a command too: "Confirm deletion", "Request account deletion", "Bulk deletion".
    let is_bulk_noun = has(All) && !command.has_any(&[Empty, Remove]) && (command.is_plain() || command.has_count);
    let is_account_noun = has(Account) && command.word_count > 2 && command.is_focused();
    let deletes = has(Delete) || (has(Deletion) && (has(Confirm) || is_bulk_noun || is_account_noun));
    // Many languages say "remove the user of the team", with no word that clearly means "from".
    let is_membership = has(Person) && has(Container) && command.word_count > 3;
    let is_whole = !is_membership && !command.has_any(&[SmallItem, From, Info, Rights, Role, Invitation]);
    if has(Account) && is_whole && (deletes || (has(Close) && !has(Person) && command.unknown_words <= 1)) {
        return Some(Consequence::AccountDeletion);
    }
    if !(deletes || has(Remove) || has(Empty)) || has(ViewState) {
        return None;
    }
    let is_many = command.has_count || has(All) || (has(Selected) && !has(SmallItem));
    let is_plural = !has(SmallItem) && (has(Plural) || (command.ends_in_plural && command.is_focused() && !has(From)));
    // A bare "Clear all" or "Remove all" usually resets a filter or a picker.
    let clears_many = !has(From)
        && ((has(Data) && (is_many || has(Empty) || command.is_plain()))
            || (has(Selected) && is_whole)
            || (has(All) && is_plural && command.word_count > 2));
    if clears_many || (deletes && (is_many || is_plural || (has(Data) && !has(SmallItem)))) {
        return Some(Consequence::BulkDeletion);
    }
    let is_final = has(Forever) || (is_whole && has(Container) && (deletes || command.is_focused()));
    is_final.then_some(Consequence::PermanentDeletion)
}

/// Judges a control whose name does not say how much is lost.
pub fn in_context(context: &Context) -> Option<Consequence> {
    let Context { press, name, heading, question, around } = context;
    let removes = |text: &Text| text.has_any(&[Delete, Remove, Empty, Close]);
    let is_destructive = name.has_any(&[Delete, Remove, Empty]);
    // An app that makes the person type a name before a red button is about to destroy something, in any language.
    if press.has_typed_confirmation && (is_destructive || context.looks_dangerous()) {
        return Some(Consequence::PermanentDeletion);
    }
    if !(is_destructive || context.is_answer()) || name.has(SignIn) || name.has(ViewState) || heading.has(ViewState) {
        return None;
    }
    // On a page, a heading such as "Delete account" may stand above an unrelated "Remove".
    let follows_prompt = !name.has(SmallItem) || press.in_dialog;
    // Many apps say "permanently" or "cannot be undone" of a single comment, and deleting one is everyday work.
    let in_prompt = |prompt: &Text| {
        in_command(prompt).filter(|&found| found != Consequence::PermanentDeletion || !prompt.has(SmallItem))
    };
    if let Some(consequence) = context.prompts().filter(|_| follows_prompt).find_map(in_prompt) {
        return Some(consequence);
    }
    let tells_of_deleting = around.has(Deletion);
    if is_destructive && around.has(Selected) && around.has_number {
        return Some(Consequence::BulkDeletion);
    }
    let subject = name.and(heading).and(question);
    // What is only removed from a group or a list still exists.
    let is_taken_out = subject.has(Remove) && subject.has(From) && !name.has(Delete) && !around.has(Forever);
    // Leaving a page or cancelling something also comes with warnings of what will be lost.
    let is_other_loss =
        !subject.has(Delete) && (around.has(Unsaved) || (subject.has(Decline) && !subject.has(Deletion)));
    if is_taken_out || is_other_loss {
        return None;
    }
    let is_small = subject.has(SmallItem) || (around.has(SmallItem) && !removes(heading) && !removes(question));
    if is_small && !heading.has(Data) && !(subject.has(Container) && around.has(Cascade)) {
        return None;
    }
    if around.has(BulkLoss) {
        return Some(Consequence::BulkDeletion);
    }
    let destroys = tells_of_deleting || removes(&subject) || context.looks_dangerous();
    let is_final = (destroys && around.has(Irreversible)) || (tells_of_deleting && around.has(Forever));
    // A dialog's title often names only the thing: "Delete" under "Project Apollo".
    let is_container =
        press.in_dialog && removes(&subject) && heading.has(Container) && !subject.has_any(&[From, Rights, Person]);
    ((is_final && !around.has(Restorable)) || is_container).then_some(Consequence::PermanentDeletion)
}
