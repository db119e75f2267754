//! Choosing the addresses to rebase. The costs are instructions after `llc`.

use crate::address::{Reader, Root};
use crate::dominance::{Scope, Site, Tree};
use crate::groups::{Candidates, Use, members, within_reach};
use crate::rebase::{Detail, Group, Rebaser};
use gpu_opt_amdgcn::{Access, Chips};
use gpu_opt_ir::Ir;
use gpu_opt_mlir::{Summary, Trait, TypeKind, Value};
use std::ops::RangeInclusive;

/// A base costs a move and an add, and each address that misses the field costs an add.
const MIN_NARROW_ADDRESSES: usize = 3;
/// The same for 64-bit addresses, whose base also needs a high half.
const MIN_WIDE_ADDRESSES: usize = 4;
/// LLVM merges neighbouring accesses into one of up to this many bytes.
const WIDEST_ACCESS: u64 = 16;

const ACCESSES: [Access; 4] = [Access::Global, Access::Scratch, Access::Flat, Access::Lds];

pub struct Offsets<'a> {
    ir: &'a Ir<'a>,
    chips: Chips,
    reader: Reader<'a>,
    /// In the order of [`ACCESSES`].
    fields: [Field; 4],
    candidates: Candidates<(Scope, Root), Detail>,
    lds_variables: Option<usize>,
}

struct Field {
    /// The offsets that are free on all candidate chips, and on at least one.
    always: RangeInclusive<i64>,
    sometimes: RangeInclusive<i64>,
}

impl Field {
    fn of(chips: Chips, access: Access) -> Field {
        let each = chips.iter().map(|chip| chip.offset_field(access));
        let widest = each.fold(0..=0, |a, b| *a.start().min(b.start())..=*a.end().max(b.end()));
        Field { always: chips.offset_field(access), sometimes: widest }
    }
}

impl<'a> Offsets<'a> {
    pub fn new(ir: &'a Ir<'a>, chips: Chips) -> Self {
        Self {
            ir,
            chips,
            reader: Reader::new(ir),
            fields: ACCESSES.map(|access| Field::of(chips, access)),
            candidates: Candidates::new(),
            lds_variables: None,
        }
    }

    fn field(&self, access: Access) -> &Field {
        &self.fields[ACCESSES.iter().position(|&a| a == access).expect("all accesses are listed")]
    }

    #[inline]
    pub fn collect(&mut self, site: Site, summary: &Summary) {
        let address =
            site.on_device.then(|| self.reader.address(site.op, summary.signature.name()));
        let Some(address) = address.flatten() else { return };
        let (access, constant) = (address.access, address.offset);
        if !self.field(access).sometimes.contains(&constant) {
            let detail = Detail { access, operand: address.operand };
            self.candidates.add((site.scope, address.root), Use { site, constant, detail });
        }
    }

    pub fn rebase(mut self, tree: &Tree) {
        let mut rebaser = Rebaser::new(self.ir, self.chips, tree);
        for ((_, root), mut uses) in std::mem::take(&mut self.candidates.families) {
            let Some(access) = self.keep_misses(&root, &mut uses) else { continue };
            for group in within_reach(&mut uses, *self.field(access).always.end() as u64) {
                if pays(access, group, tree) {
                    rebaser.rewrite(&root, access, group);
                }
            }
        }
        rebaser.erase_old_addresses();
    }

    /// Drops the uses whose offset LLVM may yet make free, and tells what kind of access the rest are.
    fn keep_misses(&mut self, root: &Root, uses: &mut Vec<Use<Detail>>) -> Option<Access> {
        if uses.len() < MIN_NARROW_ADDRESSES {
            return None;
        }
        let values = || root.terms.iter().map(|term| term.index).chain([root.start]);
        let provenance = self.reader.provenance(root);
        // Strength reduction rebases what follows a loop's counter. With nothing variable in an
        // address, LLVM folds it whole or keeps the memory in registers.
        let is_fixed = root.terms.is_empty() && provenance.variable == Some(root.start);
        let ends_block =
            |value: Value| value.defining_op().is_some_and(|op| op.has(Trait::Terminator));
        if provenance.is_carried || is_fixed || values().any(ends_block) {
            return None;
        }
        let access = provenance.cast_from.unwrap_or(uses[0].detail.access);
        let is_memref = root.start.ty().kind() == TypeKind::MemRef;
        let in_one_block = uses.iter().all(|u| u.site.op.block() == uses[0].site.op.block());
        let gains = match (access, values().all(|value| self.ir.is_uniform(value))) {
            // Each block computes a uniform address anew, and linearizes indices anew.
            (Access::Lds, is_uniform) => in_one_block || !is_uniform && root.terms.len() <= 1,
            // Scalar instructions add these offsets as cheaply as they would add the base.
            (_, true) => false,
            // An index cannot say that its last step is `inbounds`.
            (Access::Scratch, _) => !is_memref,
            _ => true,
        };
        if !gains {
            return None;
        }
        // LLVM adds a variable's place to the offset, and only one variable is at zero.
        if access == Access::Lds
            && provenance.variable.is_some()
            && *self.lds_variables.get_or_insert_with(|| self.reader.lds_variables()) > 1
        {
            uses.retain(|candidate| candidate.constant > 0);
        }
        // LLVM finds that most flat pointers are global.
        let rivals = [access, if access == Access::Flat { Access::Global } else { access }];
        uses.retain(|candidate| {
            let offsets = [candidate.constant, candidate.constant.wrapping_add(provenance.offset)];
            let fits =
                |&rival: &Access| offsets.iter().any(|c| self.field(rival).sometimes.contains(c));
            !rivals.iter().any(fits)
        });
        Some(access)
    }
}

/// Whether one base costs fewer instructions than the addresses that LLVM would compute.
fn pays(access: Access, group: &Group, tree: &Tree) -> bool {
    if access == Access::Lds || access == Access::Scratch && group[0].constant > 0 {
        // Neighbours would have shared an address, and behind the barrier may not merge at all.
        let (mut addresses, mut neighbours, mut last) = (0, 0, None::<i64>);
        for constant in members(group).map(|uses| uses[0].constant) {
            match last {
                Some(last) if constant.abs_diff(last) < WIDEST_ACCESS => neighbours += 1,
                _ => (addresses, last) = (addresses + 1, Some(constant)),
            }
        }
        return addresses >= MIN_NARROW_ADDRESSES + neighbours;
    }
    // LLVM splits any other offset by itself, and reuses the high part wherever that is available.
    let mut sites: Vec<Site> = group.iter().map(|candidate| candidate.site).collect();
    sites.sort_by_key(|site| site.order);
    let mut addresses = Vec::new();
    sites.into_iter().any(|site| {
        if !addresses.iter().any(|&earlier| tree.dominates(earlier, site)) {
            addresses.push(site);
        }
        addresses.len() == MIN_WIDE_ADDRESSES
    })
}
