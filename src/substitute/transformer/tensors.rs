//! The named tensors of a safetensors file, decoded a row at a time so that the file can stay mapped.

use bytes::Bytes;
use rten_simd::f16;
use safetensors::{Dtype, SafeTensors};
use sensemill_base::Map;

use crate::vectors::add_scaled;

/// Rows of floats. A vector is one row.
#[derive(Clone)]
pub struct Tensor {
    bytes: Bytes,
    dtype: Dtype,
    shape: Vec<usize>,
}

impl Tensor {
    pub fn columns(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    pub fn rows(&self) -> usize {
        self.shape.iter().rev().skip(1).product()
    }

    pub fn row(&self, index: usize) -> Vec<f32> {
        let width = self.columns() * self.dtype.bitsize() / 8;
        let bytes = &self.bytes[index * width..][..width];
        let halves = || bytes.as_chunks().0.iter().map(|&half| u16::from_le_bytes(half));
        match self.dtype {
            Dtype::F16 => halves().map(|bits| f16::from_bits(bits).to_f32()).collect(),
            Dtype::BF16 => halves().map(|bits| f32::from_bits(u32::from(bits) << 16)).collect(),
            _ => bytemuck::pod_collect_to_vec(bytes),
        }
    }

    pub fn mean_row(&self, indexes: &[u32]) -> Vec<f32> {
        let mut mean = vec![0.0; self.columns()];
        for &index in indexes {
            add_scaled(&mut mean, 1.0 / indexes.len() as f32, &self.row(index as usize));
        }
        mean
    }
}

pub struct Tensors(Map<String, Tensor>);

impl Tensors {
    pub fn parse(file: &Bytes) -> Result<Self, String> {
        let all = SafeTensors::deserialize(file).map_err(|cause| format!("it is damaged or cut short: {cause}"))?;
        let named = all.iter().map(|(name, view)| {
            // The first BERT checkpoints have TensorFlow's names for these.
            let name = name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias");
            (name, Tensor { bytes: file.slice_ref(view.data()), dtype: view.dtype(), shape: view.shape().to_vec() })
        });
        Ok(Self(named.collect()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn get(&self, name: &str, shape: &[usize]) -> Result<Tensor, String> {
        match self.0.get(name) {
            None => Err(format!("it has no tensor `{name}`; the model must be a masked language model with its head")),
            Some(tensor) if tensor.shape != shape => {
                Err(format!("`{name}` has the shape {:?}, where config.json implies {shape:?}", tensor.shape))
            }
            Some(tensor) if matches!(tensor.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) => Ok(tensor.clone()),
            Some(tensor) => Err(format!("`{name}` holds {:?}, not F32, F16 or BF16", tensor.dtype)),
        }
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>, String> {
        Ok(self.get(name, &[length])?.row(0))
    }
}
