//! Numbers in as few bytes as they need: seven bits to a byte, the lowest first, and the high bit set on all but the last.

#[inline]
pub fn put(bytes: &mut Vec<u8>, number: impl Into<u64>) {
    let mut number = number.into();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Zero at the end of the bytes.
#[inline]
pub fn take(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        number |= u64::from(byte & 0x7F).wrapping_shl(shift);
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}

/// Adds a run of bytes after its length.
pub fn put_run(bytes: &mut Vec<u8>, run: &[u8]) {
    put(bytes, run.len() as u64);
    bytes.extend_from_slice(run);
}

#[inline]
pub fn take_run<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = take(bytes) as usize;
    bytes.split_off(..length).unwrap_or_default()
}

/// Replaces `numbers` by all those of a run. Their lengths cannot be foreseen, so it takes no branch on them.
#[inline]
pub fn take_all(run: &[u8], numbers: &mut Vec<u32>) {
    numbers.clear();
    numbers.resize(run.len(), 0);
    let (mut count, mut number, mut shift) = (0, 0, 0);
    for &byte in run {
        number |= u32::from(byte & 0x7F).wrapping_shl(shift);
        numbers[count] = number;
        let goes_on = u32::from(byte >> 7).wrapping_neg();
        (count, number, shift) = (count + usize::from(byte < 0x80), number & goes_on, (shift + 7) & goes_on);
    }
    numbers.truncate(count);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_read_back() {
        let numbers = Vec::from_iter((0..32).flat_map(|bits| [1u32 << bits, (1 << bits) - 1]).chain([u32::MAX]));
        let (mut bytes, mut read) = (Vec::new(), vec![9]);
        numbers.iter().for_each(|&number| put(&mut bytes, number));
        take_all(&bytes, &mut read);
        let mut rest = &bytes[..];
        assert!(numbers.iter().all(|&number| take(&mut rest) == u64::from(number)) && read == numbers);
    }
}
