//! How deeply the regions in the IR section nest.

use super::{Reader, Sections};
use crate::nesting::LIMIT;

// The versions of the format that changed this section.
const ISOLATED_SECTIONS: usize = 2;
const USE_ORDERS: usize = 3;
const OPTIONAL_ARGUMENT_LOCATIONS: usize = 4;

// The bits that say which parts an op has.
const HAS_ATTRIBUTES: u8 = 1;
const HAS_RESULTS: u8 = 2;
const HAS_OPERANDS: u8 = 4;
const HAS_SUCCESSORS: u8 = 8;
const HAS_REGIONS: u8 = 16;
const HAS_USE_ORDERS: u8 = 32;
const HAS_PROPERTIES: u8 = 64;

/// What is left to read inside one op.
struct Left {
    regions: usize,
    blocks: usize,
    ops: usize,
}

struct Walk<'a> {
    ir: Reader<'a>,
    version: usize,
    deepest: usize,
}

pub fn depth(sections: &Sections) -> usize {
    let mut walk = Walk { ir: sections.ir, version: sections.version, deepest: 0 };
    walk.run();
    walk.deepest
}

impl Walk<'_> {
    fn run(&mut self) -> Option<()> {
        let mut open = vec![Left { regions: 0, blocks: 1, ops: 0 }];
        while self.deepest <= LIMIT {
            let left = open.last_mut()?;
            if left.ops > 0 {
                left.ops -= 1;
                let regions = self.op()?;
                if regions > 0 {
                    self.deepest = self.deepest.max(open.len());
                    open.push(Left { regions, blocks: 0, ops: 0 });
                }
            } else if left.blocks > 0 {
                left.blocks -= 1;
                left.ops = self.block_header()?;
            } else if left.regions > 0 {
                left.regions -= 1;
                left.blocks = self.ir.number()?;
                // The number of values.
                self.ir.skip_numbers((left.blocks > 0).into())?;
            } else {
                open.pop();
            }
        }
        Some(())
    }

    /// Reads an op up to its regions, and answers how many it has.
    fn op(&mut self) -> Option<usize> {
        let (_name, parts, _location) = (self.ir.number()?, self.ir.byte()?, self.ir.number()?);
        self.ir.skip_numbers((parts & (HAS_ATTRIBUTES | HAS_PROPERTIES)).count_ones() as usize)?;
        let mut list = |part| if parts & part != 0 { self.ir.skip_list() } else { Some(0) };
        let (results, ..) = (list(HAS_RESULTS)?, list(HAS_OPERANDS)?, list(HAS_SUCCESSORS)?);
        if self.version >= USE_ORDERS && parts & HAS_USE_ORDERS != 0 {
            self.use_orders(results)?;
        }
        if parts & HAS_REGIONS == 0 {
            return Some(0);
        }
        let (regions, is_isolated) = self.ir.number_and_flag()?;
        if regions > 0 && is_isolated && self.version >= ISOLATED_SECTIONS {
            self.ir.section_header()?;
        }
        Some(regions)
    }

    /// Answers the number of ops in the block.
    fn block_header(&mut self) -> Option<usize> {
        let (ops, has_arguments) = self.ir.number_and_flag()?;
        if has_arguments {
            let arguments = self.ir.number()?;
            for _ in 0..arguments {
                let (_type, flag) = self.ir.number_and_flag()?;
                let has_location = flag || self.version < OPTIONAL_ARGUMENT_LOCATIONS;
                self.ir.skip_numbers(has_location.into())?;
            }
            if self.version >= USE_ORDERS && self.ir.byte()? != 0 {
                self.use_orders(arguments)?;
            }
        }
        Some(ops)
    }

    fn use_orders(&mut self, values: usize) -> Option<()> {
        let are_numbered = values > 1;
        for _ in 0..if are_numbered { self.ir.number()? } else { 1 } {
            self.ir.skip_numbers(are_numbered.into())?;
            let (uses, _are_pairs) = self.ir.number_and_flag()?;
            self.ir.skip_numbers(uses)?;
        }
        Some(())
    }
}
