//! Takes turns on the Vulkan queue, which only one thread may use at a time.
//!
//! The host holds the queue across calls, from `hold` to `release`. Meanwhile its own thread may still submit through
//! Scoria. The queue is always taken before the context's other locks, so the holder may make any call.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread::{self, ThreadId};

use ash::vk;

use crate::base::{Result, ensure, lock, unpoisoned};

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Nobody,
    Host(ThreadId),
    /// The context is being destroyed, so the host could not release it again.
    Closed,
}

pub(crate) struct QueueLock {
    pub(super) raw: vk::Queue,
    holder: Mutex<Holder>,
    released: Condvar,
}

/// The right to use the queue.
pub(crate) struct QueueGuard<'a> {
    raw: vk::Queue,
    holder: MutexGuard<'a, Holder>,
}

impl QueueGuard<'_> {
    pub fn raw(&self) -> vk::Queue {
        self.raw
    }
}

impl QueueLock {
    pub(super) fn new(raw: vk::Queue) -> Self {
        Self { raw, holder: Mutex::new(Holder::Nobody), released: Condvar::new() }
    }

    /// Waits until no other thread has the queue.
    pub fn lock(&self) -> QueueGuard<'_> {
        let is_taken = |holder: &mut Holder| matches!(*holder, Holder::Host(id) if id != thread::current().id());
        QueueGuard { raw: self.raw, holder: unpoisoned(self.released.wait_while(lock(&self.holder), is_taken)) }
    }

    pub fn is_held_here(&self) -> bool {
        *lock(&self.holder) == Holder::Host(thread::current().id())
    }

    pub fn hold(&self) -> Result<()> {
        let mut holder = self.lock().holder;
        ensure!(*holder != Holder::Closed, InvalidHandle, "the context is being destroyed");
        ensure!(*holder == Holder::Nobody, InvalidArgument, "this thread has locked the queue already");
        *holder = Holder::Host(thread::current().id());
        Ok(())
    }

    pub fn release(&self) -> Result<()> {
        let mut holder = lock(&self.holder);
        ensure!(
            *holder == Holder::Host(thread::current().id()),
            InvalidArgument,
            "this thread has not locked the queue"
        );
        *holder = Holder::Nobody;
        self.released.notify_all();
        Ok(())
    }

    /// Waits until no other thread has the queue, and refuses it to the host from then on.
    pub fn close(&self) {
        *self.lock().holder = Holder::Closed;
        self.released.notify_all();
    }
}
