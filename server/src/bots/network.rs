//! The fixed-point arithmetic of both engines' networks, and the file that holds their weights.

use std::array;

use fearless_simd::{i8x32, i16x16, i32x8, prelude::*, u8x32};
use fearless_simd_macros::simd;

/// The number of values in an embedding, and of outputs of a layer.
pub(super) const WIDTH: usize = 32;
/// An embedding's value or an activation of 1.
pub(super) const ONE: i32 = 256;
/// A dense weight of 1 is 2 to this power.
pub(super) const WEIGHT_BITS: u32 = 10;

/// Signed bytes.
pub(super) type Embedding = [u8; WIDTH];
pub(super) type DenseRow = [i16; WIDTH];
pub(super) type Activations<S> = [i16x16<S>; 2];

/// How many rows of each kind a network has.
#[derive(Clone, Copy)]
pub(super) struct Dimensions {
    pub embeddings: usize,
    pub dense_rows: usize,
}

/// A weights file: the embeddings, the dense rows, and the number of games that trained them.
/// Numbers are little-endian.
pub(super) struct Weights<'a> {
    pub embeddings: &'a [Embedding],
    pub dense: Vec<DenseRow>,
    pub games: u64,
}

impl<'a> Weights<'a> {
    /// `None` if the file is not of that size.
    pub fn read(bytes: &'a [u8], dimensions: Dimensions) -> Option<Self> {
        let (embeddings, rest) = bytes.split_at_checked(dimensions.embeddings * WIDTH)?;
        let (dense, games) = rest.split_at_checked(dimensions.dense_rows * WIDTH * 2)?;
        let row = |pairs: &[[u8; 2]; WIDTH]| pairs.map(i16::from_le_bytes);
        Some(Self {
            embeddings: embeddings.as_chunks().0,
            dense: dense.as_chunks().0.as_chunks().0.iter().map(row).collect(),
            games: u64::from_le_bytes(games.try_into().ok()?),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.embeddings.concat();
        bytes.extend(self.dense.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(self.games.to_le_bytes());
        bytes
    }
}

/// Keeps vectors from straddling cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Aligned<T: ?Sized>(pub T);

/// A dense layer with 16 times `N` inputs.
#[repr(C, align(64))]
pub(super) struct Layer<const N: usize> {
    /// By vector of inputs, pair within it and group of eight outputs: each output's two weights.
    weights: [[[[i16; 16]; 4]; 8]; N],
    biases: [[i32; 8]; 4],
}

impl<const N: usize> Layer<N> {
    /// One for each input, and then the biases.
    pub const ROWS: usize = 16 * N + 1;

    pub fn new(rows: &[DenseRow]) -> Self {
        let pair_weights = |input: usize| {
            array::from_fn(|group| array::from_fn(|at| rows[input + at % 2][8 * group + at / 2]))
        };
        let bias = |output: usize| i32::from(rows[16 * N][output]) * ONE + (1 << WEIGHT_BITS) / 2;
        Self {
            weights: array::from_fn(|vector| {
                array::from_fn(|pair| pair_weights(16 * vector + 2 * pair))
            }),
            biases: array::from_fn(|group| array::from_fn(|at| bias(8 * group + at))),
        }
    }

    #[inline]
    #[simd]
    pub fn forward<S: Simd>(&self, simd: S, inputs: [i16x16<S>; N]) -> Activations<S> {
        let mut sums = [i32x8::splat(simd, 0); 4];
        for (sum, biases) in sums.iter_mut().zip(&self.biases) {
            *sum = i32x8::load_array_ref(simd, biases);
        }
        for (input, weights) in inputs.iter().zip(&self.weights) {
            let pairs: i32x8<S> = input.bitcast();
            for (&pair, weights) in pairs.as_array().iter().zip(weights) {
                let pair: i16x16<S> = i32x8::splat(simd, pair).bitcast();
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum += pair.pairwise_dot_product(i16x16::load_array_ref(simd, weights));
                }
            }
        }
        [
            (sums[0] >> WEIGHT_BITS).saturating_narrow(sums[1] >> WEIGHT_BITS),
            (sums[2] >> WEIGHT_BITS).saturating_narrow(sums[3] >> WEIGHT_BITS),
        ]
    }
}

#[inline(always)]
pub(super) fn load_embedding<S: Simd>(simd: S, embedding: &Embedding) -> i8x32<S> {
    u8x32::load_array_ref(simd, embedding).bitcast()
}

#[inline(always)]
pub(super) fn load_row<S: Simd>(simd: S, row: &DenseRow) -> Activations<S> {
    [i16x16::from_slice(simd, &row[..16]), i16x16::from_slice(simd, &row[16..])]
}

#[inline(always)]
pub(super) fn add_widened<S: Simd>(sums: &mut Activations<S>, values: i8x32<S>) {
    let (low, high) = values.widen();
    sums[0] += low;
    sums[1] += high;
}

#[inline(always)]
pub(super) fn relu<S: Simd>([low, high]: Activations<S>) -> Activations<S> {
    [low.max(0), high.max(0)]
}

#[inline(always)]
pub(super) fn dot<S: Simd>(a: Activations<S>, b: Activations<S>) -> i32 {
    (a[0].pairwise_dot_product(b[0]) + a[1].pairwise_dot_product(b[1])).reduce_sum()
}
