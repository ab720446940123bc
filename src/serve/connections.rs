//! Takes connections, and keeps idle ones from using up the process's file descriptors.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, getrlimit};
use tokio::sync::Semaphore;

/// For the head of a connection's first request, and of each next one.
const IDLE_TIME: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(50);
const MOST_DESCRIPTORS: u64 = 1 << 20;

pub async fn accept(listener: TcpListener, app: axum::Router) -> io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).min(MOST_DESCRIPTORS) as usize;
    // The rest are for the build's files.
    let places = Arc::new(Semaphore::new(descriptors * 3 / 4));
    loop {
        let place = places.clone().acquire_owned().await.map_err(io::Error::other)?;
        // A client gave up, or descriptors ran out. Neither lasts.
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE_TIME)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(app.clone().layer(axum::Extension(peer))));
        tokio::spawn(async move {
            _ = connection.await;
            drop(place);
        });
    }
}
