//! Decompresses bzip2 on all cores.
//!
//! A block depends on no other, and starts with a 48-bit mark at any bit. So each is cut out, and given to the library
//! as a stream of its own.

use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor, Read};
use std::thread::JoinHandle;

const BLOCK: u64 = 0x3141_5926_5359;
const END: u64 = 0x1772_4538_5090;
const MARK_BITS: usize = 48;
/// A mark and the checksum after it.
const HEAD_BITS: usize = MARK_BITS + 32;
/// Several times what the format lets a block have.
const MOST_BYTES: usize = 8 << 20;

/// Whether a byte can be the last but one of a mark, at any shift.
static MAY_BE_MARK: [bool; 256] = {
    let (mut table, mut shift) = ([false; 256], 0);
    while shift < 8 {
        table[(BLOCK << shift >> 8) as u8 as usize] = true;
        table[(END << shift >> 8) as u8 as usize] = true;
        shift += 1;
    }
    table
};

/// From one mark to the next. `start` and `end` count the bits of `bytes`.
#[derive(Clone, Default)]
struct Stretch {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
}

type Decoding = JoinHandle<io::Result<Vec<u8>>>;

pub struct Decoder<R> {
    input: R,
    /// What has been read since the last mark. None at the end of the file.
    open: Option<Stretch>,
    /// The last bytes that were read.
    window: u64,
    ahead: VecDeque<(Stretch, Option<Decoding>)>,
    /// It grows to the number of threads, as many readers want only a file's head.
    depth: usize,
    /// Of the stream's blocks so far; none between streams.
    checksum: Option<u32>,
    text: Cursor<Vec<u8>>,
}

fn damage(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

impl Stretch {
    /// Up to 56 bits. Those past the bytes are zeros.
    fn bits(&self, from: usize, count: usize) -> u64 {
        let (first, shift) = ((self.start + from) / 8, (self.start + from) % 8);
        let word = u64::from_be_bytes(std::array::from_fn(|at| self.bytes.get(first + at).copied().unwrap_or(0)));
        word << shift >> (64 - count)
    }

    fn len(&self) -> usize {
        self.end - self.start
    }

    fn checksum(&self) -> u32 {
        self.bits(MARK_BITS, 32) as u32
    }

    fn append(&mut self, next: &Self) {
        self.bytes.truncate(self.end / 8);
        self.end = 8 * self.bytes.len() + next.end;
        self.bytes.extend(&next.bytes);
    }

    fn decompress(&self) -> io::Result<Vec<u8>> {
        let (whole, rest, mut stream) = (self.len() / 8, self.len() % 8, b"BZh9".to_vec());
        let shifted = |pair: &[u8; 2]| (u16::from_be_bytes(*pair) << self.start >> 8) as u8;
        stream.extend(
            self.bytes.array_windows().map(shifted).chain([self.bits(8 * whole.max(1) - 8, 8) as u8]).take(whole),
        );
        // The checksum of a stream of one block is that block's.
        let last = u128::from(self.bits(8 * whole, 8) >> (8 - rest));
        let tail = last << HEAD_BITS | u128::from(END) << 32 | u128::from(self.checksum());
        stream.extend(&(tail << (128 - HEAD_BITS - rest)).to_be_bytes()[..(HEAD_BITS + rest).div_ceil(8)]);
        let mut text = Vec::with_capacity(1 << 20);
        bzip2::bufread::BzDecoder::new(&stream[..]).read_to_end(&mut text).map(|_| text)
    }
}

impl<R: BufRead> Decoder<R> {
    pub fn new(input: R) -> Self {
        let (ahead, checksum, text) = Default::default();
        Self { input, open: Some(Stretch::default()), window: 0, ahead, depth: 1, checksum, text }
    }

    fn next_stretch(&mut self) -> io::Result<Option<Stretch>> {
        while let Some(open) = &mut self.open {
            let (read, window) = (self.input.fill_buf()?, &mut self.window);
            if read.is_empty() {
                open.end = 8 * open.bytes.len();
                return Ok(self.open.take());
            }
            let find = |(at, &byte): (usize, &u8)| {
                let may_be_mark = MAY_BE_MARK[usize::from(*window as u8)];
                *window = *window << 8 | u64::from(byte);
                let is_mark = |&shift: &usize| [BLOCK, END].contains(&(*window >> shift << 16 >> 16));
                may_be_mark.then(|| (0..8).find(is_mark)).flatten().map(|shift| (at + 1, shift))
            };
            let found = read.iter().enumerate().find_map(find);
            let taken = found.map_or(read.len(), |(taken, _)| taken);
            open.bytes.extend(&read[..taken]);
            self.input.consume(taken);
            if let Some((_, shift)) = found {
                open.end = 8 * open.bytes.len() - shift - MARK_BITS;
                let next = Stretch { bytes: open.bytes[open.end / 8..].to_vec(), start: open.end % 8, end: 0 };
                return Ok(self.open.replace(next));
            } else if open.bytes.len() > MOST_BYTES {
                return Err(damage("a bzip2 block has no end"));
            }
        }
        Ok(None)
    }

    /// Starts work on the stretches that lie ahead.
    fn look_ahead(&mut self) -> io::Result<()> {
        while self.ahead.iter().filter(|(_, work)| work.is_some()).count() < self.depth
            && let Some(stretch) = self.next_stretch()?
        {
            let block = (stretch.bits(0, MARK_BITS) == BLOCK).then(|| stretch.clone());
            let work = block.map(|block| std::thread::Builder::new().spawn(move || block.decompress())).transpose()?;
            self.ahead.push_back((stretch, work));
        }
        Ok(())
    }

    fn next_block(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            self.look_ahead()?;
            let Some((mut stretch, work)) = self.ahead.pop_front() else {
                return self.checksum.map_or(Ok(None), |_| Err(damage("the last bzip2 stream has no end")));
            };
            let Some(work) = work else {
                self.end_stream(&stretch)?;
                continue;
            };
            let text = work.join().map_err(|_| damage("a bzip2 block cannot be read"))?.or_else(|fault| {
                // About one dump in a thousand has a mark within a block by chance.
                self.look_ahead()?;
                stretch.append(&self.ahead.pop_front().ok_or(fault)?.0);
                stretch.decompress()
            })?;
            self.checksum = Some(self.checksum.unwrap_or(0).rotate_left(1) ^ stretch.checksum());
            self.depth = (2 * self.depth).min(rayon::current_num_threads());
            return Ok(Some(text));
        }
    }

    /// Takes the file's first header, or a stream's end with the header of the next, if there is a next.
    fn end_stream(&mut self, stretch: &Stretch) -> io::Result<()> {
        let (is_end, is_last) = (stretch.bits(0, MARK_BITS) == END, self.open.is_none() && self.ahead.is_empty());
        let expected = HEAD_BITS * usize::from(is_end) + 32 * usize::from(!is_last);
        if !(expected..expected + 8).contains(&stretch.len()) {
            return Err(damage("a bzip2 stream does not start or end as one should"));
        }
        let is_whole = !is_end || self.checksum.take().unwrap_or(0) == stretch.checksum();
        if is_whole { Ok(()) } else { Err(damage("a bzip2 stream lacks a block")) }
    }
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty()
            && let Some(text) = self.next_block()?
        {
            self.text = Cursor::new(text);
        }
        self.text.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compressed(text: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        bzip2::read::BzEncoder::new(text, bzip2::Compression::fast()).read_to_end(&mut bytes).unwrap();
        bytes
    }

    fn read(bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        Decoder::new(io::BufReader::with_capacity(1000, bytes)).read_to_end(&mut text).map(|_| text)
    }

    #[test]
    fn streams_of_many_blocks_come_back_and_damage_is_noticed() {
        let mut rng = fastrand::Rng::with_seed(1);
        let texts = [650_000, 0, 5].map(|size| Vec::from_iter((0..size).map(|_| rng.u8(b'a'..=b'f'))));
        let file = texts.each_ref().map(|text| compressed(text)).concat();
        assert!(read(&file).unwrap() == texts.concat());
        assert!(
            [3, 4, 12, file.len() / 2, file.len() - 11, file.len() - 1].iter().all(|&end| read(&file[..end]).is_err())
        );
        for at in [5, 40_000, file.len() - 3] {
            let mut damaged = file.clone();
            damaged[at] ^= 4;
            assert!(read(&damaged).is_err(), "{at}");
        }
    }

    #[test]
    fn a_mark_within_a_block_is_passed_over() {
        // A block lists the bytes that it has, sixteen to a number, and these three numbers spell the mark.
        let has = |&byte: &u8| BLOCK >> (47 - byte) & 1 == 1;
        let text = Vec::from_iter((0..48).filter(has));
        assert_eq!(read(&compressed(&text)).unwrap(), text);
    }
}
