//! Every file that the command writes: whole or not at all, and never over what it has read.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::Builder;

use crate::cli::Misuse;

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that is being written. It has no name until it is whole, so nothing stays of it, however
/// the command ends.
pub(crate) struct Draft {
    file: File,
    /// As it was given, and where its symbolic links lead.
    name: PathBuf,
    place: PathBuf,
}

impl Draft {
    pub(crate) fn new(name: &Path, inputs: &[PathBuf]) -> Result<Self> {
        if let Some(input) = inputs.iter().find(|input| is_same_file(name, input)) {
            let (name, input) = (name.display(), input.display());
            return Err(Misuse(format!(
                "{name}: the output would replace the input {input}; give it another file"
            ))
            .into());
        }
        ensure!(
            name.is_file() || !name.exists(),
            "{}: it is a folder or a device",
            cannot_write(name)
        );
        ensure!(
            !["/dev/stdout", "/dev/stderr"]
                .iter()
                .any(|stream| is_same_file(name, stream.as_ref())),
            "{}: standard output or error goes there; for a stream, give -",
            cannot_write(name)
        );
        let place = behind_links(name).with_context(|| cannot_write(name))?;
        let file = tempfile::tempfile_in(folder_of(&place)).with_context(|| cannot_write(name))?;
        Ok(Self {
            file,
            name: name.to_owned(),
            place,
        })
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// Replaces whatever is in its place, and keeps that file's mode.
    pub(crate) fn commit(self) -> Result<()> {
        self.replace(false)
            .with_context(|| cannot_write(&self.name))
    }

    /// The same for a file that must outlast a power cut too.
    pub(crate) fn commit_durably(self) -> Result<()> {
        self.replace(true).with_context(|| cannot_write(&self.name))
    }

    fn replace(&self, is_durable: bool) -> io::Result<()> {
        let finish = |file: &File| {
            fs::metadata(&self.place).map_or(Ok(()), |old| inherit(file, &old))?;
            if is_durable { file.sync_all() } else { Ok(()) }
        };
        finish(&self.file)?;
        let named = Builder::new()
            .prefix(".wayfare-")
            .make_in(folder_of(&self.place), |name| {
                link(&self.file, name).or_else(|_| {
                    let (mut copy, mut file) = (File::create_new(name)?, &self.file);
                    let copied = finish(&copy)
                        .and_then(|()| file.rewind())
                        .and_then(|()| io::copy(&mut file, &mut copy))
                        .and_then(|_| finish(&copy));
                    copied.inspect_err(|_| _ = fs::remove_file(name))
                })
            })?;
        Ok(named.persist(&self.place)?)
    }
}

/// Gives a nameless file a name. Only Linux can, on most file systems; elsewhere it is copied.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn link(file: &File, name: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        let own = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(linkat(CWD, own, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
    #[cfg(not(target_os = "linux"))]
    Err(io::ErrorKind::Unsupported.into())
}

fn inherit(file: &File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        // Only some users may give a file away, and the others still may replace it.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()));
    }
    file.set_permissions(old.permissions())
}

fn folder_of(file: &Path) -> &Path {
    let folder = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

/// The file that a name leads to, which need not exist yet.
fn behind_links(name: &Path) -> io::Result<PathBuf> {
    let mut place: PathBuf = name.to_owned();
    for _ in 0..MOST_LINKS {
        match place.read_link() {
            Ok(target) => place = folder_of(&place).join(target),
            Err(_) => return Ok(place),
        }
    }
    Err(io::Error::other("its symbolic links go in a circle"))
}

/// The start of an error about an output file.
pub(crate) fn cannot_write(file: &Path) -> String {
    format!("{}: cannot write the file", file.display())
}

/// Whether two names lead to one file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(a), Ok(b)) = (a.metadata(), b.metadata()) {
        use std::os::unix::fs::MetadataExt;

        return (a.dev(), a.ino()) == (b.dev(), b.ino());
    }
    let resolve = |file: &Path| {
        file.canonicalize().ok().or_else(|| {
            let file = behind_links(file).ok()?;
            Some(
                folder_of(&file)
                    .canonicalize()
                    .ok()?
                    .join(file.file_name()?),
            )
        })
    };
    a == b || resolve(a).is_some_and(|a| Some(a) == resolve(b))
}
