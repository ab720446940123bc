//! A build in other programs' formats, and the one way in which any result reaches a file.
//!
//! A format is a file here that defines `FORMAT`, and a line in the list below. `taxo.rs` is the shortest. If sensemill
//! reads the format too, the code that spells it goes beside its reader in `formats`.

mod concepts;
mod format;
mod forms;
mod guard;
mod synonyms;

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};

pub use self::format::ExportOptions;
use self::format::{Format, Layout, Source};
pub use self::guard::Guard;
use crate::formats::output::Sink;
use crate::lexicon::Lexicon;

macro_rules! formats {
    ($($module:ident,)*) => {
        $(mod $module;)*
        const FORMATS: &[Format] = &[$($module::FORMAT),*];
    };
}

// A format is a file that defines `FORMAT`, and a line here.
formats! {
    jobimtext,
    lmf,
    skos,
    solr,
    review,
    glossary,
    csv,
    word2vec,
    sensegram,
    taxo,
    graphviz,
    conllu,
    lexicon,
}

const DEFAULT_FOLDER: &str = "export";

impl ExportOptions {
    /// The name of each format.
    pub fn formats() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|format| format.name)
    }

    /// Whether the export goes to standard output: it is one file, and `to` names none.
    pub fn is_printed(&self) -> bool {
        self.to.is_none()
            && self.chosen().is_ok_and(|format| matches!(format.layout, Layout::File | Layout::FileOfTable))
    }

    fn chosen(&self) -> Result<&'static Format> {
        FORMATS.iter().find(|format| format.name == self.format).ok_or_else(|| {
            let names = Vec::from_iter(Self::formats()).join(", ");
            Error::Usage(format!("there is no format `{}`; the choices are: {names}", self.format))
        })
    }
}

impl Lexicon {
    /// Writes the build in another program's format, and gives the files that it wrote. `advance` is told of each
    /// further number of bytes.
    ///
    /// If a file would replace an input of the build, or lie in a store, none is written.
    pub fn export(&self, options: &ExportOptions, advance: &dyn Fn(u64)) -> Result<Vec<PathBuf>> {
        let build = self.build();
        let (format, guard) =
            (options.chosen()?, Guard::sparing([build.folder()].into_iter().chain(options.terms.as_deref())));
        options.check()?;
        let write = |part: &str, file: Option<&Path>| {
            guard.write(file, |path, out| {
                let mut out = BufWriter::with_capacity(1 << 20, Counted { out, advance });
                (format.write)(&self.source(options, part), &mut Sink { path, out: &mut out })?;
                out.flush().at(path)
            })
        };
        let Some((parts, ending)) = format.parts(build, &options.tables)? else {
            return write("", options.to.as_deref()).map(|()| Vec::from_iter(options.to.clone()));
        };
        let folder = options.to.as_deref().unwrap_or(Path::new(DEFAULT_FOLDER));
        let files: Vec<PathBuf> = parts.iter().map(|part| folder.join(format!("{part}{ending}"))).collect();
        files.iter().try_for_each(|file| guard.check(file))?;
        fs::create_dir_all(folder).at(folder)?;
        parts.iter().zip(&files).try_for_each(|(part, file)| write(part, Some(file)))?;
        Ok(files)
    }

    /// The bytes of an export of one file. Of `to`, only the ending counts, and nothing is written.
    pub fn exported(&self, options: &ExportOptions) -> Result<Vec<u8>> {
        let (format, mut bytes) = (options.check().and(options.chosen())?, Vec::new());
        if format.parts(self.build(), &options.tables)?.is_some() {
            return Err(Error::Usage(format!("`{}` is several files", format.name)));
        }
        let path = options.to.as_deref().unwrap_or(Path::new(format.name));
        (format.write)(&self.source(options, ""), &mut Sink { path, out: &mut bytes }).map(|()| bytes)
    }

    fn source<'a>(&'a self, options: &'a ExportOptions, part: &'a str) -> Source<'a> {
        Source { lexicon: self, build: self.build(), tables: self.tables(), options, part }
    }
}

struct Counted<'a> {
    out: &'a mut dyn Write,
    advance: &'a dyn Fn(u64),
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&written| (self.advance)(written as u64))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
