//! The depth of MLIR bytecode, in any version of the format, without building any IR.
//!
//! It follows regions, builtin attributes and types, and whatever is stored as text. A dialect's own
//! binary encoding is known to that dialect alone, and counts as one level. Reading stops where the
//! file is damaged, which MLIR then reports.

mod entries;
mod reader;
mod regions;

use reader::Reader;

const MAGIC: &[u8] = b"ML\xefR";

/// The top-level sections that matter here.
#[derive(Default)]
struct Sections<'a> {
    version: usize,
    strings: Reader<'a>,
    dialects: Reader<'a>,
    entries: Reader<'a>,
    entry_sizes: Reader<'a>,
    ir: Reader<'a>,
}

/// The depth, or some depth past the limit. `None` if `contents` are not bytecode.
pub fn depth(contents: &[u8]) -> Option<usize> {
    let mut file = Reader::new(contents);
    file.take(MAGIC.len()).filter(|magic| *magic == MAGIC)?;
    let measure = |found| regions::depth(&found).max(entries::depth(found).unwrap_or(0));
    Some(sections(file).map_or(0, measure))
}

fn sections(mut file: Reader) -> Option<Sections> {
    let mut found = Sections { version: file.number()?, ..Sections::default() };
    // The name of the producer.
    while file.byte()? != 0 {}
    while let Some((id, size)) = file.section_header() {
        let section = Reader::new(file.take(size)?);
        match id {
            0 => found.strings = section,
            1 => found.dialects = section,
            2 => found.entries = section,
            3 => found.entry_sizes = section,
            4 => found.ir = section,
            _ => {}
        }
    }
    Some(found)
}
