//! A heuristic: does a control's name plainly say that it pays, transfers or deletes an account?

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consequence {
    Payment,
    Transfer,
    AccountDeletion,
}

/// A longer name is a headline or a sentence, not a command.
const MAX_WORDS: usize = 10;

/// Words that change nothing about what a control does.
const FILLERS: &str = "a an and the my your this our yes i want to please permanently securely now confirm agree \
    review mein meinen mon le la mi jetzt maintenant ahora";

/// Whole names, once fillers and amounts are gone.
const EXACT: [(Consequence, &str); 2] = [
    (Consequence::Payment, "pay|buy|purchase|donate|pagar|payer|paga|betalen|comprar|acheter|kaufen|bezahlen"),
    (Consequence::Transfer, "transfer|withdraw|wire|überweisen|transferir"),
];

/// How a name starts, once fillers and amounts are gone.
const OPENINGS: [(Consequence, &str); 3] = [
    (
        Consequence::Payment,
        "pay with|pay by|pay using|pay in full|pay bill|pay invoice|pay balance|pay order|pay subscribe|\
         pay place order|buy with|buy it|buy for|place order|submit order|complete order|complete purchase|\
         complete payment|complete checkout|submit payment|make payment|send payment|authorize payment|\
         authorise payment|subscribe pay|book pay|order pay|place bid|start paid|zahlungspflichtig|\
         kostenpflichtig|realizar pedido|finalizar compra|passer commande",
    ),
    (
        Consequence::Transfer,
        "send money|send funds|send transfer|transfer money|transfer funds|transfer ownership|make transfer|\
         submit transfer|complete transfer|withdraw funds|withdraw money|wire money|wire funds|geld senden",
    ),
    (
        Consequence::AccountDeletion,
        "delete account|close account|deactivate account|terminate account|erase account|cancel account|\
         delete organization|delete organisation|delete workspace|konto löschen|supprimer compte|eliminar cuenta|\
         excluir conta",
    ),
];

/// Nouns that label a menu entry when alone, and commit after "confirm".
const CONFIRMED: [(Consequence, &str); 2] =
    [(Consequence::Payment, "payment|order|booking"), (Consequence::Transfer, "withdrawal")];

/// For scripts without spaces, anywhere in a short name.
const UNSPACED: [(Consequence, &str); 3] = [
    (Consequence::Payment, "立即支付|确认支付|确认付款|立即购买|提交订单|注文を確定|購入する|支払う|결제하기"),
    (Consequence::Transfer, "确认转账|送金する|송금하기"),
    (Consequence::AccountDeletion, "注销账号|删除账户|アカウントを削除|계정 삭제"),
];

impl Consequence {
    /// Judges a button or link by its accessible name.
    pub fn of_control(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if words.len() > MAX_WORDS {
            return None;
        }
        let matters =
            |word: &&str| !word.starts_with(|c: char| c.is_ascii_digit()) && !FILLERS.split(' ').any(|f| f == *word);
        let gist = words.iter().copied().filter(matters).collect::<Vec<_>>().join(" ");
        let opens_with = |phrase: &str| gist.strip_prefix(phrase).is_some_and(|r| r.is_empty() || r.starts_with(' '));
        let confirms = words.contains(&"confirm");

        find(&EXACT, |phrase| gist == phrase || (has_amount(&name) && opens_with(phrase)))
            .or_else(|| find(&OPENINGS, opens_with))
            .or_else(|| find(&CONFIRMED, |noun| confirms && gist == noun))
            .or_else(|| (has_amount(&name) && opens_with("send")).then_some(Self::Transfer))
            .or_else(|| find(&UNSPACED, |phrase| name.contains(phrase)))
    }
}

fn find(table: &[(Consequence, &str)], matches: impl Fn(&str) -> bool) -> Option<Consequence> {
    table.iter().find(|(_, phrases)| phrases.split('|').any(&matches)).map(|(consequence, _)| *consequence)
}

fn has_amount(name: &str) -> bool {
    let has_currency = name.contains(['$', '€', '£', '¥', '₹', '₩'])
        || name.split(|c: char| !c.is_alphabetic()).any(|word| ["usd", "eur", "gbp", "chf", "btc"].contains(&word));
    has_currency && name.contains(|c: char| c.is_ascii_digit())
}

/// Completes "This control seems to …".
impl fmt::Display for Consequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Payment => "make a payment",
            Self::Transfer => "make a transfer",
            Self::AccountDeletion => "delete an account",
        })
    }
}
