//! From a URL to where to connect and what to send.

use anyhow::{Context, Result, bail, ensure};
use http::Uri;
use percent_encoding::{CONTROLS, utf8_percent_encode};

pub struct Target {
    pub host: String,
    pub port: u16,
    pub request: String,
}

impl Target {
    pub fn parse(url: &str) -> Result<Self> {
        // `Uri` refuses spaces and line ends, so no part of one can add a header to the request.
        let uri: Uri = url.parse().context("not a valid URL")?;
        match uri.scheme_str() {
            Some("http") => {}
            Some(scheme) => bail!("{scheme} is not supported, only plain http"),
            None => bail!("a URL must start with http://"),
        }
        let authority = uri.authority().context("the URL has no host")?;
        ensure!(!authority.host().is_empty(), "the URL has no host");
        let port = match authority.as_str().strip_prefix(authority.host()) {
            _ if authority.as_str().contains('@') => bail!("a user name is not supported"),
            Some("" | ":") => 80,
            _ => authority.port_u16().context("the port is not a number up to 65535")?,
        };
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let path = format!("{}{query}", uri.path());
        let request = format!(
            "GET {} HTTP/1.1\r\n\
             Host: {authority}\r\n\
             User-Agent: coro-http_get\r\n\
             Accept-Encoding: identity\r\n\
             Connection: close\r\n\r\n",
            utf8_percent_encode(&path, CONTROLS),
        );
        // The brackets around an IPv6 address belong to the URL.
        Ok(Self { host: authority.host().trim_matches(['[', ']']).into(), port, request })
    }
}
