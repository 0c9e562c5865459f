//! The time, and the mean time that a frame takes.

use std::time::{Duration, Instant};

/// Long enough for a person to read the title before it changes.
const PERIOD: Duration = Duration::from_millis(500);

pub struct Clock {
    /// How many have been shown.
    pub frames: u64,
    start: Instant,
    /// The time and the count of frames at the last mean.
    period_start: (Instant, u64),
}

impl Clock {
    pub fn start() -> Self {
        let start = Instant::now();
        Self { frames: 0, start, period_start: (start, 0) }
    }

    pub fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// Once in each period, returns the mean of its frames in milliseconds.
    pub fn count_frame(&mut self) -> Option<f64> {
        self.frames += 1;
        let (now, (since, frames_before)) = (Instant::now(), self.period_start);
        (now - since >= PERIOD).then(|| {
            self.period_start = (now, self.frames);
            (now - since).as_secs_f64() * 1e3 / (self.frames - frames_before) as f64
        })
    }
}
