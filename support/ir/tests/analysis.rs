//! What the analysis learns from each source of facts, and what it must not.

use gpu_opt_ir::{Ir, Session, functions_in};
use gpu_opt_mlir::{OwnedContext, Value};
use gpu_opt_semantics::Scalar;

/// Calls `check` with the last function of `source` and the operands of its `"test.use"`.
fn with_values<T>(source: &str, check: impl FnOnce(&Ir, &[Value]) -> T) -> T {
    let owner = OwnedContext::new(|_| {});
    let module = owner.parse("test", source.as_bytes()).unwrap();
    let session = Session::new("test");
    let ir = session.open(*functions_in(module).last().unwrap());
    let user = ir.ops().into_iter().find(|op| op.is("test.use")).unwrap();
    check(&ir, &user.operands().collect::<Vec<_>>())
}

fn ranges(source: &str) -> Vec<(u128, u128)> {
    with_values(source, |ir, values| {
        values.iter().map(|&v| ir.facts(v)).map(|f| (f.umin(), f.umax())).collect()
    })
}

const ANY_I32: (u128, u128) = (0, u32::MAX as u128);

#[test]
fn ids_follow_the_launch_bounds() {
    let kernel = r#"gpu.module @m { gpu.func @k() kernel attributes {known_block_size = array<i32: 64, 2, 1>} {
        %x = gpu.thread_id x
        %y = gpu.block_dim y
        %b = gpu.block_id x upper_bound 10
        %g = gpu.grid_dim x upper_bound 10
        %r = rocdl.workitem.id.x range <i32, 4, 8> : i32
        "test.use"(%x, %y, %b, %g, %r) : (index, index, index, index, i32) -> ()
        gpu.return } }"#;
    assert_eq!(ranges(kernel), [(0, 63), (2, 2), (0, 9), (1, 10), (4, 7)]);
}

#[test]
fn a_launch_bounds_its_arguments() {
    let host = r#"func.func @f() {
        %one = arith.constant 1 : index
        %n = arith.constant 96 : index
        gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %n, %gz = %one)
                   threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
          "test.use"(%bx, %by, %tx, %sx) : (index, index, index, index) -> ()
          gpu.terminator
        }
        return }"#;
    assert_eq!(ranges(host), [(0, 0), (0, 95), (0, 95), (96, 96)]);
}

#[test]
fn loops_branches_and_affine_maps_carry_ranges() {
    let source = r#"func.func @f(%p: i1, %n: index) {
        %two = arith.constant 2 : index
        %nine = arith.constant 9 : index
        %either = scf.if %p -> index { scf.yield %two : index } else { scf.yield %nine : index }
        %mod = affine.apply affine_map<(i) -> (i mod 5 * 2 + 1)>(%n)
        scf.for %i = %two to %nine step %two {
          "test.use"(%i, %either, %mod) : (index, index, index) -> ()
        }
        return }"#;
    assert_eq!(ranges(source), [(2, 8), (2, 9), (1, 9)]);
}

#[test]
fn a_counter_in_a_cycle_is_not_mistaken_for_its_start() {
    let source = r#"func.func @f(%p: i1) {
        %one = arith.constant 1 : i32
        cf.br ^loop(%one : i32)
      ^loop(%i: i32):
        %next = arith.addi %i, %one : i32
        "test.use"(%i, %next) : (i32, i32) -> ()
        cf.br ^loop(%next : i32) }"#;
    assert_eq!(ranges(source), [ANY_I32; 2]);
}

#[test]
fn an_assumption_counts_only_where_it_is_always_reached() {
    let source = r#"llvm.func @may_exit()
      llvm.func @f(%a: i32, %b: i32, %c: i32 {llvm.range = #llvm.constant_range<i32, 1, 5>}) {
        %ten = llvm.mlir.constant(10 : i32) : i32
        %a_small = llvm.icmp "ult" %a, %ten : i32
        llvm.intr.assume %a_small : i1
        llvm.call @may_exit() : () -> ()
        %b_small = llvm.icmp "ult" %b, %ten : i32
        llvm.intr.assume %b_small : i1
        "test.use"(%a, %b, %c) : (i32, i32, i32) -> ()
        llvm.return }"#;
    assert_eq!(ranges(source), [(0, 9), ANY_I32, (1, 4)]);
}

#[test]
fn index_has_both_widths_unless_the_layout_fixes_one() {
    let function = r#"func.func @f(%a: i32) {
        %i = arith.index_castui %a : i32 to index
        %wide = arith.index_cast %i : index to i64
        "test.use"(%i, %wide) : (index, i64) -> ()
        return }"#;
    let non_negative = |source: &str| {
        with_values(source, |ir, values| {
            [0, 1].map(|i| ir.proves(values[i], |f| f.is_non_negative()))
        })
    };
    assert_eq!(non_negative(function), [false; 2]);
    let fixed =
        format!("module attributes {{dlti.dl_spec = #dlti.dl_spec<index = 64>}} {{ {function} }}");
    assert_eq!(non_negative(&fixed), [true; 2]);
}

#[test]
fn a_replacement_refreshes_what_was_derived_from_it() {
    let source = r#"func.func @f(%a: i32) {
        %three = arith.constant 3 : i32
        %low = arith.andi %a, %three : i32
        %sum = arith.addi %low, %three : i32
        "test.use"(%low, %sum) : (i32, i32) -> ()
        return }"#;
    with_values(source, |ir, values| {
        assert_eq!(ir.facts(values[1]).umax(), 6);
        let low = values[0].defining_op().unwrap();
        ir.replace(low, &[ir.before(low).constant(Scalar::I32, 40)]);
        assert_eq!(ir.facts(values[1]).constant(), Some(43));
    });
}

#[test]
fn an_edit_goes_round_a_loop_only_through_known_facts() {
    let source = r#"func.func @f(%a: i32) {
        %seven = arith.constant 7 : i32
        cf.br ^loop(%seven : i32)
      ^loop(%i: i32):
        %any = arith.xori %i, %a : i32
        %low = arith.andi %any, %seven : i32
        "test.use"(%i, %any, %low, %a) : (i32, i32, i32, i32) -> ()
        cf.br ^loop(%low : i32) }"#;
    with_values(source, |ir, values| {
        let &[carried, any, low, argument] = values else { unreachable!() };
        assert_eq!(ir.facts(carried).umax(), 7);
        let any = any.defining_op().unwrap();
        ir.replace(any, &[ir.before(any).constant(Scalar::I32, 8)]);
        assert!(ir.facts(carried).umax() == 7 && ir.facts(low).umax() == 7);
        ir.replace(low.defining_op().unwrap(), &[argument]);
        assert!(ir.facts(carried).is_unknown());
    });
}

#[test]
fn an_edit_reaches_the_merged_value_of_its_own_position() {
    let source = r#"func.func @f(%p: i1, %a: i32) {
        %one = arith.constant 1 : i32
        %two = arith.constant 2 : i32
        %y:2 = scf.if %p -> (i32, i32) { scf.yield %one, %two : i32, i32 }
               else { scf.yield %one, %one : i32, i32 }
        cf.cond_br %p, ^end(%y#0, %y#1 : i32, i32), ^end(%one, %one : i32, i32)
      ^end(%first: i32, %second: i32):
        "test.use"(%first, %second, %two, %a) : (i32, i32, i32, i32) -> ()
        return }"#;
    with_values(source, |ir, values| {
        let highest = || [0, 1].map(|at| ir.facts(values[at]).umax());
        assert_eq!(highest(), [1, 2]);
        ir.replace(values[2].defining_op().unwrap(), &[values[3]]);
        assert_eq!(highest(), [1, u32::MAX.into()]);
    });
}

#[test]
fn a_long_chain_needs_no_stack() {
    let links: String =
        (0..50_000).map(|i| format!("%v{} = arith.addi %v{i}, %v0 : i32\n", i + 1)).collect();
    let source = format!(
        r#"func.func @f() {{ %v0 = arith.constant 1 : i32
           {links} "test.use"(%v50000) : (i32) -> ()
           return }}"#
    );
    with_values(&source, |ir, values| {
        assert_eq!(ir.facts(values[0]).constant(), Some(50_001));
        assert!(ir.is_uniform(values[0]));
    });
}

#[test]
fn uniformity_ends_at_thread_ids_and_loads() {
    let kernel = r#"gpu.module @m { gpu.func @k(%n: index, %m: memref<?xindex>) kernel {
        %b = gpu.block_id x
        %t = gpu.thread_id x
        %first = arith.muli %b, %n : index
        %mine = arith.addi %first, %t : index
        %loaded = memref.load %m[%first] : memref<?xindex>
        "test.use"(%first, %mine, %loaded) : (index, index, index) -> ()
        gpu.return } }"#;
    assert_eq!(
        with_values(kernel, |ir, values| [0, 1, 2].map(|i| ir.is_uniform(values[i]))),
        [true, false, false]
    );
}
