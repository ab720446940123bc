//! A language model's files, from a folder or from huggingface.co.

use sensemill_base::{Error, Result};

#[cfg(all(feature = "transformers", feature = "fetch"))]
use super::hub::fetch;
pub use super::meter::{Meter, Meters};
use crate::substitute::{Estimator, Injection, Pattern, Precision};

#[cfg(all(feature = "transformers", not(feature = "fetch")))]
fn fetch(name: &str, _: &[&str], _: Meters) -> Result<std::path::PathBuf> {
    Err(Error::Failed(format!("`{name}` is no folder, and downloading a model needs the cargo feature `fetch`")))
}

#[cfg(feature = "transformers")]
pub fn open(
    name: &str,
    precision: Precision,
    injection: Injection,
    pattern: Pattern,
    meters: Meters,
) -> Result<Box<dyn Estimator>> {
    use std::path::Path;

    use sensemill_base::AtPath;

    use crate::substitute::transformer::{FILES, Transformer};

    let folder = if Path::new(name).is_dir() { name.into() } else { fetch(name, &FILES, meters)? };
    let [config, tokenizer, weights] = FILES.map(|file| {
        let path = folder.join(file);
        if !path.exists() {
            return Err(Error::bad_file(&folder, format!("no {file}; a model's folder holds {}", FILES.join(", "))));
        }
        // SAFETY: nothing changes a model's files in place; the cache replaces them by renaming.
        let mapped = std::fs::File::open(&path).and_then(|file| unsafe { memmap2::Mmap::map(&file) });
        mapped.map(bytes::Bytes::from_owner).at(&path)
    });
    let model = Transformer::load([config?, tokenizer?, weights?], precision, injection, pattern);
    Ok(Box::new(model.map_err(|(file, cause)| Error::bad_file(&folder.join(file), cause))?))
}

#[cfg(not(feature = "transformers"))]
pub fn open(name: &str, _: Precision, _: Injection, _: Pattern, _: Meters) -> Result<Box<dyn Estimator>> {
    Err(Error::Failed(format!(
        "this sensemill was built without language models, so it cannot run `{name}`. Install it with its default \
         features (`cargo install --path .`), or use the model `thesaurus` or `vectors`"
    )))
}
