//! A web server of a test's own, on the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

/// The lines of its head.
pub struct Request(Vec<String>);

impl Request {
    pub fn read(stream: &TcpStream) -> Self {
        Self(BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect())
    }

    pub fn path(&self) -> &str {
        self.0[0].split(' ').nth(1).unwrap()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.0.iter().filter_map(|line| line.split_once(": "));
        headers.find(|header| header.0.eq_ignore_ascii_case(name)).map(|header| header.1)
    }
}

/// Gives the server's address. Each connection gets one answer.
pub fn serve(mut answer: impl FnMut(&Request) -> Vec<u8> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let answer = answer(&Request::read(&stream));
            stream.write_all(&answer).ok();
        }
    });
    address
}

/// More lines of the head may follow the status.
pub fn response(status: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.as_ref().len());
    [head.as_bytes(), body.as_ref()].concat()
}
