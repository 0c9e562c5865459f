//! Keyframes, and glTF's three ways to interpolate between them.

use anyhow::{Context, Result, bail, ensure};
use gltf::json::animation::{Interpolation, Sampler};
use scoria::glam::{Quat, Vec4};

use super::accessor::Rows;
use super::document::{Document, known};

/// It has at least one key, its times increase, and all its numbers are finite.
#[derive(Clone)]
pub struct Curve {
    interpolation: Interpolation,
    times: Vec<f32>,
    /// For each key a value; in a cubic spline, the tangent before it, the value, and the tangent after it.
    outputs: Vec<f32>,
    /// The numbers in a value.
    width: usize,
}

impl Curve {
    /// A value is `elements` elements of the output accessor, each of `N` components.
    pub fn read<const N: usize>(document: &Document, sampler: &Sampler, elements: usize) -> Result<Self> {
        let interpolation = known(sampler.interpolation, "interpolation")?;
        let times = document.floats::<1>(sampler.input, Rows::All).context("its times")?.into_flattened();
        ensure!(!times.is_empty(), "it has no keys");
        ensure!(times.iter().all(|time| time.is_finite()), "a time is a NaN or an infinity");
        if let Some([before, after]) = times.array_windows().find(|[before, after]| before >= after) {
            bail!("its times must increase, but {after} follows {before}");
        }

        let outputs = document.floats::<N>(sampler.output, Rows::All).context("its outputs")?;
        let each = elements * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let (keys, found) = (times.len(), outputs.len());
        ensure!(found == keys * each, "it has {found} outputs, but its {keys} keys need {each} each");
        let outputs = outputs.into_flattened();
        ensure!(outputs.iter().all(|output| output.is_finite()), "an output holds a NaN or an infinity");
        Ok(Self { interpolation, times, outputs, width: elements * N })
    }

    /// The time of the last key.
    pub fn end(&self) -> f32 {
        self.times[self.times.len() - 1]
    }

    /// The value at a time. Outside the keys, it is that of the nearest.
    pub fn at(&self, time: f32) -> Vec<f32> {
        let (key, next, t) = self.locate(time);
        let mix = |terms: &[(usize, f32)]| {
            let component = |axis| terms.iter().map(|&(output, share)| self.output(output)[axis] * share).sum();
            (0..self.width).map(component).collect()
        };
        match self.interpolation {
            Interpolation::Step => self.output(key).to_vec(),
            Interpolation::Linear => mix(&[(key, 1.0 - t), (next, t)]),
            Interpolation::CubicSpline => {
                // Hermite's basis. The tangents are per second, and `t` is per span.
                let (span, rest) = (self.times[next] - self.times[key], 1.0 - t);
                mix(&[
                    (3 * key + 1, rest * rest * (1.0 + 2.0 * t)),
                    (3 * key + 2, rest * rest * t * span),
                    (3 * next, -t * t * rest * span),
                    (3 * next + 1, t * t * (1.0 + 2.0 * rest)),
                ])
            }
        }
    }

    /// As `at`, for a curve of quaternions. Between linear keys it turns at a steady speed, the shorter way round.
    pub fn rotation_at(&self, time: f32) -> Quat {
        if self.interpolation != Interpolation::Linear {
            return unit_quaternion(&self.at(time));
        }
        let (key, next, t) = self.locate(time);
        unit_quaternion(self.output(key)).slerp(unit_quaternion(self.output(next)), t)
    }

    /// The keys on either side of a time, and how far it lies from the one to the other.
    fn locate(&self, time: f32) -> (usize, usize, f32) {
        let passed = self.times.partition_point(|&key| key <= time);
        let (key, next) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let share = if key == next { 0.0 } else { (time - self.times[key]) / (self.times[next] - self.times[key]) };
        (key, next, share)
    }

    fn output(&self, number: usize) -> &[f32] {
        &self.outputs[number * self.width..][..self.width]
    }
}

/// One of no length stands for no rotation.
pub fn unit_quaternion(xyzw: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(xyzw).normalize_or(Vec4::W))
}
