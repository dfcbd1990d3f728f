//! Tells whether two jobs are the same, by their settings and the content of all that they read.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use std::{fmt, path};

use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

const READ_BUFFER_BYTES: usize = 1 << 16;

/// A SHA-256, which is the same on any machine for the same content. It is written in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// Of settings, which may hold the fingerprints of what they name.
    pub fn of(settings: &impl Serialize) -> Self {
        Self::of_bytes(&serde_json::to_vec(settings).expect("settings have only string keys"))
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// It is asked for every game, so a file is read again only once it looks different.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        static KNOWN: Mutex<BTreeMap<PathBuf, (Stamp, Fingerprint)>> = Mutex::new(BTreeMap::new());
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);

        let (path, stamp) = (path::absolute(path)?, Stamp::of(path)?);
        if let Some(&(earlier, fingerprint)) = known().get(&path)
            && earlier == stamp
        {
            return Ok(fingerprint);
        }
        let (mut file, mut buffer) = (File::open(&path)?, vec![0; READ_BUFFER_BYTES]);
        let mut hash = Sha256::new();
        while let read @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..read]);
        }
        let fingerprint = Self(hash.finalize().into());
        known().insert(path, (stamp, fingerprint));
        Ok(fingerprint)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What changes when a file does.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    length: u64,
    modified: SystemTime,
    /// A copy may keep its original's time of modification, but not this one.
    changed: [i64; 2],
}

impl Stamp {
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            [metadata.ctime(), metadata.ctime_nsec()]
        };
        #[cfg(not(unix))]
        let changed = [0; 2];
        Ok(Self {
            length: metadata.len(),
            modified: metadata.modified()?,
            changed,
        })
    }
}
