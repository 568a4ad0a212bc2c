use tabwright_policy::Consequence;

fn assert_all(names: &str, expected: Option<Consequence>) {
    for name in names.split('|') {
        assert_eq!(Consequence::of_control(name), expected, "{name}");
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
}

#[test]
fn ordinary_controls_are_not() {
    assert_all(
        "|Send|Submit|Confirm|Delete|Close|Payment|Payment methods|Order history|Orders|Add to basket|Checkout|\
         Payroll|Pay gap report|Buying guide|Transfer news|Account|How to delete your account|Delete draft|Send 3 files",
        None,
    );
}
