//! What to advise for each of Chrome's reasons for a failed page load.

pub(crate) const UNKNOWN_HTTPS_ERROR: &str = "Chrome gave no reason";
pub(crate) const SIGN_IN_PROMPT: &str = "net::ERR_INVALID_AUTH_CREDENTIALS";

pub(crate) fn load_error_advice(network_error: &str) -> &'static str {
    match network_error.trim_start_matches("net::ERR_") {
        "NAME_NOT_RESOLVED" => "Check the spelling of the host name.",
        "INVALID_AUTH_CREDENTIALS" => {
            "It asks for a password in the browser's own prompt; hand the tab over with ask_user."
        }
        UNKNOWN_HTTPS_ERROR => "Try again; if it is a certificate warning, only the person can choose to go on.",
        "INTERNET_DISCONNECTED" => "The computer is offline, or viewport has set the tab's network to offline.",
        "CONNECTION_REFUSED" => "Check the port, and that the server is running.",
        "HTTP_RESPONSE_CODE_FAILURE" => "The server sent an error status with no page; check the URL.",
        reason if reason.starts_with("CERT_") => "Its certificate is not trusted; only the person can choose to go on.",
        _ => "Check the URL, or try again.",
    }
}
