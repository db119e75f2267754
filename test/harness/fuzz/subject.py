"""What every kind of random program offers."""

import random
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from harness.fuzz.pipelines import Family, Pipeline


@dataclass
class Comparison:
    agreeing: set[str] = field(default_factory=set)
    """The functions that gave equal results, on at least one input where they are defined."""
    different: dict[str, str] = field(default_factory=dict)
    """How each of the others differs."""


class Subject(ABC):
    """A module of functions that are independent of each other."""

    families: tuple[Family, ...] = tuple(Family)
    size: int
    """How many functions it has."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.family = chance.choice(self.families)
        self.functions = {f"f{n}": self.function(f"f{n}") for n in range(self.size)}

    @abstractmethod
    def function(self, name: str) -> str:
        """The text of a new function, with whatever it needs."""

    def module(self, functions: list[str]) -> str:
        return "".join(functions)

    @property
    def text(self) -> str:
        return self.module(list(self.functions.values()))

    @abstractmethod
    def compare(self, rewritten: str, pipeline: Pipeline) -> Comparison:
        """Executes the module and what `pipeline` made of it."""
