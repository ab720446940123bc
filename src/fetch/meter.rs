//! How a download shows its progress.

/// Is told the bytes so far, and the bytes in all if the server says.
pub type Meter<'a> = Box<dyn Fn(u64, Option<u64>) + 'a>;
/// Makes the meter for the download of an address.
pub type Meters<'a> = &'a dyn Fn(&str) -> Meter<'a>;
