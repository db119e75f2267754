//! A pair of functions as a claim: shared arguments in, results out.

use super::{Lanes, Lowered, Lowering, Unsupported};
use gpu_opt_ir::Ir;
use gpu_opt_mlir::{Attribute, Op, Type};
use gpu_opt_semantics::{Scalar, Term, Typed};
use gpu_opt_smt::{Behaviour, Claim, Program, Run, Side};

/// The claim that the second function refines the first, and whether the width of `index` enters it.
pub fn claim_of<'p>(
    program: &'p Program,
    [before, after]: [&Ir; 2],
    index_width: u32,
) -> Lowered<(Claim<'p>, bool)> {
    let differ = |what| Unsupported(format!("the two functions have different {what} types"));
    if argument_types(before) != argument_types(after) {
        return Err(differ("argument"));
    }
    let before = Function::lower(program, before, Side::Before, index_width)?;
    let after = Function::lower(program, after, Side::After, index_width)?;
    if before.result_types != after.result_types {
        return Err(differ("result"));
    }
    let claim = Claim::new(program, before.behaviour, after.behaviour);
    let claim = claim.given(before.launch_is_possible).given(after.launch_is_possible);
    Ok((claim, before.uses_index || after.uses_index))
}

fn argument_types(ir: &Ir) -> Vec<Type> {
    ir.function().op.body().into_iter().flat_map(|body| body.arguments()).map(|v| v.ty()).collect()
}

struct Function {
    behaviour: Behaviour,
    result_types: Vec<Type>,
    launch_is_possible: Term,
    uses_index: bool,
}

impl Function {
    fn lower(program: &Program, ir: &Ir, side: Side, index_width: u32) -> Lowered<Self> {
        let (run, function) = (&Run::new(program, side), ir.function().op);
        let mut lowering = Lowering {
            ir,
            run,
            program,
            index_width,
            uses_index: false,
            launch_is_possible: Term::known(Scalar::BOOL, 1),
            undefs: Vec::new(),
            depth: 0,
            values: Default::default(),
        };
        lowering.bind_arguments(function)?;
        lowering.require_known_sizes(function);
        let exit = lowering.region(function.region(0))?;
        let promised =
            |(position, lanes)| lowering.promised(function, "res_attrs", position, lanes);
        let results: Vec<_> =
            exit.values.into_iter().enumerate().map(promised).collect::<Lowered<_>>()?;
        let behaviour = run.finish(results.concat());
        let observed = [&behaviour.results[..], &[behaviour.undefined]].concat();
        if program.depends_on(&observed, &lowering.undefs) {
            return Err(Unsupported("a result depends on 'llvm.mlir.undef'".into()));
        }
        let Lowering { launch_is_possible, uses_index, .. } = lowering;
        Ok(Self { behaviour, result_types: exit.types, launch_is_possible, uses_index })
    }
}

impl Lowering<'_> {
    fn bind_arguments(&mut self, function: Op) -> Lowered<()> {
        for (position, argument) in function.body().iter().flat_map(|b| b.arguments()).enumerate() {
            let Ok((ty, count)) = self.shape(argument.ty()) else { continue };
            let input = |lane| match argument.ty().shape() {
                Some(_) => self.program.input(&format!("%arg{position}[{lane}]"), ty),
                None => self.program.input(&format!("%arg{position}"), ty),
            };
            let lanes =
                self.promised(function, "arg_attrs", position, (0..count).map(input).collect())?;
            self.values.insert(argument, lanes);
        }
        Ok(())
    }

    /// `lanes`, under what the attributes of an argument or result promise.
    fn promised(
        &self,
        function: Op,
        list: &str,
        position: usize,
        mut lanes: Lanes,
    ) -> Lowered<Lanes> {
        let attributes = function.attribute(list).and_then(|list| list.as_array()?.nth(position));
        let entry = |name| attributes?.entry(name);
        if let Some(range) = entry("llvm.range") {
            lanes = lanes.into_iter().map(|x| self.within(range, x)).collect::<Lowered<_>>()?;
        }
        if entry("llvm.noundef").is_some() {
            lanes.iter().for_each(|&x| self.run.require_defined(x));
        }
        Ok(lanes)
    }

    /// `x`, or poison outside of `#llvm.constant_range<type, from, below>`, which may wrap.
    pub(super) fn within(&self, range: Attribute, x: Term) -> Lowered<Term> {
        let ends = self.ir.constant_range(range, x.ty.width());
        let (from, below) =
            ends.ok_or_else(|| Unsupported(format!("unsupported range {range}")))?;
        let inside = (self.number(x) - from).ult(below.wrapping_sub(from));
        Ok(self.program.poison_unless(inside.term(), x))
    }
}
