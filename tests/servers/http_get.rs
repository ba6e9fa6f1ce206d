//! `http_get` against scripted servers on std's sockets, and beside `curl` against Python's.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use socket2::{Domain, SockRef, Socket, Type};

use crate::programs::{PATIENCE, Process, example, random_bytes};

const OK: &str = "HTTP/1.1 200 OK\r\n";
const CHUNKED: &str = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

/// Serves one connection: reads the request, and gives it to `script`. Gives the URL.
fn mock(script: impl FnOnce(&TcpStream, String) -> io::Result<()> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (stream, _) = listener.accept()?;
        stream.set_nodelay(true)?;
        let (mut reader, mut request) = (BufReader::new(&stream), String::new());
        while !request.ends_with("\r\n\r\n") && reader.read_line(&mut request)? > 0 {}
        script(&stream, request)
    });
    url
}

/// Sends `response` and closes.
fn closing(response: impl Into<Vec<u8>>) -> String {
    let response = response.into();
    mock(move |mut stream, _| stream.write_all(&response))
}

/// Sends `response` in pieces of `step` bytes, and leaves the closing to the client.
fn lingering(response: impl Into<Vec<u8>>, step: usize) -> String {
    let response = response.into();
    mock(move |mut stream, _| {
        for piece in response.chunks(step) {
            stream.write_all(piece)?;
            thread::sleep(Duration::from_millis(1));
        }
        stream.read(&mut [0]).map(drop)
    })
}

fn sized(body: &[u8]) -> Vec<u8> {
    [format!("{OK}Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(example("http_get"));
    command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

#[track_caller]
fn fetched(arguments: &[&str]) -> Vec<u8> {
    let output = command(arguments).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", stderr(&output));
    output.stdout
}

#[track_caller]
fn assert_fails(options: &[&str], url: &str, reason: &str) {
    let output = command(options).arg(url).output().unwrap();
    let error = stderr(&output);
    assert_eq!(output.status.code(), Some(1), "{reason}: {error}");
    let cause = error.strip_prefix(&format!("http_get: {}: ", url.escape_debug()));
    assert!(cause.is_some_and(|cause| cause.contains(reason)), "{reason}: {error}");
    assert_eq!(output.stdout, b"");
}

#[test]
fn each_framing_keeps_every_byte() {
    let body = random_bytes(1, 300_000);
    let mut chunked = CHUNKED.as_bytes().to_vec();
    for chunk in body.chunks(0xABCD) {
        chunked.extend([format!("{:X}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    chunked.extend(b"0\r\n\r\n");
    assert!(fetched(&[&lingering(sized(&body), 50_000)]) == body);
    assert!(fetched(&[&lingering(chunked, 50_000)]) == body);
    assert!(fetched(&[&closing([b"HTTP/1.0 200 OK\r\n\r\n", &body[..]].concat())]) == body);
}

#[test]
fn a_response_ends_where_it_says_however_it_is_split() {
    let interim = "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n";
    for (response, body) in [
        (format!("{CHUNKED}2;a=\"b\"\r\nhi\r\n02\r\n\r\n\r\n0;c\r\nSum: 1\r\n\r\n"), "hi\r\n"),
        (format!("{OK}content-length: 9\r\ntransfer-encoding: Chunked\r\n\r\n0\r\n\r\n"), ""),
        (format!("{interim}{OK}Content-Length: 2\r\n\r\nhi"), "hi"),
        (format!("{OK}Content-Length: 2, 2\r\nContent-Length: 2\r\n\r\nhi, and more"), "hi"),
        (format!("{OK}Content-Length: 0\r\n\r\n"), ""),
        ("HTTP/1.1 200\nContent-Length: 2\n\nhi".into(), "hi"),
        ("HTTP/1.1 204 No Content\r\n\r\n".into(), ""),
        ("HTTP/1.1 304 Not Modified\r\nContent-Length: 5\r\n\r\n".into(), ""),
    ] {
        for step in [1, usize::MAX] {
            assert_eq!(fetched(&[&lingering(&*response, step)]), body.as_bytes(), "{response}");
        }
    }
}

#[test]
fn folded_headers_are_unfolded() {
    for rest in [
        "Note: a\r\n b\r\n\tc\r\nContent-Length: 2\r\n\r\nhi",
        "Content-Length:\r\n 2,\n\t2\r\n \r\n\r\nhi",
        "Note: a\r\n Content-Length: 1\r\nContent-Length: 2\r\n\r\nhi",
        "Transfer-Encoding:\r\n chunked\r\n\r\n2\r\nhi\r\n0\r\nSum: 1\r\n 2\r\n\r\n",
    ] {
        assert_eq!(fetched(&[&lingering(format!("{OK}{rest}"), usize::MAX)]), b"hi", "{rest}");
    }
    for (response, reason) in [
        (format!("{OK}Content-Length: 1\r\n 2\r\n\r\n"), "invalid Content-Length: 1 2"),
        (format!("{OK} Content-Length: 0\r\n\r\n"), "not a valid HTTP response"),
        ("HTTP/1.1 301 Moved\r\nLocation: /a \r\n\t b\r\n\r\n".into(), "a redirect to /a b,"),
    ] {
        assert_fails(&[], &closing(response), reason);
    }
}

#[test]
fn a_response_cut_off_anywhere_is_an_error() {
    let chunked = format!("{CHUNKED}2\r\nhi\r\n0\r\nA: b\r\n\r\n").into_bytes();
    for response in [sized(b"hello"), chunked] {
        for length in 0..response.len() {
            assert_fails(&[], &closing(&response[..length]), "cut off");
        }
    }
    let reset = mock(|mut stream, _| {
        write!(stream, "{OK}\r\nthe start")?;
        SockRef::from(stream).set_linger(Some(Duration::ZERO))
    });
    assert_fails(&[], &reset, "reset");
}

#[test]
fn a_bad_response_is_an_error() {
    for (response, reason) in [
        (format!("{CHUNKED}xyz\r\n"), "invalid chunk size"),
        (format!("{CHUNKED}\r\n\r\n"), "invalid chunk size"),
        (format!("{CHUNKED}10000000000000000\r\n"), "invalid chunk size"),
        (format!("{CHUNKED}1\r\nhi\r\n0\r\n\r\n"), "a chunk does not end"),
        (format!("{OK}Content-Length: 1\r\nContent-Length: 2\r\n\r\nhi"), "conflicting"),
        (format!("{OK}Content-Length: +2\r\n\r\nhi"), "invalid Content-Length"),
        (format!("{OK}Content-Length: -1\r\n\r\n"), "invalid Content-Length"),
        (format!("{OK}Transfer-Encoding: gzip, chunked\r\n\r\n"), "Transfer-Encoding: gzip"),
        ("hello\r\n\r\n".into(), "not a valid HTTP response"),
        ("HTTP/1.1 101 Switching Protocols\r\n\r\n".into(), "status 101"),
        ("HTTP/1.1 404 Not Found\r\n\r\nsorry".into(), "status 404 Not Found"),
        ("HTTP/1.1 301 Moved\r\nLocation: /new\r\n\r\n".into(), "a redirect to /new"),
    ] {
        assert_fails(&[], &closing(response), reason);
    }
}

#[test]
fn sizes_are_limited() {
    for response in [
        format!("{OK}Content-Length: 4\r\n\r\nfour"),
        format!("{CHUNKED}2\r\nfo\r\n2\r\nur\r\n0\r\n\r\n"),
        format!("{OK}\r\nfour"),
    ] {
        assert_eq!(fetched(&["--max-size=4", &closing(&*response)]), b"four");
        assert_fails(&["--max-size=3"], &lingering(response, usize::MAX), "larger than 3 bytes");
    }
    let (line, lines) = ("a".repeat(70_000), "A: b\r\n".repeat(12_000));
    for (response, reason) in [
        (format!("{OK}Content-Length: 67108865\r\n\r\n"), "larger than 67108864 bytes"),
        (format!("{CHUNKED}1\r\na\r\nffffffffffffffff\r\n"), "larger than 67108864 bytes"),
        (format!("{OK}{line}"), "in the headers: more than 65536 bytes"),
        (format!("{OK}{lines}"), "in the headers: more than 65536 bytes"),
        (format!("{CHUNKED}1;{line}"), "before a chunk: more than 65536 bytes"),
        (format!("{CHUNKED}0\r\n{lines}"), "in the trailers: more than 65536 bytes"),
    ] {
        assert_fails(&[], &lingering(response, usize::MAX), reason);
    }
}

#[test]
fn a_silent_or_dripping_server_times_out() {
    assert_fails(&["--timeout=1"], &lingering("", 1), "timed out after 1s");
    assert_fails(&["--timeout=1"], &lingering(sized(&[0; 20_000]), 1), "timed out after 1s");
}

#[test]
fn a_bad_url_is_refused() {
    let url = closing(sized(b"should not be fetched"));
    for (url, reason) in [
        (url.replace("http", "https"), "https is not supported"),
        (url.replace("http://", ""), "must start with http://"),
        (url.replace("//", "//user:secret@"), "user name"),
        (format!("{url}0000"), "the port"),
        (format!("{url}/a\r\nExtra:1"), "not a valid URL"),
        (format!("{url}/?a\nExtra:1"), "not a valid URL"),
        (format!("{url}\r\nExtra/"), "not a valid URL"),
        (format!("{url}/a b"), "not a valid URL"),
    ] {
        assert_fails(&[], &url, reason);
    }
}

#[test]
fn the_request_names_the_path_and_host() {
    for (rest, path) in [("", "/"), ("?q", "/?q"), ("/é%0D%0A?a=b#part", "/%C3%A9%0D%0A?a=b")] {
        let url = mock(|mut stream, request| stream.write_all(&sized(request.as_bytes())));
        let request = String::from_utf8(fetched(&[&format!("{url}{rest}")])).unwrap();
        let start = format!("GET {path} HTTP/1.1\r\nHost: {}\r\n", &url["http://".len()..]);
        assert!(request.starts_with(&start), "{request}");
    }
}

#[test]
fn a_failure_hides_no_other_url() {
    // Bound but not listening, so that the port refuses and nobody else can take it.
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let refused = format!("http://{}", socket.local_addr().unwrap().as_socket().unwrap());
    let (first, cut, last) = (closing(sized(b"a")), closing(OK), closing(sized(b"b")));
    let output = command(&[&refused, &first, &cut, &last]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stdout, b"ab");
    let errors = stderr(&output);
    assert!(errors.contains(&format!("{refused}: cannot connect: Connection refused")), "{errors}");
    assert!(errors.contains(&format!("{cut}: in the headers")), "{errors}");
}

#[test]
fn fetches_overlap_up_to_the_limit_and_print_in_order() {
    // The first server answers once the second has, and says whether that happened.
    let pair = |patience| {
        let (done, wait) = mpsc::channel();
        let first = mock(move |mut stream, _| {
            let overlapped = wait.recv_timeout(patience).is_ok();
            stream.write_all(&sized(if overlapped { b"together, " } else { b"alone, " }))
        });
        let second = mock(move |mut stream, _| {
            stream.write_all(&sized(b"second"))?;
            done.send(()).map_err(io::Error::other)
        });
        [first, second]
    };
    let [first, second] = pair(PATIENCE);
    assert_eq!(fetched(&[&first, &second]), b"together, second");
    let [first, second] = pair(Duration::from_millis(300));
    assert_eq!(fetched(&["--jobs=1", &first, &second]), b"alone, second");
}

#[test]
fn a_slow_reader_of_the_output_causes_no_timeout() {
    let body = random_bytes(2, 1 << 20);
    let (first, second) = (closing(sized(&body)), lingering(sized(&body), 8 << 10));
    let child = command(&["--timeout=2", &first, &second]).spawn().unwrap();
    thread::sleep(Duration::from_millis(2500));
    let output = child.wait_with_output().unwrap();
    assert!(output.stdout == body.repeat(2), "{}", stderr(&output));
}

#[test]
fn a_closed_or_full_output_is_no_panic() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let closed = command(&[&closing(sized(b"hi"))]).stdout(writer).output().unwrap();
    assert_eq!((closed.status.code(), &*stderr(&closed)), (Some(1), ""));

    let device = File::options().write(true).open("/dev/full").unwrap();
    let full = command(&[&closing(sized(b"hi"))]).stdout(device).output().unwrap();
    assert_eq!(full.status.code(), Some(1));
    assert!(stderr(&full).contains("No space left"), "{}", stderr(&full));
}

#[test]
#[ignore = "needs curl and python3"]
fn it_gets_the_same_bytes_as_curl_from_python() {
    let folder = tempfile::tempdir().unwrap();
    let large = random_bytes(3, 5 << 20);
    for (name, bytes) in [("large", &large[..]), ("empty", b""), ("a é.txt", b"one\r\ntwo\n")] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let python = Command::new("python3")
        .args(["-u", "-m", "http.server", "--bind", "127.0.0.1", "0"])
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut python = Process(python.expect("python3 should start"));
    let mut banner = String::new();
    BufReader::new(python.0.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
    let root = banner.split(['(', ')']).nth(1).expect("the banner should hold the URL");

    let urls = ["large", "", "empty", "a%20%C3%A9.txt?q=1"].map(|path| format!("{root}{path}"));
    let curl = Command::new("curl").args(["-q", "-fsS", "--noproxy", "*"]).args(&urls).output();
    let curl = curl.expect("curl should start");
    assert!(curl.status.success() && curl.stdout.starts_with(&large), "{}", stderr(&curl));
    assert!(fetched(&urls.each_ref().map(String::as_str)) == curl.stdout);
    assert_fails(&[], &format!("{root}missing"), "status 404");
}
