//! Classifies a key by its name, to decide whether its value is a credential.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    /// A credential whatever it looks like: `password`, `access_token`.
    Secret,
    /// A credential unless it is a plain word: `token`.
    Token,
    /// A credential only if long and opaque: `session`, `sig`.
    MaybeSecret,
    /// `code`, which may be an OAuth code in a URL or form, but is nearly always harmless elsewhere.
    Code,
    Authorization,
    Cookie,
    SetCookie,
    /// A record id or paging cursor, which is not masked merely because it looks like a credential.
    Identifier,
    /// `name`, as in `name="csrf" value="…"`.
    Name,
    /// `value` or `content`, which is classified by the `name` before it.
    Value,
    Other,
}

pub(super) const MAX_KEY_BYTES: usize = 96;

impl Key {
    pub(super) fn of(name: &str) -> Self {
        let name = &name.as_bytes()[name.len().saturating_sub(MAX_KEY_BYTES)..];
        let mut lower = [0; MAX_KEY_BYTES];
        lower[..name.len()].copy_from_slice(name);
        lower.make_ascii_lowercase();
        let mut words = LastWords { name, lower: &lower, end: name.len() };
        let (mut last, mut before) = (words.previous(), words.previous());
        if matches!(last, b"confirmation" | b"confirm" | b"repeat" | b"again" | b"hash" | b"v") {
            (last, before) = (before, words.previous());
        }
        if (before, last) == (b"time", b"code") && words.previous() == b"one" {
            return Self::Secret;
        }
        Self::of_words(before, last)
    }

    fn of_words(before: &[u8], last: &[u8]) -> Self {
        match (before, last) {
            (b"has" | b"is" | b"show" | b"forgot" | b"needs" | b"requires", _) => Self::Other,
            (
                b"page" | b"next" | b"prev" | b"previous" | b"continuation" | b"pagination" | b"paging" | b"cursor"
                | b"sync" | b"skip" | b"delta" | b"scroll" | b"resumption",
                b"token" | b"key",
            )
            | (
                _,
                b"cursor" | b"after" | b"before" | b"next" | b"continuation" | b"pagetoken" | b"nexttoken"
                | b"skiptoken" | b"deltatoken",
            ) => Self::Identifier,
            (
                b"access" | b"refresh" | b"id" | b"auth" | b"api" | b"session" | b"bearer" | b"csrf" | b"xsrf"
                | b"security" | b"private" | b"oauth" | b"authenticity" | b"verification" | b"reset",
                b"token",
            )
            | (b"api" | b"secret" | b"private" | b"access" | b"auth" | b"signing" | b"subscription", b"key")
            | (b"card" | b"cc", b"number" | b"num" | b"no" | b"code" | b"csc" | b"pin")
            | (b"security" | b"verification" | b"otp" | b"mfa" | b"fa" | b"totp" | b"recovery", b"code")
            | (b"code", b"verifier")
            | (b"client", b"assertion")
            | (b"saml", b"response")
            | (
                _,
                b"password"
                | b"passwd"
                | b"pwd"
                | b"passphrase"
                | b"passcode"
                | b"secret"
                | b"apikey"
                | b"cvv"
                | b"cvc"
                | b"otp"
                | b"totp"
                | b"cardnumber"
                | b"accesstoken"
                | b"authtoken"
                | b"csrftoken"
                | b"csrfmiddlewaretoken"
                | b"phpsessid"
                | b"jsessionid",
            ) => Self::Secret,
            (_, b"token" | b"jwt" | b"csrf" | b"xsrf" | b"pass" | b"pw") => Self::Token,
            (b"session", b"id" | b"key")
            | (
                _,
                b"session" | b"sessionid" | b"sessid" | b"sid" | b"auth" | b"sig" | b"signature" | b"credential"
                | b"credentials" | b"bearer",
            ) => Self::MaybeSecret,
            (b"" | b"auth" | b"authorization" | b"device", b"code") => Self::Code,
            (_, b"authorization") => Self::Authorization,
            (b"set", b"cookie") => Self::SetCookie,
            (_, b"cookie" | b"cookies") => Self::Cookie,
            (
                _,
                b"id" | b"ids" | b"uuid" | b"guid" | b"sku" | b"ean" | b"gtin" | b"barcode" | b"imei" | b"timestamp",
            )
            | (_, b"order" | b"invoice" | b"tracking" | b"ticket" | b"serial" | b"reference")
            | (
                b"order" | b"invoice" | b"tracking" | b"ticket" | b"serial" | b"reference" | b"item" | b"transaction",
                b"number" | b"no" | b"nr",
            ) => Self::Identifier,
            (b"", b"name") => Self::Name,
            (b"", b"value" | b"content") => Self::Value,
            _ => Self::Other,
        }
    }
}

/// Reads the words of a name such as `user[apiKey2]` or `user%5Bapi_key%5D`, from last to first.
struct LastWords<'a> {
    name: &'a [u8],
    lower: &'a [u8],
    end: usize,
}

impl<'a> LastWords<'a> {
    /// Returns the previous word in lower case, or an empty slice if there is none.
    fn previous(&mut self) -> &'a [u8] {
        let name = self.name;
        let is_letter = |at: usize| name[at].is_ascii_alphabetic() && !name[at.saturating_sub(2)..at].contains(&b'%');
        let starts_word = |at: usize| {
            name[at].is_ascii_uppercase()
                && (name[at - 1].is_ascii_lowercase() || name.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        };
        let end = (0..self.end).rfind(|&at| is_letter(at)).map_or(0, |at| at + 1);
        self.end = (1..end).rfind(|&at| !is_letter(at - 1) || starts_word(at)).unwrap_or(0);
        &self.lower[self.end..end]
    }
}
