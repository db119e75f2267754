//! Turns op definitions into an MLIR dialect: verifier, attributes, folder.

use crate::tables::kind_of;
use gpu_opt_mlir::dialect::{DialectTable, OpHooks};
use gpu_opt_mlir::{
    Attribute, Block, Context, Location, NewOp, Op, Outcome, Registry, Trait, Type, TypeKind, Value,
};
use gpu_opt_semantics::{AttributeDef, AttributeKind, Constraint, Effects, Machine, OpDef, Term};
use std::sync::{OnceLock, PoisonError, RwLock};

/// A dialect's own conditions on an op that already has the shape of its definition. The error
/// completes "'dialect.name' op ...".
pub type Check = fn(&'static OpDef, Op) -> Result<(), String>;

/// A target dialect.
pub struct DialectDef {
    pub name: &'static str,
    pub ops: &'static [&'static OpDef],
    check: Check,
    table: OnceLock<DialectTable>,
}

static INSERTED: RwLock<Vec<&DialectDef>> = RwLock::new(Vec::new());

impl DialectDef {
    pub const fn new(name: &'static str, ops: &'static [&'static OpDef], check: Check) -> Self {
        Self { name, ops, check, table: OnceLock::new() }
    }

    /// Lets contexts made from `registry` load the dialect.
    pub fn insert(&'static self, registry: Registry) {
        let table = self.table.get_or_init(|| {
            INSERTED.write().unwrap_or_else(PoisonError::into_inner).push(self);
            let hooks = |&definition| Box::new(Hooks { definition, check: self.check }) as _;
            DialectTable::new(
                self.name,
                &["arith", "llvm"],
                make_constant,
                self.ops.iter().map(hooks),
            )
        });
        table.insert(registry);
    }

    /// Creates a detached op for a host, whose operands and attributes may be wrong. The dialect is
    /// loaded, keywords are in range, and `result` is given where the definition leaves it open.
    pub fn create(
        &self,
        definition: &'static OpDef,
        operands: &[Value],
        attributes: &[i64],
        result: Option<Type>,
        location: Location,
    ) -> Result<Op, String> {
        let context = location.context();
        let name = context.op_name(definition.name).expect("the dialect is loaded");
        let fixed = |constraint| fixed_type(context, constraint, |other| operands[other].ty());
        let result = result.or(definition.result.and_then(fixed));
        let attributes = encode_attributes(context, definition, attributes);
        let op = NewOp::named(name).operands(operands).attributes(&attributes);
        let op = op.results(result.as_slice()).create(location);
        let checked = Hooks { definition, check: self.check }.check(op);
        checked.map(|()| op).inspect_err(|_| op.destroy())
    }
}

/// The one type that meets `constraint`, if there is only one.
fn fixed_type(
    context: Context,
    constraint: Constraint,
    operand_type: impl Fn(usize) -> Type,
) -> Option<Type> {
    let element = |scalar| Type::of_kind(context, kind_of(scalar));
    match constraint {
        Constraint::Scalar(scalar) => Some(element(scalar)),
        Constraint::Pointer(space) => Some(Type::pointer(context, space)),
        Constraint::Vector(lanes, scalar) => Some(Type::vector(&[lanes.into()], element(scalar))),
        Constraint::SameAs(other) => Some(operand_type(other)),
        Constraint::Checked(_) => None,
    }
}

pub(crate) fn definition_of(name: &str) -> Option<&'static OpDef> {
    let dialects = INSERTED.read().unwrap_or_else(PoisonError::into_inner);
    dialects.iter().flat_map(|dialect| dialect.ops).find(|op| op.name == name).copied()
}

fn make_constant(block: Option<Block>, value: Attribute, ty: Type, at: Location) -> Option<Op> {
    let function = block?.parent()?.ancestors().find(|op| op.has(Trait::Function));
    let in_llvm = function.is_some_and(|function| function.is("llvm.func"));
    let name =
        at.context().op_name(if in_llvm { "llvm.mlir.constant" } else { "arith.constant" })?;
    Some(NewOp::named(name).attributes(&[("value", value)]).results(&[ty]).create(at))
}

/// The result on known operands, unless it depends on how the hardware rounds.
pub(crate) fn fold(definition: &OpDef, operands: &[Term], attributes: &[i64]) -> Option<Term> {
    operands.iter().all(|term| term.bits().is_some()).then_some(())?;
    let machine = Machine::default();
    let result = definition.meaning?(&machine, operands, attributes);
    (result.bits().is_some() && !machine.used_rcp()).then_some(result)
}

/// The attributes of a verified target op, in the order of its definition.
pub fn attribute_values(definition: &OpDef, op: Op) -> Vec<i64> {
    let read = |attribute| read_attribute(attribute, op).expect("the op is verified");
    definition.attributes.iter().map(read).collect()
}

fn read_attribute(&AttributeDef { name, kind }: &AttributeDef, op: Op) -> Result<i64, String> {
    let found = op.attribute(name);
    let (value, wanted) = match kind {
        AttributeKind::Flag => (
            found.map_or(Some(0), |found| found.is_unit().then_some(1)),
            "a flag without a value".into(),
        ),
        AttributeKind::Integer { min, max, default } => {
            let value = found.map_or(default, Attribute::as_integer);
            (
                value.filter(|value| (min..=max).contains(value)),
                format!("an integer from {min} to {max}"),
            )
        }
        AttributeKind::Keyword(words) => {
            let position =
                words.iter().position(|&word| found.and_then(Attribute::as_str) == Some(word));
            (position.map(|position| position as i64), format!("one of {words:?}"))
        }
    };
    value.ok_or_else(|| match found {
        Some(found) => format!("attribute '{name}' must be {wanted}, but is {found}"),
        None => format!("needs the attribute '{name}', {wanted}"),
    })
}

pub(crate) fn encode_attributes(
    context: Context,
    op: &OpDef,
    values: &[i64],
) -> Vec<(&'static str, Attribute)> {
    assert_eq!(op.attributes.len(), values.len(), "attributes of {op:?}");
    let encode = |(attribute, &value): (&AttributeDef, &i64)| {
        let encoded = match attribute.kind {
            AttributeKind::Flag => (value != 0).then(|| Attribute::unit(context)),
            AttributeKind::Integer { default, .. } => {
                (default != Some(value)).then(|| Attribute::integer(context, 64, value))
            }
            AttributeKind::Keyword(words) => {
                Some(Attribute::string(context, words[value as usize]))
            }
        };
        Some((attribute.name, encoded?))
    };
    op.attributes.iter().zip(values).filter_map(encode).collect()
}

struct Hooks {
    definition: &'static OpDef,
    check: Check,
}

impl Hooks {
    fn check_type(
        &self,
        op: Op,
        what: &str,
        constraint: Constraint,
        ty: Type,
    ) -> Result<(), String> {
        let wanted = match constraint {
            Constraint::Scalar(scalar) if ty.kind() != kind_of(scalar) => scalar.to_string(),
            Constraint::Pointer(space) if ty.kind() != TypeKind::Pointer(space) => {
                Type::pointer(op.context(), space).to_string()
            }
            Constraint::Vector(lanes, scalar) => {
                let wanted =
                    Type::vector(&[lanes.into()], Type::of_kind(op.context(), kind_of(scalar)));
                if ty == wanted { return Ok(()) } else { wanted.to_string() }
            }
            Constraint::SameAs(other) if ty != op.operand(other).ty() => {
                format!(
                    "{} like '{}'",
                    op.operand(other).ty(),
                    self.definition.operands[other].name
                )
            }
            _ => return Ok(()),
        };
        Err(format!("'{what}' must be {wanted}, but is {ty}"))
    }

    fn check(&self, op: Op) -> Result<(), String> {
        self.check_shape(op).and_then(|()| (self.check)(self.definition, op))
    }

    fn check_shape(&self, op: Op) -> Result<(), String> {
        let OpDef { operands, attributes, result, .. } = self.definition;
        if op.operands().len() != operands.len() {
            let names = operands.iter().map(|operand| operand.name).collect::<Vec<_>>().join(", ");
            return Err(format!(
                "takes {} operands ({names}), but has {}",
                operands.len(),
                op.operands().len()
            ));
        }
        if op.results().len() != result.iter().len() {
            let wanted = if result.is_some() { "one result" } else { "no result" };
            return Err(format!("gives {wanted}, but has {}", op.results().len()));
        }
        if op.regions().len() + op.successors().len() != 0 {
            return Err("takes no regions or successors".into());
        }
        for (operand, value) in operands.iter().zip(op.operands()) {
            self.check_type(op, operand.name, operand.constraint, value.ty())?;
        }
        if let Some(constraint) = *result {
            self.check_type(op, "result", constraint, op.result(0).ty())?;
        }
        attributes.iter().try_for_each(|attribute| read_attribute(attribute, op).map(drop))
    }
}

impl OpHooks for Hooks {
    fn name(&self) -> &'static str {
        self.definition.name
    }

    fn attribute_names(&self) -> Vec<&'static str> {
        self.definition.attributes.iter().map(|attribute| attribute.name).collect()
    }

    fn reads_memory(&self) -> bool {
        matches!(self.definition.effects, Effects::Read | Effects::ReadWrite)
    }

    fn writes_memory(&self) -> bool {
        matches!(self.definition.effects, Effects::Write | Effects::ReadWrite)
    }

    fn is_commutative(&self) -> bool {
        self.definition.commutative
    }

    fn verify(&self, op: Op) -> Outcome {
        self.check(op).map_err(|why| op.error(why))
    }

    fn fold(&self, op: Op, constants: &[Option<Attribute>]) -> Option<Attribute> {
        let term = |(operand, constant): (&gpu_opt_semantics::OperandDef, &Option<Attribute>)| {
            let (Constraint::Scalar(scalar), (bits, width)) =
                (operand.constraint, (*constant)?.as_bits()?)
            else {
                return None;
            };
            (width == scalar.width()).then(|| Term::known(scalar, bits))
        };
        let operands: Vec<_> =
            self.definition.operands.iter().zip(constants).map(term).collect::<Option<_>>()?;
        let bits =
            fold(self.definition, &operands, &attribute_values(self.definition, op))?.bits()?;
        Some(Attribute::number(op.result(0).ty(), bits))
    }
}
