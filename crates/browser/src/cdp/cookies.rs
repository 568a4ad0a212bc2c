use serde::{Deserialize, Serialize};

use super::{Done, commands, received};

commands! {
    "Network.getCookies" GetCookies { urls: Vec<String> } => Cookies;
    "Network.setCookie" SetCookie {
        url: String, name: String, value: String, domain: Option<String>, path: String, secure: bool, http_only: bool,
        same_site: Option<String>, expires: Option<f64>, partition_key: Option<PartitionKey>,
    } => Done;
    "Network.deleteCookies" DeleteCookies {
        name: String, domain: String, path: String, partition_key: Option<PartitionKey>,
    } => Done;
}

received! {
    Cookies { cookies: Vec<Cookie> }
    Cookie {
        name: String,
        value: String,
        /// With a leading dot if subdomains share it.
        domain: String,
        path: String,
        /// Seconds since 1970, unless it ends with the session.
        expires: f64,
        session: bool,
        http_only: bool,
        secure: bool,
        same_site: Option<String>,
        partition_key: Option<PartitionKey>,
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PartitionKey {
    top_level_site: String,
    has_cross_site_ancestor: bool,
}
