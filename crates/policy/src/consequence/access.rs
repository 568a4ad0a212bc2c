//! Recognises controls that let another person or app in.

use super::{Consequence, context::Context, text::Text, vocabulary::Concept::*};

/// Judges a control's name, or a heading or question that the control answers.
pub fn in_command(command: &Text) -> Option<Consequence> {
    let has = |concept| command.has(concept);
    let gives = command.has_any(&[Authorize, Invite])
        || (has(Rights) && command.has_any(&[Grant, Allow, Share, Create, Make, Save]))
        || (has(Role) && command.has_any(&[Grant, Make]))
        || (has(Invitation) && command.has_any(&[Send, Create]))
        || (has(Person) && command.has_any(&[Create, Share, Allow]))
        || (has(Person) && has(Grant) && command.ends_in_plural)
        || (has(Admin) && command.has_any(&[Create, Make, Grant, Transfer, TransferNoun]))
        || (has(Public) && !has(Private) && command.has_any(&[Create, Make, Share, Allow]))
        || (has(Share) && (command.has_any(&[Invitation, Rights]) || (has(Create) && !has(Shareable))))
        || (has(Share) && command.has_any(&[Container, Shareable]) && !has(SmallItem));
    // Credentials have names that would otherwise pass for information, such as "app password".
    let creates_credential = has(Credential) && has(Create) && !command.has_any(&[Decline, OtherVerb, Delete]);
    (has(AccessPhrase) || creates_credential || (gives && !is_harmless(command))).then_some(Consequence::Access)
}

/// Judges a control whose name alone gives no access.
pub fn in_context(context: &Context) -> Option<Consequence> {
    let Context { press, name, heading, around, .. } = context;
    // A cookie banner asks for consent too, but gives nobody access.
    if is_harmless(name) || name.has(Private) || around.has(Cookies) {
        return None;
    }
    // Signing in is everyday work, unless the page says that it lets an app in: "You are about to give Acme access".
    if name.has(SignIn) && !name.has(Confirm) {
        return in_command(&context.question);
    }
    let allows = name.has_any(&[Allow, Connect, Grant]);
    let agrees = allows || name.has_any(&[Agree, Confirm]);
    let consents = ((agrees || context.is_unknown_button()) && around.has(AccessRequest))
        || (name.has(Grant) && name.has(Person) && around.has_any(&[Role, Rights]))
        || (allows && around.has_any(&[AccessMention, AccessWarning]))
        || (name.has(Allow) && around.has_any(&[Rights, Authorize]))
        || (press.is_oauth_consent && (agrees || (press.submits && name.is_unknown() && !press.has_danger_style)));

    let applies = name.is_plain() && name.has_any(&[Save, Send, Create, Make, Share, Commit, Grant, Allow]);
    let is_final = context.is_answer() || applies;
    let is_about_sharing = heading.has_any(&[Rights, Share]) && !heading.has_any(&[Remove, Decline, SmallItem]);
    let shares = (name.has(Share) && around.has_any(&[Person, Rights, Role, AccessWarning]))
        || (is_final && around.has(AccessWarning) && (press.in_dialog || !name.has(Save)) && !around.has(Remove))
        || (applies && is_about_sharing && (press.in_dialog || name.has(Save)))
        || (name.has(Choose) && around.has(AccessWarning));
    // "Generate" under "API keys" reads as "Generate API keys".
    let completes_heading = applies && heading.word_count <= 4 && in_command(&name.and(heading)).is_some();
    let follows_prompt = is_final && context.prompts().any(|prompt| in_command(prompt).is_some());
    (consents || shares || completes_heading || follows_prompt).then_some(Consequence::Access)
}

fn is_harmless(command: &Text) -> bool {
    command.has_any(&[Decline, OtherVerb, Review, Delete, Remove, Cookies, Info])
}
