"""Print functions that divide: a seeded sample of dialects, types, ops and kinds of operand."""

import argparse
import random

OPS = {
    "arith": (("divui", "remui", "ceildivui"), ("divsi", "remsi", "floordivsi", "ceildivsi")),
    "index": (("divu", "remu", "ceildivu"), ("divs", "rems", "floordivs")),
    "llvm": (("udiv", "urem"), ("sdiv", "srem")),
}
WIDTHS = (3, 7, 8, 16, 24, 31, 32, 32, 32, 33, 48, 64, 64, 64, 64)
# The lengths at which the choice of a form changes.
LENGTHS = (4, 15, 16, 21, 22, 23, 24, 25, 31, 32, 33, 40, 63)
DIVISORS = (1, 2, 3, 7, 14, 16, 80, 197, 641, 1000, 65537, 24683721, 10**10, 2**32, 2**32 + 1)


class Function:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.lines = rng, list[str]()
        self.dialect = rng.choice(("arith", "arith", "arith", "llvm", "llvm", "index"))
        is_index = self.dialect == "index" or self.dialect == "arith" and rng.random() < 0.3
        self.width = 64 if is_index else rng.choice(WIDTHS)
        self.element = "index" if is_index else f"i{self.width}"
        self.is_vector = self.dialect != "index" and rng.random() < 0.15
        self.ty = f"vector<2x{self.element}>" if self.is_vector else self.element

    def op(self, text: str) -> str:
        self.lines.append(f"  %{len(self.lines)} = {text}")
        return f"%{len(self.lines) - 1}"

    def constant(self, *lanes: int) -> str:
        half = 1 << self.width - 1
        texts = [str((lane + half) % (2 * half) - half) for lane in lanes]
        value = f"dense<[{texts[0]}, {texts[-1]}]>" if self.is_vector else texts[0]
        return self.op(f"arith.constant {value} : {self.ty}")

    def arith(self, name: str, a: str, b: int) -> str:
        return self.op(f"arith.{name} {a}, {self.constant(b)} : {self.ty}")

    def number(self) -> int:
        top = 1 << self.width - 1
        magnitude = self.rng.choice((*DIVISORS, top, top - 1, top + 1, self.rng.randrange(2 * top)))
        number = -magnitude if self.rng.random() < 0.25 else magnitude
        # Stock lowering, the reference, reads the sign of an `index` constant at 64 bits only.
        if self.element == "index" and (
            number >> 31 & 1 != number >> 63 & 1 or number % 2**32 == 0
        ):
            return self.number()
        return number if number % (2 * top) else 1

    def bounded(self, x: str) -> str:
        top = 1 << min(self.rng.choice(LENGTHS), self.width - 1)
        if self.element == "index" and top >= 2**31:
            return self.arith("andi", x, top - 1)
        match self.rng.randrange(5):
            case 0 | 1 if top > 1:
                return self.arith("andi", x, top - 1)
            case 2 if top > 1:
                return self.arith("minsi", self.arith("maxsi", x, -top), top - 1)
            case 3:
                return self.arith("ori", x, -top)
            case _:
                return self.arith("ori", self.arith("andi", x, top - 1), top)

    def power_of_two(self, x: str) -> str:
        if self.rng.random() < 0.3:
            negated = self.op(f"arith.subi {self.constant(0)}, {x} : {self.ty}")
            return self.op(f"arith.andi {x}, {negated} : {self.ty}")
        base = self.rng.choice((1, 1, 4)) if self.width > 3 else 1
        return self.op(f"arith.shli {self.constant(base)}, {x} : {self.ty}")

    def text(self, name: str) -> str:
        rng = self.rng
        n = self.bounded("%n") if rng.random() < 0.55 else "%n"
        match rng.randrange(10):
            case 0 | 1 | 2:
                d = "%d"
            case 3 | 4:
                d = self.bounded("%d")
            case 5:
                d = self.power_of_two("%d")
            case _:
                d = self.constant(*(self.number() for _ in range(rng.randint(1, 2))))
        ops = rng.choice(OPS[self.dialect])
        suffix = "" if self.dialect == "index" else f" : {self.ty}"
        results = []
        for op in rng.sample(ops, rng.choice((1, 1, 2, len(ops)))):
            may_be_exact = op in ("divui", "divsi", "udiv", "sdiv") and n == "%n"
            if may_be_exact and rng.random() < 0.3:
                multiple = self.op(f"arith.muli {n}, {d} : {self.ty}")
                flagged = (
                    f"exact {multiple}, {d}" if self.dialect == "llvm" else f"{multiple}, {d} exact"
                )
                results.append(self.op(f"{self.dialect}.{op} {flagged}{suffix}"))
            else:
                results.append(self.op(f"{self.dialect}.{op} {n}, {d}{suffix}"))
        types = ", ".join([self.ty] * len(results))
        head = f"func.func @{name}(%n: {self.ty}, %d: {self.ty}) -> ({types}) {{"
        return "\n".join([head, *self.lines, f"  return {', '.join(results)} : {types}", "}"])


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("count", type=int)
    cli.add_argument("--seed", type=int, default=0)
    cli.add_argument("--index", action="store_true", help="functions on index, and no others")
    options = cli.parse_args()
    rng, printed = random.Random(options.seed), 0
    while printed < options.count:
        function = Function(rng)
        if (function.element == "index") == options.index:
            print(function.text(f"f{printed}"))
            printed += 1


if __name__ == "__main__":
    main()
