//! Sites that a rule for `*` never grants, such as banks and password managers.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Host;

/// Each name includes its subdomains.
const BUILT_IN: [(&str, &str); 3] = [
    (
        "password managers",
        "1password.com 1password.ca 1password.eu bitwarden.com bitwarden.eu dashlane.com keepersecurity.com \
         keepersecurity.eu lastpass.com nordpass.com pass.proton.me passwords.google.com roboform.com",
    ),
    (
        "banks and payment",
        "bank adyen.com alipay.com americanexpress.com bankofamerica.com barclays.co.uk binance.com capitalone.com \
         cash.app chase.com citi.com coinbase.com fidelity.com hsbc.co.uk hsbc.com ing.com klarna.com kraken.com \
         lloydsbank.co.uk lloydsbank.com monzo.com n26.com natwest.com pay.google.com payments.google.com paypal.com \
         revolut.com santander.com schwab.com squareup.com stripe.com usbank.com vanguard.com venmo.com \
         wallet.google.com wellsfargo.com wise.com",
    ),
    (
        "cloud consoles",
        "admin.google.com admin.microsoft.com cloud.digitalocean.com cloud.ibm.com cloud.oracle.com \
         console.aws.amazon.com console.cloud.google.com console.firebase.google.com console.hetzner.com \
         dash.cloudflare.com dashboard.heroku.com entra.microsoft.com portal.azure.com signin.aws.amazon.com",
    ),
];

/// The built-in categories, plus the person's own additions by category name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct SensitiveSites(BTreeMap<String, Vec<Host>>);

impl SensitiveSites {
    pub fn category_of(&self, host: &Host) -> Option<&str> {
        self.entries().find(|(_, domain)| host.is_within(domain)).map(|(category, _)| category)
    }

    pub fn hosts(&self) -> impl Iterator<Item = Host> {
        self.entries().map(|(_, domain)| Host::from_canonical(domain))
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        let built_in = BUILT_IN
            .into_iter()
            .flat_map(|(category, domains)| domains.split_ascii_whitespace().map(move |domain| (category, domain)));
        let added =
            self.0.iter().flat_map(|(category, hosts)| hosts.iter().map(|host| (category.as_str(), host.name())));
        built_in.chain(added)
    }
}
