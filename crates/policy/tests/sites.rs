use proptest::{prelude::*, test_runner::RngSeed};
use tabwright_policy::{
    Access, Address, AddressError, Grant, Host, Rule, SensitiveSites, SitePattern, SiteRules, Verdict,
};

const FULL: Verdict = Verdict::Granted(Grant { acts: true, unattended: false, reveal_secrets: false });
const READS: Verdict = Verdict::Granted(Grant { acts: false, unattended: false, reveal_secrets: false });

fn decide(rules: &[(&str, Access)], url: &str) -> Verdict {
    let rules: SiteRules = rules.iter().map(|(site, access)| (site.parse().unwrap(), Rule::from(*access))).collect();
    rules.decide(&Host::of_url(url).unwrap(), &SensitiveSites::default())
}

#[test]
fn a_site_is_a_registrable_domain_an_address_or_localhost() {
    for (url, site) in [
        ("https://www.Example.com./a", "example.com"),
        ("https://a.b.example.co.uk:8443", "example.co.uk"),
        ("https://alice.github.io", "alice.github.io"),
        ("https://example.com@other.example", "other.example"),
        ("https://bücher.example", "xn--bcher-kva.example"),
        ("http://localhost:3000", "localhost"),
        ("http://intranet", "intranet"),
        ("http://127.0.0.1:8080", "127.0.0.1"),
        ("http://0x7f.1", "127.0.0.1"),
        ("http://[::ffff:127.0.0.1]", "127.0.0.1"),
        ("http://[::1]:80", "[::1]"),
        ("blob:https://app.example.com/6a1f", "example.com"),
    ] {
        assert_eq!(Host::of_url(url).unwrap().site().as_str(), site, "{url}");
    }
}

#[test]
fn only_web_pages_and_blank_ones_can_be_used() {
    for url in ["about:blank", "about:blank#top", "about:srcdoc"] {
        assert_eq!(Address::of(url), Ok(Address::Blank));
    }
    for url in [
        "file:///tmp/a.html",
        "chrome://settings",
        "chrome-extension://abc/popup.html",
        "view-source:https://example.com",
        " JavaScript:alert(1)",
        "data:text/html,hi",
        "about:settings",
        "blob:null/6a1f",
        "blob:chrome-extension://abc/6a1f",
        "blob:about:blank",
    ] {
        assert!(matches!(Address::of(url), Err(AddressError::Scheme(_))), "{url}");
    }
    for url in ["blob:https://example.com/6a1f", "about:srcdoc"] {
        assert!(Address::to_open(&url.parse().unwrap()).is_err(), "{url}");
    }
}

#[test]
fn patterns_are_read_as_people_type_them() {
    for (typed, pattern) in
        [(" Example.COM ", "example.com"), ("https://mail.example.com/u/0", "mail.example.com"), ("::1", "[::1]")]
    {
        assert_eq!(typed.parse::<SitePattern>().unwrap().to_string(), pattern);
    }
    for typed in ["", "*.example.com", ".example.com", "a.com,b.com", "a b", "me@example.com", "/tmp", "file:///a"] {
        assert!(typed.parse::<SitePattern>().is_err(), "{typed}");
    }
}

#[test]
fn the_narrowest_rule_decides_unless_one_denies() {
    let rules = [("*", Access::ReadOnly), ("example.com", Access::Allow), ("docs.example.com", Access::ReadOnly)];
    assert_eq!(decide(&rules, "https://a.b.example.com:444"), FULL);
    assert_eq!(decide(&rules, "https://docs.example.com"), READS);
    assert_eq!(decide(&rules, "https://v2.docs.example.com"), FULL);
    assert_eq!(decide(&rules, "https://notexample.com"), READS);
    assert_eq!(decide(&[("github.io", Access::Allow)], "https://alice.github.io"), Verdict::Ask);
    for denied in ["*", "example.com"] {
        let rules = [(denied, Access::Deny), ("www.example.com", Access::Allow)];
        assert_eq!(decide(&rules, "https://www.example.com"), Verdict::Denied);
    }
}

#[test]
fn a_rule_that_names_a_port_covers_only_that_port() {
    for (rule, covered, not_covered) in [
        ("localhost:3000", "http://localhost:3000/a", "http://localhost:3001"),
        ("http://localhost:80/app", "http://localhost", "https://localhost"),
        ("[::1]:3000", "http://[::1]:3000", "http://[::1]"),
        ("https://example.com:443", "https://www.example.com", "https://example.com:8443"),
        ("mail.example.com:8443", "blob:https://mail.example.com:8443/6a1f", "https://mail.example.com"),
    ] {
        assert_eq!(decide(&[(rule, Access::Allow)], covered), FULL, "{rule}");
        assert_eq!(decide(&[(rule, Access::Allow)], not_covered), Verdict::Ask, "{rule}");
    }
    let rules = [("localhost", Access::Allow), ("localhost:1", Access::ReadOnly), ("localhost:2", Access::Deny)];
    let verdicts = [1, 2, 3].map(|port| decide(&rules, &format!("http://localhost:{port}")));
    assert_eq!(verdicts, [READS, Verdict::Denied, FULL]);
    for typed in ["*:3000", "localhost:70000", "localhost:http"] {
        assert!(typed.parse::<SitePattern>().is_err(), "{typed}");
    }
}

#[test]
fn on_this_computer_each_port_is_an_app_of_its_own() {
    for (url, granted, remembered) in [
        ("http://localhost:3000", "localhost:3000", "localhost:3000"),
        ("http://127.0.0.1", "127.0.0.1:80", "127.0.0.1:80"),
        ("http://0.0.0.0:8000", "0.0.0.0:8000", "0.0.0.0:8000"),
        ("https://www.example.com:8443", "example.com", "example.com:8443"),
        ("https://www.example.com", "example.com", "example.com"),
    ] {
        let host = Host::of_url(url).unwrap();
        assert_eq!([host.site_to_grant().as_str(), host.site_to_remember().as_str()], [granted, remembered]);
    }
}

#[test]
fn the_wildcard_never_covers_a_sensitive_site() {
    for url in ["https://www.paypal.com", "https://eu-west-1.console.aws.amazon.com", "https://first.bank"] {
        assert_eq!(decide(&[("*", Access::Allow)], url), Verdict::Ask, "{url}");
    }
    assert_eq!(decide(&[("*", Access::Allow)], "https://www.amazon.com"), FULL);
    assert_eq!(decide(&[("paypal.com", Access::Allow)], "https://www.paypal.com"), FULL);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_site_rule_covers_its_subdomains_and_no_look_alike(name in "q[a-z]{6}", other in "[a-z]{1,8}", port in 1u16..) {
        let site = format!("{name}.com");
        let rules = [(site.as_str(), Access::Allow)];
        prop_assert_eq!(decide(&rules, &format!("https://{other}.{}:{port}/", site.to_uppercase())), FULL);
        for look_alike in [
            format!("{other}{site}"),
            format!("{site}.{other}.net"),
            format!("{site}@{other}.net"),
            format!("{other}.net/{site}"),
            format!("{other}.net\\@{site}"),
        ] {
            prop_assert_eq!(decide(&rules, &format!("https://{look_alike}")), Verdict::Ask);
        }
    }

    #[test]
    fn adding_a_denial_never_loosens(
        rules in prop::collection::vec(("\\*|([ab]\\.)?[xy]\\.example", any::<bool>()), 0..6),
        denied in "\\*|([ab]\\.)?[xy]\\.example",
        url in "https://([abc]\\.)?[xyz]\\.example",
    ) {
        let access = |acts| if acts { Access::Allow } else { Access::ReadOnly };
        let mut rules: Vec<_> = rules.iter().map(|(site, acts)| (site.as_str(), access(*acts))).collect();
        let before = decide(&rules, &url);
        rules.push((&denied, Access::Deny));
        let is_covered = denied.parse::<SitePattern>().unwrap().covers(&Host::of_url(&url).unwrap());
        prop_assert_eq!(decide(&rules, &url), if is_covered { Verdict::Denied } else { before });
    }

    #[test]
    fn a_pattern_reads_back_as_itself(typed in "[a-zA-Z0-9.:/*é_-]{0,16}") {
        if let Ok(pattern) = typed.parse::<SitePattern>() {
            prop_assert_eq!(pattern.to_string().parse::<SitePattern>(), Ok(pattern));
        }
    }
}
