use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::path::PathBuf;

use super::output::Output;
use crate::serve::{Hosts, Images, Site, WIKIPEDIA_API, serve};
use crate::{EditsFile, Error, Lexicon, Result};

/// Explore and review a build in the browser, or through a JSON API
#[derive(clap::Args)]
pub struct Args {
    /// The folder of a build
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Let the page accept and reject claims, and keep those decisions in this edits file
    #[arg(long, value_name = "FILE")]
    edits: Option<PathBuf>,
    /// The port to listen on; 0 for any that is free
    #[arg(long, value_name = "N", default_value_t = 8765)]
    port: u16,
    /// The address to listen on. Whoever can reach it can read the build
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A name, besides localhost, that clients may call the server by; repeatable
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Show pictures for senses. This sends the words that you look at to Wikipedia, or to this MediaWiki API
    #[arg(long, value_name = "URL", num_args = 0..=1, default_missing_value = WIKIPEDIA_API)]
    images: Option<String>,
    /// Offers substitutes, as for `sensemill substitute` [default: the build's own model, or else its thesaurus]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The most that is kept of the rows and senses that were read
    #[arg(long, value_name = "SIZE", default_value = "1GiB")]
    memory: bytesize::ByteSize,
    #[command(flatten)]
    output: Output,
}

#[derive(serde::Serialize)]
struct Listening {
    url: String,
}

impl std::fmt::Display for Listening {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(out, "{}", self.url)
    }
}

pub fn run(Args { out, edits, port, host, allow_host, images, model, memory, output }: Args) -> Result<()> {
    let images = images.as_deref().map(Images::new).transpose()?;
    let lexicon = Lexicon::open_with_cache(out, memory.as_u64() as usize)?;
    let edits = edits.map(|file| EditsFile::open(file, &lexicon)).transpose()?;
    let site = Site::new(lexicon, Hosts { listening_on: host, names: allow_host }, images, model, edits)?;
    let refused =
        |cause| Error::Failed(format!("cannot listen on {host}, port {port}: {cause}; choose another with --port"));
    let listener = TcpListener::bind((host, port)).map_err(refused)?;
    output.print(&Listening { url: format!("http://{}/", listener.local_addr().map_err(refused)?) })?;
    eprintln!("serving until Ctrl-C");
    serve(listener, site)
}
