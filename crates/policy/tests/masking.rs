use proptest::{prelude::*, test_runner::RngSeed};
use tabwright_policy::{MARK, Masker, mask, mask_cookie};

const JWT: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl";

/// In each case, the text between « and » must be masked, and nothing else. Masking again must change nothing.
fn assert_masks(masker: &Masker, cases: &[&str]) {
    let wrong: Vec<_> = cases
        .iter()
        .filter_map(|case| {
            let input = case.replace(['«', '»'], "");
            let expected: String =
                case.split(['«', '»']).enumerate().map(|(i, part)| if i % 2 == 0 { part } else { MARK }).collect();
            let masked = masker.mask(&input);
            let is_right = masked.text == expected && masked.count == case.matches('«').count();
            (!is_right || masker.mask(&expected).count > 0).then(|| format!("{case}\n  gave {}", masked.text))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn credentials_are_known_by_their_key() {
    assert_masks(
        &Masker::default(),
        &[
            "https://a.example/cb?state=x&access_token=«abc»&page=2#top",
            "https://a.example/cb?code=«4/0AX4XfWh8s7d6f5g4h3j2k»&state=1",
            "[reset](https://a.example/reset?token=«9f8e7d6c»).",
            "https://s3.example/f.pdf?X-Amz-Signature=«0a1b2c3d4e5f60718293»&X-Amz-Expires=60",
            "/login?next=%2Fhome%3Fapi_key%3D«k1»%26tab%3D2",
            "postgres://ada:«p@ss»@db.example:5432/app",
            "user%5Bname%5D=ada&user%5Bpassword%5D=«hunter%202»&remember=1",
            r#"{"user":"ada","password":"«a \"b\" c\\»","next":1}"#,
            r#"{"clientSecret": "«x»", "APIKey": "«y»", "password_confirmation": "«z»", "auth.token": "«t»"}"#,
            r#"{"body":"{\"refresh_token\":\"«a\\\"b»\",\"id\":\"7\"}"}"#,
            r#"{"session":"{\"token\":\"«tok_123456»\"}"}"#,
            r#"{"password":"«cut sho»"#,
            "{password: '«hunter»', user: 'ada'}",
            r#"[{"name":"password","value":"«x»"},{"name":"city","value":"Oslo"}]"#,
            r#"<input type="hidden" name="authenticity_token" value="«Zm9v»"><input value="kept">"#,
            r#"<meta name="csrf-token" content="«Zm9v»">"#,
            "Content-Disposition: form-data; name=\"password\"\r\n\r\n«open sesame»\r\n--boundary",
            "Authorization: Basic «YWRhOnB3»\nAccept: */*",
            "cookie: sid=«1»; theme=«dark»\nHost: a.example",
            "Set-Cookie: sid=«abc»; Path=/; HttpOnly",
            "x-api-key: «k3y-0123456789»",
            r#"{"headers":{"Authorization":"Bearer «abc»","Cookie":"a=«1»; b=«2»"}}"#,
            "DB_PASSWORD=«s3cret»",
            r#"{user: "ada", password: "« spaced»", pwd: "«,x»"} "Password: "«quoted»"""#,
            "[https://a.example/reset?token=«9f8e7d6c»]ref_9 or [Cookie: sid=«1»]ref_10",
            r#"{"access_token_v2":"«abc»","oneTimeCode":"«12»"} connect(password=«my.pass1»)"#,
            "<user>ada</user><wsse:Password Type=\"text\">«a b»</wsse:Password><token>Plus</token>",
            "variables=%7B%22user%22%3A%22ada%22%2C%22password%22%3A%22«a%20b»%22%7D",
            "<div data-state=\"{&quot;csrfToken&quot;:&quot;«Zm9v»&quot;,&quot;tab&quot;:&quot;a&quot;}\">",
        ],
    );
}

#[test]
fn credentials_are_known_by_their_format() {
    let github = format!("ghp_{}", "a1B2".repeat(9));
    assert_masks(
        &Masker::default(),
        &[
            &format!("stored «{JWT}». Then"),
            &format!("?h=Bearer%20«{JWT}»"),
            &format!("Your new token is «{github}», copy it"),
            "key «AKIAIOSFODNN7EXAMPLE» in use",
            "curl -H 'X: Bearer «abcd1234efgh»'",
            "-----BEGIN RSA PRIVATE KEY-----«\nMIIEowIBAAKCAQEA1234567890abcdef\nZm9v\n»-----END RSA PRIVATE KEY-----",
        ],
    );
}

#[test]
fn card_numbers_are_told_from_record_ids() {
    assert_masks(
        &Masker::default(),
        &[
            "«4242424242424242»",
            "paid with «4242 4242 4242 4242» 12/30",
            "«3782-822463-10005»",
            "n=«5555+5555+5555+4444»&x=1",
            "Order 1234567890123456 paid by card «4111111111111111»",
            "Order 12 paid with «4242 4242 4242 4242»",
            r#"{"id":1,"number":"«4242424242424242»"}"#,
            "4242 4242 4242 4241",
            "Order number: 4111111111111111",
            "https://a.example/items/4111111111111111",
            r#"{"id":4111111111111111,"userId":"4242424242424242"}"#,
            "| 4111111111111111 | Ada |\n| 4111111111111112 | Bo |",
            "0.4111111111111111 and 1700000000004 and x4111111111111111",
        ],
    );
}

#[test]
fn masked_json_stays_valid() {
    let masked = mask(r#"{"cvv":123,"card":4242424242424242,"password":null,"secret":true}"#);
    assert_eq!(masked.text, r#"{"cvv":"[masked]","card":"[masked]","password":null,"secret":true}"#);
}

#[test]
fn ids_cursors_documents_refs_and_prose_are_left_alone() {
    assert_masks(
        &Masker::default(),
        &[
            "https://docs.example/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit?key=1a2b3c4d5e6f7g8h9i",
            "?pageToken=CiAKGjBpNDd2Nmp2&next_page_token=abc123456&cursor=eyJpZCI6MTIzNDU2Nzg5MH0&code=DE",
            &format!(r#"{{"nextCursor":"{JWT}","continuationToken":"abc123456","key":"PROJ-12"}}"#),
            r#"{"id":"550e8400-e29b-41d4-a716-446655440000","token":"ETH","max_tokens":100,"session_id":"12"}"#,
            r#"{"token_type":"Bearer","code":"ERR_INVALID_ARGUMENT_42","has_password":"yes"}"#,
            "textbox \"Password\" ref_12\nPassword: ref_13\nlink \"Forgot password\": \"here\"",
            r#"textbox "Password:" ref_7 required"#,
            r#"set textbox ~"Your \"API\" secret: " ref_7 to "x", combobox "CVV:" ref_8, button "Authorization:" ref_9"#,
            r#"{"label":"New password:","help":"{\"text\":\"Secret:\",\"n\":1}"} prompt('Password: ', name)"#,
            "Password: must be 8 characters. The secret: practice. Cookie: chocolate chip. Authorization: required",
            "The Bearer authentication scheme. sk-hynix-results-for-2024-q3",
            "fn next(token: TokenStream2) { if password == other { let secret = compute(); } }",
            r#"<a href="/reset?token=">again</a> <a href="/b">b</a>"#,
            "https://social.example:8443/@ada and mailto:ada@a.example",
            "It starts with -----BEGIN PRIVATE KEY----- and goes on",
            "password=[masked]&x=1",
            r#"{"last_session":"2026-01-31T14:03:07Z","time_code":"00:01:23","order_number":"4111111111111111"}"#,
            "PWD=/home/runner/work",
            "connect(pad_token=tokenizer.eos_token, password=args.password)",
            "4006381333924",
        ],
    );
}

#[test]
fn known_values_are_masked_in_every_encoding_and_other_text_is_kept() {
    assert_masks(
        &Masker::knowing(["p@ss \"w0rd\"", "summer", "123", "987654"]),
        &[
            "you typed «p@ss \"w0rd\"»!",
            r#"x=«p%40ss+%22w0rd%22»&y=«p%40ss%20%22w0rd%22» "«p@ss \"w0rd\"»""#,
            "A summer sale: ref_123, op_123, 123 items, ref_987654",
            r#"textbox "«summer»" pin=«123» code «987654»"#,
        ],
    );
}

#[test]
fn a_value_is_masked_by_a_name_given_separately() {
    let masker = Masker::default();
    assert_eq!(masker.mask_header("Authorization", "opaque").text, MARK);
    assert_eq!(masker.mask_header("set-cookie", "a=1; Path=/\nb=2").text, "a=[masked]; Path=/\nb=[masked]");
    assert_eq!(masker.mask_header("Location", "/a?token=abc123").text, "/a?token=[masked]");
    assert_eq!(masker.mask_header("Content-Type", "text/html; charset=utf-8").count, 0);
    assert_eq!(masker.mask_named("app.accessToken", "abc").text, MARK);
    assert_eq!(
        masker.mask_named("sb-auth", r#"{"access_token":"a","n":1}"#).text,
        r#"{"access_token":"[masked]","n":1}"#
    );
    assert_eq!(masker.mask_named("Order ID", "4111111111111111").count, 0);
    assert_eq!(masker.mask_named("theme", "dark").count, 0);
    assert_eq!(mask_cookie("dark").text, MARK);
}

/// If masking took quadratic time on any of these texts, the test would not finish in a reasonable time.
#[test]
fn repetitive_text_is_masked_in_one_pass() {
    for unit in [
        "id=",
        "name=\"",
        "token=",
        "auth:\"",
        "password=\\",
        "a://",
        "eyJa.",
        "Bearer ",
        "4242 ",
        "\\",
        "cookie: ",
        "id: ",
        "password=a,",
        "sid=a.",
        "code=",
        "<a></",
        "%22%3A%22",
        "\"sid\":1",
    ] {
        let text = unit.repeat(300_000 / unit.len()) + "\npassword=last";
        assert!(mask(&text).text.ends_with("\npassword=[masked]"), "{unit}");
    }
}

fn fragments() -> impl Strategy<Value = String> {
    let fragment = prop_oneof![
        "</?password>|%22%3A%22|password|token|id|name|value|cookie|authorization|Bearer |eyJ|ya29|://|%3D|-----BEGIN|4242|4242424242424242",
        "[=:\"'\\\\ \n&;.@%\\[é😀-]",
        "[a-z0-9]{1,9}",
    ];
    prop::collection::vec(fragment, 0..30).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_count_is_the_number_of_marks(text in fragments(), name in fragments()) {
        let masker = Masker::knowing([&name]);
        for masked in [masker.mask(&text), masker.mask_named(&name, &text), masker.mask_header(&name, &text)] {
            prop_assert_eq!(masked.text.matches(MARK).count(), masked.count);
            prop_assert_eq!(masked.count == 0, masked.text == text);
        }
    }

    #[test]
    fn any_password_is_masked_in_json_at_any_depth_of_quoting(password in "\\PC{1,20}", depth in 0..3usize) {
        let nest = |password: &str| {
            let json = serde_json::json!({ "id": "7", "password": password, "after": "x" }).to_string();
            (0..depth).fold(json, |json, _| serde_json::json!({ "body": json }).to_string())
        };
        let json = nest(&password);
        prop_assert_eq!(mask(&json).text, nest(MARK));
    }

    #[test]
    fn any_password_is_masked_in_a_form(password in "\\PC{1,20}") {
        let form = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("id", "7"), ("password", &password), ("page", "2")])
            .finish();
        prop_assert_eq!(mask(&form).text, "id=7&password=[masked]&page=2");
    }

    #[test]
    fn record_ids_and_refs_are_never_touched(id in "[45][0-9]{15}", number in 100..10_000_000u32) {
        let text = format!("{{\"id\":{id}}} /orders/{id}?user_id={id} password: ref_{number} op_{number}");
        prop_assert_eq!(Masker::knowing([number.to_string()]).mask(&text).count, 0);
    }
}

#[test]
fn truncated_credentials_are_masked() {
    assert_masks(
        &Masker::knowing(["tr0ub4dor&3-horse"]),
        &[
            "console error: \"sign-in failed for «tr0ub4dor&»…\"",
            "paid with «4242 4242 4242 42»…",
            "got «eyJhbGciOiJIUzI1NiJ9.eyJzdWIi»…",
            "a tr0…",
            "<p>«tr0ub4dor&amp;3-horse»</p>",
            "call 555 0100 123…",
            "https://a.example/orders/4242424242…",
            "on 2026-01-31 14…",
        ],
    );
}

/// The page script's tests read the same list.
#[test]
fn card_numbers_and_labels_agree_with_the_page_script() {
    let lists: std::collections::HashMap<String, Vec<String>> =
        serde_json::from_str(include_str!("card-numbers.json")).unwrap();
    lists["cards"].iter().for_each(|number| assert_eq!(mask(number).text, MARK));
    lists["others"].iter().for_each(|number| assert_eq!(mask(number).count, 0, "{number}"));
    for (list, count) in [("idLabels", 0), ("otherLabels", 1)] {
        for (label, number) in lists[list].iter().flat_map(|label| lists["cards"].iter().map(move |it| (label, it))) {
            assert_eq!(Masker::default().mask_named(label, number).count, count, "{label} {number}");
            for text in [
                format!("{label}: {number}"),
                format!("{label}\n\n{number}"),
                format!("textbox \"{label}\" ref_3 = \"{number}\""),
                format!("{{\"n\":1,\"{label}\":\"{number}\"}}"),
                format!("| {label} | {number} |"),
                format!("| Who | {label} |\n| Ada | |\n  button \"Edit\" ref_1\n| Bo | [{number}]ref_2 |"),
                format!("Who\t{label}\nAda\t{number}"),
            ] {
                assert_eq!(mask(&text).count, count, "{text}");
            }
        }
    }
}

#[test]
fn a_label_covers_only_its_own_number() {
    assert_masks(
        &Masker::default(),
        &[
            "| Parcel | Paid with |\n| --- | --- |\n| 4111111111111111 | «4242424242424242» |\n| 1 | 4242424242424241 |",
            "| Parcel | Who |\n| 1 | Ada |\n\n| «4111111111111111» | Bo |",
            "| Order | |\n| Card | Date |\n| «4111111111111111» | May |",
            "| Order | Who |\n| use «4111111111111111» | Ada |",
            "Parcel 1234567890123456\nZorp «4111111111111111»",
            "# Order\n«4111 1111 1111 1111»",
            "Your order\n«4111 1111 1111 1111»",
            r#"{"card":"«4242424242424242»","parcel":"4111111111111111"}"#,
            r#"{"order":"paid with «4242424242424242»"}"#,
        ],
    );
}

#[test]
fn a_known_value_is_masked_when_cut_between_its_words() {
    assert_masks(
        &Masker::knowing(["plum otter 9 violin"]),
        &["…«otter 9 violin» and on", "it is «plum otter» \n  «9 violin».", "«plum otter»…", "an otter\n9 violin"],
    );
}

#[test]
fn the_words_of_a_known_value_are_masked_in_what_a_line_said_before() {
    assert_masks(
        &Masker::knowing(["plum otter 9 violin"]),
        &[
            "~ Use plum jam (was «otter 9 violin» today)",
            "~ Play the violin (was Use «plum otter 9»)",
            "~ plum or violin (was «otter 9»)",
            "~ 10 items (was 9)",
            "~ An otter (was an otter too)",
        ],
    );
}
