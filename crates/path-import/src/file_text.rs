//! From a file to its bytes, and from bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{ErrorKind, ImportError, limits};

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(crate) fn load(file: &Path) -> Result<Vec<u8>, ImportError> {
    let failed = |error| -> ImportError { ImportError::new(ErrorKind::Io { error }) };
    let opened = File::open(file).map_err(failed)?;
    let size = opened.metadata().map_err(failed)?.len();
    limits::BYTES.check(usize::try_from(size).unwrap_or(usize::MAX))?;
    let mut bytes: Vec<u8> = Vec::new();
    // A pipe reports no size.
    let most = limits::BYTES.most as u64 + 1;
    opened.take(most).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
