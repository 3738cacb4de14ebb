//! A network's parameters in floating point, their gradients, and the optimiser.

use std::{array, ops::Range};

use fearless_simd::{f32x16, prelude::*};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::bots::network::{Aligned, DenseRow, Embedding, ONE, WEIGHT_BITS, WIDTH};

/// How much of a row's mean square gradient survives a step.
const DECAY: f32 = 0.99;
/// Keeps a row with next to no gradient from taking full steps.
const EPSILON: f32 = 1e-3;
const WEIGHT_ONE: f32 = (1 << WEIGHT_BITS) as f32;
/// So that a layer's sums fit in 32 bits.
pub(crate) const MAX_DENSE_WEIGHT: f32 = 8.0;

pub(crate) type Row = [f32; WIDTH];
pub(crate) const ZERO: Row = [0.0; WIDTH];

#[derive(Serialize, Deserialize)]
pub(crate) struct Parameters {
    pub rows: Vec<Row>,
    /// By row, for RMSProp. They start at 0, so a rare row takes long steps at first.
    mean_squares: Vec<f32>,
}

/// A row for each of the few indexes that a batch has used, such as its gradients.
pub(crate) struct SparseRows {
    used: Vec<usize>,
    values: Vec<Aligned<Row>>,
    /// By row, its place in `used`. Stale places are not cleared.
    places: Vec<u32>,
}

impl Parameters {
    pub fn new(rows: Vec<Row>) -> Self {
        Self { mean_squares: vec![0.0; rows.len()], rows }
    }

    /// One step of RMSProp for one row, which stays within `limit` of 0.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, row: usize, gradient: &Row, rate: f32, limit: f32) {
        let mean_square = &mut self.mean_squares[row];
        *mean_square =
            DECAY * *mean_square + (1.0 - DECAY) * dot(simd, gradient, gradient) / WIDTH as f32;
        let step = rate / (mean_square.sqrt() + EPSILON);
        add_scaled(simd, &mut self.rows[row], gradient, -step);
        self.rows[row] = clamp(simd, self.rows[row], -limit..limit);
    }

    /// The outputs of the layer whose rows begin at `first`: one for each input, then the biases.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, first: usize, inputs: &[f32]) -> Row {
        let mut outputs = self.rows[first + inputs.len()];
        for (weights, &input) in self.rows[first..].iter().zip(inputs) {
            add_scaled(simd, &mut outputs, weights, input);
        }
        outputs
    }

    /// Adds that layer's gradients, and those of its inputs, given those of its outputs.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &self,
        simd: S,
        first: usize,
        inputs: &[f32],
        of_outputs: &Row,
        gradients: &mut SparseRows,
        of_inputs: &mut [f32],
    ) {
        for (at, (&input, of_input)) in inputs.iter().zip(of_inputs).enumerate() {
            add_scaled(simd, gradients.of(first + at), of_outputs, input);
            *of_input += dot(simd, &self.rows[first + at], of_outputs);
        }
        add_scaled(simd, gradients.of(first + inputs.len()), of_outputs, 1.0);
    }

    pub fn dense_rows(&self, rows: Range<usize>) -> Vec<DenseRow> {
        let quantise = |row: &Row| row.map(|value| (value * WEIGHT_ONE).round() as i16);
        self.rows[rows].iter().map(quantise).collect()
    }
}

impl SparseRows {
    pub fn new(rows: usize) -> Self {
        Self { used: Vec::new(), values: Vec::new(), places: vec![0; rows] }
    }

    #[inline(always)]
    pub fn of(&mut self, row: usize) -> &mut Row {
        self.get_or_insert_with(row, || ZERO)
    }

    #[inline(always)]
    pub fn get_or_insert_with(&mut self, row: usize, new: impl FnOnce() -> Row) -> &mut Row {
        let mut place = self.places[row] as usize;
        if self.used.get(place) != Some(&row) {
            place = self.used.len();
            self.places[row] = place as u32;
            self.used.push(row);
            self.values.push(Aligned(new()));
        }
        &mut self.values[place].0
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Row)> {
        self.used.iter().zip(&self.values).map(|(&row, values)| (row, &values.0))
    }

    pub fn clear(&mut self) {
        self.used.clear();
        self.values.clear();
    }
}

#[inline(always)]
pub(crate) fn add_scaled<S: Simd>(simd: S, sum: &mut Row, row: &Row, factor: f32) {
    let ([a, b], [c, d]) = (load(simd, sum), load(simd, row));
    *sum = store([a + c * factor, b + d * factor]);
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, first: &Row, second: &Row) -> f32 {
    let ([a, b], [c, d]) = (load(simd, first), load(simd, second));
    (a * c + b * d).reduce_sum()
}

#[inline(always)]
pub(crate) fn clamp<S: Simd>(simd: S, row: Row, Range { start, end }: Range<f32>) -> Row {
    let [a, b] = load(simd, &row);
    store([a.max(start).min(end), b.max(start).min(end)])
}

#[inline(always)]
pub(crate) fn relu<S: Simd>(simd: S, row: Row) -> Row {
    clamp(simd, row, 0.0..f32::MAX)
}

/// The gradient before a ReLU, given the one after it.
#[inline(always)]
pub(crate) fn through_relu<S: Simd>(simd: S, gradient: Row, outputs: &Row) -> Row {
    let ([a, b], [c, d]) = (load(simd, &gradient), load(simd, outputs));
    let zero = f32x16::splat(simd, 0.0);
    store([c.simd_gt(zero).select(a, zero), d.simd_gt(zero).select(b, zero)])
}

/// To the values that an embedding can have.
#[inline(always)]
pub(crate) fn round<S: Simd>(simd: S, row: Row) -> Row {
    let ([a, b], one) = (load(simd, &row), ONE as f32);
    store([(a * one).round_ties_even() * one.recip(), (b * one).round_ties_even() * one.recip()])
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> [f32x16<S>; 2] {
    [f32x16::from_slice(simd, &row[..16]), f32x16::from_slice(simd, &row[16..])]
}

#[inline(always)]
fn store<S: Simd>([low, high]: [f32x16<S>; 2]) -> Row {
    let mut row = ZERO;
    low.store_slice(&mut row[..16]);
    high.store_slice(&mut row[16..]);
    row
}

pub(crate) fn random_row(values: Range<f32>, rng: &mut impl Rng) -> Row {
    array::from_fn(|_| rng.random_range(values.clone()))
}

pub(crate) fn to_embedding(row: &Row) -> Embedding {
    row.map(|value| (value * ONE as f32).round() as i8 as u8)
}

pub(crate) fn from_embedding(embedding: &Embedding) -> Row {
    embedding.map(|byte| f32::from(byte as i8) / ONE as f32)
}

pub(crate) fn from_dense(row: &DenseRow) -> Row {
    row.map(|weight| f32::from(weight) / WEIGHT_ONE)
}
