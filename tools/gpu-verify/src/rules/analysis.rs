//! The analysis is sound: run on terms, its code must admit every result of the op it describes.

use super::declared::promises;
use super::subject::{Claims, ODD_WIDTHS, Section, Statement, Subject, WIDTHS, widest};
use gpu_opt_semantics::facts::{Bounds, Word, implied, loose_transfer};
use gpu_opt_semantics::{Domain, Flags, IntPredicate, Opcode, Opcode::*, Scalar, Term, Typed};
use gpu_opt_smt::{Claim, Program, SymbolicWord};

/// Any value, and any facts that admit it.
#[derive(Clone, Copy)]
struct Described<'p> {
    value: Term,
    facts: Bounds<SymbolicWord<'p>>,
}

impl<'p> Described<'p> {
    fn new(program: &'p Program, name: &str, ty: Scalar) -> Self {
        let input = |name: &str| SymbolicWord::new(program, program.defined_input(name, ty));
        let value = input(name).term();
        let [zeros, ones, umin, umax, smin, smax] =
            ["zeros", "ones", "umin", "umax", "smin", "smax"]
                .map(|field| input(&format!("{name}.{field}")));
        Self { value, facts: Bounds { zeros, ones, umin, umax, smin, smax } }
    }

    /// The same with its facts bent to fit the value. That reaches the same facts as assuming that they
    /// fit; it is harder to prove things of, but random inputs are no longer wasted.
    fn fitted(self, program: &'p Program) -> Self {
        let (value, facts) = (SymbolicWord::new(program, self.value), self.facts);
        let facts = Bounds {
            zeros: facts.zeros & !value,
            ones: facts.ones & value,
            umin: facts.umin.umin(value),
            umax: facts.umax.umax(value),
            smin: facts.smin.smin(value),
            smax: facts.smax.smax(value),
        };
        Self { facts, ..self }
    }

    /// Each fact with the condition that it fits the value.
    fn conditions(&self, program: &'p Program) -> impl Iterator<Item = (Term, Term)> {
        let Bounds { zeros, ones, umin, umax, smin, smax } = self.facts;
        let fits = self.facts.agreements(SymbolicWord::new(program, self.value));
        [zeros, ones, umin, umax, smin, smax]
            .map(SymbolicWord::term)
            .into_iter()
            .zip(fits.map(Typed::term))
    }

    /// That each fact fits the value, given those facts of `sources` that it is computed from.
    fn claims(&self, program: &'p Program, sources: &[Self]) -> Vec<Claim<'p>> {
        let defined = program.not(program.is_poison(self.value));
        let claim = |(fact, fits)| {
            let known = sources.iter().flat_map(|source| source.conditions(program));
            let used = known.filter(|&(source, _)| program.depends_on(&[fact], &[source]));
            used.map(|(_, fits)| fits).fold(Claim::that(program, fits).given(defined), Claim::given)
        };
        self.conditions(program).map(claim).collect()
    }
}

fn typings(widths: &[u8], count: usize) -> Vec<Vec<Scalar>> {
    let types = || widths.iter().map(|&width| Scalar::Int(width));
    let mut all: Vec<_> = match count {
        1 => types().map(|ty| vec![ty]).collect(),
        _ => types().flat_map(|from| types().map(move |to| vec![from, to])).collect(),
    };
    all.sort_by_key(|types| widest(types).width());
    all
}

fn statement(label: String, type_count: usize, claims: Claims) -> Statement {
    let proved = [&WIDTHS[..], &[4]].concat();
    let [proved_at, tested_at] = [&proved[..], &ODD_WIDTHS].map(|w| typings(w, type_count));
    Statement { label, claims, proved_at, tested_at }
}

fn transfer_claims<'p>(
    program: &'p Program,
    opcode: Opcode,
    flags: Flags,
    types: &[Scalar],
) -> Vec<Claim<'p>> {
    let (source, last) = (types[0], types[types.len() - 1]);
    let (operands, ty) = match opcode {
        Abs | Ctlz | Cttz | Ctpop | ZExt | SExt | Trunc | IndexCast | IndexCastU => {
            (vec![source], last)
        }
        ICmp(_) => (vec![source; 2], Scalar::BOOL),
        Select => (vec![Scalar::BOOL, source, source], source),
        _ => (vec![source; 2], last),
    };
    let described =
        ["a", "b", "c"].iter().zip(operands).map(|(n, ty)| Described::new(program, n, ty));
    let is_sampled = matches!(opcode, Mul | Shl | LShr | AShr) || opcode.is_division();
    let described: Vec<_> =
        described.map(|d| if is_sampled { d.fitted(program) } else { d }).collect();
    let (values, facts): (Vec<_>, Vec<_>) = described.iter().map(|d| (d.value, d.facts)).unzip();
    let slots = [0, 1, 2].map(|slot: usize| facts[slot.min(facts.len() - 1)]);
    let value = program.apply(opcode, flags, ty, &values);
    let result = Described { value, facts: loose_transfer(opcode, flags, ty.width(), slots) };
    result.claims(program, if is_sampled { &[] } else { &described })
}

fn transfers(opcode: Opcode) -> Vec<Statement> {
    let changes_type = matches!(opcode, ZExt | SExt | Trunc | IndexCast | IndexCastU | SCmp | UCmp);
    let read = if matches!(opcode, UDiv | SDiv | LShr | AShr | Or | Trunc) {
        Flags::NONE
    } else {
        promises(opcode)
    };
    let subsets = (0..=read.bits()).filter_map(Flags::from_bits).filter(|&f| read.contains(f));
    let with_flags = |flags: Flags| {
        let label = flags
            .iter_names()
            .fold(format!("{opcode:?}"), |all, (name, _)| format!("{all} {name}"));
        let claims: Claims = Box::new(move |p, types| transfer_claims(p, opcode, flags, types));
        let mut statement = statement(label, 1 + usize::from(changes_type), claims);
        for typings in [&mut statement.proved_at, &mut statement.tested_at] {
            typings.retain(|types| match opcode {
                ZExt | SExt => types[0].width() < types[1].width(),
                Trunc => types[0].width() > types[1].width(),
                IndexCast | IndexCastU => types[0] == types[1],
                SCmp | UCmp => {
                    types[1].width() > 1 && (types[0].width() <= 8 || types[0] == types[1])
                }
                _ => true,
            });
        }
        statement
    };
    subsets.map(with_flags).collect()
}

fn lattice() -> Vec<Statement> {
    let tightened: Claims = Box::new(|program, types| {
        let x = Described::new(program, "x", types[0]);
        Described { facts: x.facts.tightened(), ..x }.claims(program, &[x])
    });
    let join: Claims = Box::new(|program, types| {
        let [x, y] = ["x", "y"].map(|name| Described::new(program, name, types[0]));
        [x.value, y.value]
            .into_iter()
            .flat_map(|value| {
                Described { value, facts: x.facts.join(y.facts) }.claims(program, &[x, y])
            })
            .collect()
    });
    let meet: Claims = Box::new(|program, types| {
        let [x, y] = ["x", "y"].map(|name| Described::new(program, name, types[0]));
        let both =
            program.poison_unless(program.compare(IntPredicate::Eq, x.value, y.value), x.value);
        Described { value: both, facts: x.facts.meet(y.facts) }.claims(program, &[x, y])
    });
    let named = [("tightened", tightened), ("join", join), ("meet", meet)];
    named.into_iter().map(|(label, claims)| statement(label.into(), 1, claims)).collect()
}

fn implication(predicate: IntPredicate) -> Statement {
    let claims: Claims = Box::new(move |program, types| {
        let (x, y) = (program.defined_input("x", types[0]), Described::new(program, "y", types[0]));
        let x = program.poison_unless(program.compare(predicate, x, y.value), x);
        Described { value: x, facts: implied(predicate, y.facts) }.claims(program, &[y])
    });
    statement(format!("{predicate:?}"), 1, claims)
}

pub fn section() -> Section {
    let subject = |name: &str, doc: &str, statements| Subject {
        name: format!("facts_{name}"),
        doc: doc.to_owned(),
        text: "",
        statements,
    };
    let of = |name: &str, what: &str, opcodes: &[Opcode]| {
        let statements = opcodes.iter().flat_map(|&opcode| transfers(opcode)).collect();
        subject(name, &format!("Known bits and ranges of {what}."), statements)
    };
    let subjects = vec![
        subject("lattice", "Tightening, joining and meeting facts.", lattice()),
        subject(
            "implied",
            "What a true comparison says of its operand.",
            IntPredicate::ALL.map(implication).into(),
        ),
        of("add", "sums and differences", &[Add, Sub]),
        of("mul", "products", &[Mul]),
        of("div", "quotients", &[UDiv, SDiv, CeilUDiv, CeilSDiv, FloorSDiv]),
        of("rem", "remainders", &[URem, SRem]),
        of("logic", "and, or and xor", &[And, Or, Xor]),
        of("shl", "left shifts", &[Shl]),
        of("shr", "right shifts", &[LShr, AShr]),
        of(
            "select",
            "selects, minima, maxima and magnitudes",
            &[Select, UMin, UMax, SMin, SMax, Abs],
        ),
        of("count", "bit counts", &[Ctlz, Cttz, Ctpop]),
        of("compare", "comparisons", &[&IntPredicate::ALL.map(ICmp)[..], &[SCmp, UCmp]].concat()),
        of("cast", "integer casts", &[ZExt, SExt, Trunc, IndexCast, IndexCastU]),
    ];
    Section { title: "The analysis", subjects }
}
