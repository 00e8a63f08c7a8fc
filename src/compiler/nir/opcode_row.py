"""The kinds of row that the opcode tables are written in. opcode_table.py explains the signatures."""
from dataclasses import dataclass
from typing import Sequence

MANY = "..."
VARYING = "varying"
STORAGE = "storage"


@dataclass(frozen=True)
class Operand:
    letter: str
    # 0 for the size that the opcode's operands share, or for a result with a size of its own.
    bits: int
    has_own_size: bool

    @staticmethod
    def parse(text: str) -> "Operand":
        letter, size = text[0], text[1:]
        bits = 1 if letter == "b" else int(size) if size.isdigit() else 0
        return Operand(letter, bits, size == "*")


@dataclass(frozen=True)
class Row:
    name: str
    signature: str
    immediates: Sequence[str] = ()
    fold: str = ""
    commutative: bool = False
    # The fold expression sees the bits of its floats.
    bitwise: bool = False
    pure: bool = False
    removable: bool = False
    convergent: bool = False
    jump: bool = False
    # It has a hand-written builder function.
    custom: bool = False
    # VARYING or STORAGE, if it reaches either.
    reaches: str = ""

    def _words(self, side: int) -> list[str]:
        return self.signature.split("->")[side].split()

    @property
    def sources(self) -> list[Operand]:
        return [Operand.parse(word) for word in self._words(0) if word != MANY]

    @property
    def result(self) -> Operand | None:
        return next((Operand.parse(word) for word in self._words(1) if word != MANY), None)

    @property
    def has_more_sources(self) -> bool:
        return MANY in self._words(0)

    @property
    def has_many_results(self) -> bool:
        return MANY in self._words(1)

    @property
    def sizing_source(self) -> int:
        """The first source that has the shared size, or else the first."""
        return next((index for index, source in enumerate(self.sources) if not source.bits), 0)


def alu(name: str, signature: str, fold: str, commutative: bool = False, bitwise: bool = False) -> Row:
    """Arithmetic: one result, which `fold` computes from the sources."""
    return Row(name, signature, fold=fold, commutative=commutative, bitwise=bitwise, pure=True, removable=True)


def pure(name: str, signature: str, immediates: Sequence[str] = (), convergent: bool = False,
         custom: bool = False, reaches: str = "") -> Row:
    """Equal sources give equal results. A convergent opcode reads other lanes, so it stays in its block."""
    return Row(name, signature, immediates, pure=True, removable=True, convergent=convergent, custom=custom,
               reaches=reaches)


def effect(name: str, signature: str, immediates: Sequence[str] = (), removable: bool = False,
           convergent: bool = False, custom: bool = False, reaches: str = "") -> Row:
    """Keeps its order among other effects. A removable one only reads, so it may go if nothing uses its results."""
    return Row(name, signature, immediates, removable=removable, convergent=convergent, custom=custom, reaches=reaches)


def control(name: str, signature: str, jump: bool = False) -> Row:
    return Row(name, signature, jump=jump, custom=True)
