//! The only way in which a level opens other files: its templates and level files.

use std::path::{Path, PathBuf};

use crate::file_text::{decode, load};
use crate::{ImportError, limits};

/// Opens the files that a level names, within one limit on their size.
pub(crate) struct LinkedFiles<'a> {
    level: Option<&'a Path>,
    /// The size of all that was read so far.
    bytes: usize,
    pub(crate) opened: Vec<PathBuf>,
}

pub(crate) enum LinkedFile {
    Found {
        file: PathBuf,
        text: String,
    },
    /// Why the file was not opened.
    Missing(String),
}

impl<'a> LinkedFiles<'a> {
    pub(crate) fn new(level: Option<&'a Path>, text: &str) -> Self {
        Self {
            level,
            bytes: text.len(),
            opened: Vec::new(),
        }
    }

    /// Opens a regular file that has one of the extensions, and a name relative to the level.
    pub(crate) fn open(
        &mut self,
        name: &str,
        extensions: &[&str],
    ) -> Result<LinkedFile, ImportError> {
        let file = match self.locate(name, extensions) {
            Ok(file) => file,
            Err(reason) => return Ok(LinkedFile::Missing(reason)),
        };
        let bytes = load(&file).map_err(|error| error.in_file(&file))?;
        self.bytes += bytes.len();
        limits::BYTES.check(self.bytes)?;
        let text = decode(&bytes).into_owned();
        self.opened.push(file.clone());
        Ok(LinkedFile::Found { file, text })
    }

    fn locate(&self, name: &str, extensions: &[&str]) -> Result<PathBuf, String> {
        let folder = self
            .level
            .and_then(Path::parent)
            .ok_or("the level was read from bytes")?;
        let name = name.replace('\\', "/");
        // This covers URLs, drive letters and network shares, on every system.
        if name.starts_with('/') || name.contains(':') {
            return Err("its name is not relative to the level".to_owned());
        }
        let extension = name.rsplit_once('.').unwrap_or_default().1;
        if !extensions
            .iter()
            .any(|known| known.eq_ignore_ascii_case(extension))
        {
            return Err(format!(
                "its name does not end in .{}",
                extensions.join(" or .")
            ));
        }
        let file = folder.join(name);
        if !file
            .metadata()
            .map_err(|error| error.to_string())?
            .is_file()
        {
            return Err("it is not a regular file".to_owned());
        }
        Ok(file)
    }
}
