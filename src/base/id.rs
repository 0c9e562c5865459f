//! Interned names. An id is made once per distinct name, lasts for the process and suits every context.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use super::{Result, ensure, lock};

/// The name of a property, pass tag, keyword or temporary target, as a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

#[derive(Default)]
struct Names {
    ids: FxHashMap<&'static str, Id>,
    /// The name of id `n` is at `n - 1`, which keeps zero free to mean null. Each is followed by a zero, for C.
    names: Vec<&'static str>,
}

static NAMES: LazyLock<Mutex<Names>> = LazyLock::new(Mutex::default);
/// The last id made, so that checking one takes no lock.
static LAST: AtomicU32 = AtomicU32::new(0);

impl Id {
    /// The id of `name`. Names are case-sensitive.
    pub fn new(name: &str) -> Self {
        let mut table = lock(&NAMES);
        if let Some(&id) = table.ids.get(name) {
            return id;
        }
        let terminated: &'static str = [name, "\0"].concat().leak();
        table.names.push(terminated);
        let id = Self(table.names.len() as u32);
        table.ids.insert(&terminated[..name.len()], id);
        LAST.store(id.0, Ordering::Release);
        id
    }

    /// The name that this id was made from.
    pub fn name(self) -> &'static str {
        let terminated = self.terminated_name();
        &terminated[..terminated.len() - 1]
    }

    pub(crate) fn terminated_name(self) -> &'static str {
        lock(&NAMES).names[self.0 as usize - 1]
    }

    pub(crate) fn from_number(number: u32) -> Result<Self> {
        let known = (1..=LAST.load(Ordering::Acquire)).contains(&number);
        ensure!(known, InvalidArgument, "{number} is not an id; make ids with scoria_id from UTF-8 names");
        Ok(Self(number))
    }

    pub(crate) fn number(self) -> u32 {
        self.0
    }
}

impl From<&str> for Id {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// Shows the name in quotes.
impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name().fmt(f)
    }
}

/// Text for C, in which a zero would end it early.
pub(crate) fn c_string(text: &str) -> std::ffi::CString {
    std::ffi::CString::new(text.replace('\0', " ")).expect("no zero is left")
}
