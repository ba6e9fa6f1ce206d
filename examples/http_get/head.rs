//! What a response's status line and headers say about its body.

use anyhow::{Context, Result, bail, ensure};
use httparse::{EMPTY_HEADER, Header, Response};

/// How the end of a body is marked.
pub enum Framing {
    Length(u64),
    Chunks,
    Close,
}

/// Gives `None` for an interim response, which the real one follows.
pub fn parse(head: &[u8]) -> Result<Option<Framing>> {
    let head = &unfold(head);
    let lines = head.iter().filter(|&&byte| byte == b'\n').count();
    let mut headers = vec![EMPTY_HEADER; lines];
    let mut response = Response::new(&mut headers);
    let parsed = response.parse(head).context("not a valid HTTP response")?;
    let code = response.code.filter(|_| parsed.is_complete());
    let code = code.context("not a valid HTTP response")?;
    match code {
        100 | 102..200 => Ok(None),
        204 | 304 => Ok(Some(Framing::Length(0))),
        200..300 => framing(response.headers).map(Some),
        300..400 if let Some(location) = values(response.headers, "location").next() => {
            bail!("status {code}: a redirect to {}, which is not followed", location.escape_ascii())
        }
        _ => bail!("status {code} {}", response.reason.unwrap_or_default()),
    }
}

/// A line that starts with a blank continues the header above. RFC 9112 §5.2 has a client replace
/// each such fold with a space.
fn unfold(head: &[u8]) -> Vec<u8> {
    let mut unfolded = Vec::new();
    for (number, line) in head.split_inclusive(|&byte| byte == b'\n').enumerate() {
        let blanks = line.iter().take_while(|byte| b" \t".contains(byte)).count();
        // The status line is no header, so the line after it cannot continue it.
        if number > 1 && blanks > 0 {
            unfolded.truncate(unfolded.trim_ascii_end().len());
            unfolded.push(b' ');
            unfolded.extend(&line[blanks..]);
        } else {
            unfolded.extend(line);
        }
    }
    unfolded
}

fn framing(headers: &[Header]) -> Result<Framing> {
    // A transfer coding overrides any length.
    let codings: Vec<_> = items(headers, "transfer-encoding").collect();
    match codings[..] {
        [] => {}
        [coding] if coding.eq_ignore_ascii_case(b"chunked") => return Ok(Framing::Chunks),
        _ => bail!("unsupported Transfer-Encoding: {}", codings.join(&b',').escape_ascii()),
    }
    let mut lengths = items(headers, "content-length").map(|text| {
        decimal(text).with_context(|| format!("invalid Content-Length: {}", text.escape_ascii()))
    });
    let Some(length) = lengths.next().transpose()? else { return Ok(Framing::Close) };
    for other in lengths {
        ensure!(other? == length, "conflicting Content-Length values");
    }
    Ok(Framing::Length(length))
}

fn values<'a>(headers: &[Header<'a>], name: &str) -> impl Iterator<Item = &'a [u8]> {
    let named = headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
    named.map(|header| header.value)
}

/// A repeated header means the same as one with a list.
fn items<'a>(headers: &[Header<'a>], name: &str) -> impl Iterator<Item = &'a [u8]> {
    values(headers, name).flat_map(|list| list.split(|&byte| byte == b',')).map(<[u8]>::trim_ascii)
}

/// `parse` alone would take a sign.
fn decimal(text: &[u8]) -> Option<u64> {
    str::from_utf8(text).ok().filter(|text| !text.starts_with('+'))?.parse().ok()
}
