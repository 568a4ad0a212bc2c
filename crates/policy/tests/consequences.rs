use tabwright_policy::{Consequence, ListedWord, Press};

fn assert_all(names: &str, expected: Option<Consequence>) {
    for name in names.split('|') {
        assert_eq!(Press::button(name).consequence(&[]), expected, "{name}");
    }
}

#[test]
fn plain_commitments_are_recognised() {
    assert_all(
        "Pay|Pay now|PAY $12.50|Pay 20,00 € to Acme|Confirm and pay|Place your order|Buy now|Confirm payment|\
         Complete purchase|Pay with PayPal|Zahlungspflichtig bestellen|立即支付",
        Some(Consequence::Payment),
    );
    assert_all("Transfer|Confirm transfer|Send money|Send €50|Withdraw funds", Some(Consequence::Transfer));
    assert_all(
        "Delete account|Yes, permanently delete my account|Close this account",
        Some(Consequence::AccountDeletion),
    );
    assert_all("Subscribe for $9.99/month|Upgrade to Pro|Book now|Für 9,99 € abonnieren", Some(Consequence::Payment));
    assert_all("Subscribe for $9.99/month, cancel anytime|Place order and save address", Some(Consequence::Payment));
    assert_all("Authorize Acme Password Manager", Some(Consequence::Access));
    assert_all("Delete all successful runs", Some(Consequence::BulkDeletion));
    assert_all("Yes, confirm my order|Pay $20 with coupon", Some(Consequence::Payment));
    assert_all("Confirm withdrawal $20", Some(Consequence::Transfer));
    assert_all("Sell all|Close position", Some(Consequence::Trade));
    assert_all("Delete forever|Delete this repository|Endgültig löschen", Some(Consequence::PermanentDeletion));
    assert_all("Empty trash|Delete all|Delete 12 files|Delete (3)|Clear all data", Some(Consequence::BulkDeletion));
    assert_all("Make public|Authorize|Authorize Acme|Grant access|Add SSH key", Some(Consequence::Access));
}

#[test]
fn ordinary_controls_are_not() {
    assert_all(
        "|Send|Submit|Confirm|Delete|Close|Payment|Payment methods|Order history|Orders|Add to basket|Checkout|\
         Payroll|Pay gap report|Buying guide|Transfer news|Account|How to delete your account|Delete draft|Send 3 files",
        None,
    );
    assert_all(
        "Save|Subscribe|Book|Delete row 3|Delete 1 file|Delete project note|Delete from project|Clear all filters|\
         Clear all|Deleted items|Don't delete all|Revoke access|Share|Allow|Accept all cookies|Subscribe for $0|Trash",
        None,
    );
}

#[test]
fn a_plain_name_is_judged_by_its_dialog() {
    use Consequence::*;
    for (name, heading, text, expected) in [
        ("Confirm", "Change plan", "Your card will be charged $20.", Some(Payment)),
        ("Confirm", "Cancel trial", "You will not be charged.", None),
        ("Subscribe", "Pro", "$12 a month", Some(Payment)),
        ("Subscribe", "Our newsletter", "Get $10 off", None),
        ("Delete", "Delete report.pdf?", "This cannot be undone.", Some(PermanentDeletion)),
        ("Cancel", "Delete report.pdf?", "This cannot be undone.", None),
        ("Delete", "Delete comment?", "This cannot be undone.", None),
        ("Delete", "Delete report.pdf?", "You can restore it for 30 days.", None),
        ("Yes", "Are you sure?", "You are about to delete 14 posts.", Some(BulkDeletion)),
        ("OK", "", "14 posts have been deleted.", None),
        ("Yes", "Make this repository public?", "", Some(Access)),
        ("Allow", "Acme wants to access your account", "", Some(Access)),
        ("Allow", "Cookies", "Our partners would like to access your device.", None),
        ("Continue", "Sign in", "Enter your password to access your account.", None),
        ("Save", "Settings", "Deleting all data cannot be undone. Total: $20", None),
    ] {
        let press = Press { heading, text, in_dialog: true, ..Press::button(name) };
        assert_eq!(press.consequence(&[]), expected, "{press:?}");
    }
}

#[test]
fn a_verb_and_its_object_are_combined_in_every_language() {
    assert_all(
        "Flug buchen|Réserver le vol|Confirmar la suscripción|Оформить заказ|注文を確定",
        Some(Consequence::Payment),
    );
    assert_all("Supprimer les fichiers|Elimina tutto|Удалить выбранные|批量删除", Some(Consequence::BulkDeletion));
    assert_all("Token erstellen|Convidar membros|Beheerder maken|관리자로 지정|设为公开", Some(Consequence::Access));
    assert_all("Zahlung abbrechen|Ver pedido|支付方式|Make non-public|Best Buy|Delete “All photos”", None);
}

#[test]
fn the_parts_of_a_warning_must_be_in_one_sentence() {
    let asks = |text| Press { text, in_dialog: true, ..Press::button("OK") }.consequence(&[]).is_some();
    assert!(asks("Delete this report? You won't be able to retrieve it."));
    assert!(asks("Rechnung entfernen? Sie kann nicht wiederhergestellt werden."));
    assert!(asks("Delete this page? All of its versions will be deleted."));
    assert!(!asks("Delete this report? It is not shared. An admin can retrieve it."));
    assert!(!asks("Leave this page? All unsaved changes will be lost."));
    assert!(!asks("Do you want to remove this product from the collection? This cannot be undone."));
}

#[test]
fn any_main_button_answers_a_short_dialog() {
    let asks = |name| {
        Press { heading: "Delete this project?", in_dialog: true, ..Press::button(name) }.consequence(&[]).is_some()
    };
    assert!(["Let's go", "Absolutely"].into_iter().all(asks));
    assert!(!["Never mind", "Keep it", "Close dialog", "Learn more", ""].into_iter().any(asks));
}

#[test]
fn a_link_that_reads_like_a_title_is_no_command() {
    let asks = |name| Press { role: "link", ..Press::button(name) }.consequence(&[]).is_some();
    assert!(["Empty trash", "Upgrade to Pro", "Subscribe for $9.99 a month", "Pay with a card"].into_iter().all(asks));
    let titles = ["Delete all unused imports", "Upgrade to React 19", "Delete a repository", "Add the admin page"];
    assert!(!titles.into_iter().any(asks));
}

#[test]
fn a_listed_word_matches_whole_words_in_any_case() {
    let listed = ["Deploy", "merge pull-request", "发布"].map(|word| ListedWord::try_from(word.to_owned()).unwrap());
    let asks = |press: Press| press.consequence(&listed) == Some(Consequence::Listed);
    assert!(["DEPLOY to production", "Merge pull request", "立即发布"].map(Press::button).into_iter().all(asks));
    assert!(!["Deployments", "Merge"].map(Press::button).into_iter().any(asks));
    assert!(asks(Press::accepting("Deploy now?")));
    assert!(!asks(Press { role: "textbox", ..Press::button("Deploy message") }));
    assert!(ListedWord::try_from(" *? ".to_owned()).is_err());
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_makes_it_panic(name in "(delete |ok )?\\PC{0,12}", text in "[0-9.,$ ½٣円a-cİ)]{0,30}\\PC{0,30}") {
        let press = Press { heading: &text, text: &text, ..Press::button(&name) };
        proptest::prop_assert_ne!(press.consequence(&[]), Some(Consequence::Listed));
    }
}
