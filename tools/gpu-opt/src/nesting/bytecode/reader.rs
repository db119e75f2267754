//! The primitives of the bytecode format. `None` means that the bytes ran out.

#[derive(Clone, Copy, Default)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn take_last(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(self.0.len().checked_sub(count)?..)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// The trailing zeros of the first byte count the bytes that follow it.
    pub fn number(&mut self) -> Option<usize> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let rest = self.take(more as usize)?;
        let high = rest.iter().rev().fold(0, |high, &byte| high << 8 | usize::from(byte));
        Some(if more == 8 { high } else { (high << 8 | usize::from(first)) >> (more + 1) })
    }

    pub fn number_and_flag(&mut self) -> Option<(usize, bool)> {
        self.number().map(|both| (both >> 1, both & 1 != 0))
    }

    pub fn skip_numbers(&mut self, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.number().map(drop))
    }

    /// Skips a count and that many numbers, and answers the count.
    pub fn skip_list(&mut self) -> Option<usize> {
        let count = self.number()?;
        self.skip_numbers(count).map(|()| count)
    }

    /// The id and size of the section that starts here.
    pub fn section_header(&mut self) -> Option<(u8, usize)> {
        const IS_ALIGNED: u8 = 0x80;
        let (id, size) = (self.byte()?, self.number()?);
        if id & IS_ALIGNED != 0 {
            // MLIR aligns the address, not the offset.
            let (alignment, address) = (self.number()?, self.0.as_ptr().addr());
            self.take(address.checked_next_multiple_of(alignment)? - address)?;
        }
        Some((id & !IS_ALIGNED, size))
    }
}
