//! Finds the start of a token or card number in text that was truncated before masking. The other checks would miss it,
//! because it is incomplete. Tabwright ends truncated text with an ellipsis, so only those places are checked.

use super::{Findings, formats::MIN_TOKEN_BYTES, is_word_byte};

pub(super) const ELLIPSIS: char = '…';
/// The first eight digits of a card number identify only its issuer.
const MIN_CARD_DIGITS: usize = 9;
const MAX_CARD_DIGITS: usize = 18;

pub(super) fn find(text: &str, found: &mut Findings) {
    for (end, _) in text.match_indices(ELLIPSIS) {
        let start_of = |test: fn(u8) -> bool| end - text[..end].bytes().rev().take_while(|&byte| test(byte)).count();
        let token = start_of(|byte| is_word_byte(byte) || byte == b'.')..end;
        if token.len() >= MIN_TOKEN_BYTES && text[token.clone()].starts_with("eyJ") {
            found.by_format.push(token);
        }
        let number =
            text[start_of(|byte| byte.is_ascii_digit() || b" -".contains(&byte))..end].trim_start_matches([' ', '-']);
        let start = end - number.len();
        let digits = number.bytes().filter(u8::is_ascii_digit).count();
        let stands_alone = !text[..start].bytes().next_back().is_some_and(|byte| is_word_byte(byte) || byte == b'/');
        let is_grouped_as_cards =
            number.split([' ', '-']).next().is_some_and(|group| [4, digits].contains(&group.len()));
        if number.starts_with(['3', '4', '5', '6'])
            && (MIN_CARD_DIGITS..=MAX_CARD_DIGITS).contains(&digits)
            && stands_alone
            && is_grouped_as_cards
        {
            found.by_format.push(start..end);
        }
    }
}
