"""Compiles algebraic_rules.py into C: a function for each way that a rule can match, and one that tries them by opcode.

usage: generate_rules.py OUTPUT
"""
import ast
import itertools
import pathlib
import sys
from typing import Iterator, NamedTuple, Union

from algebraic_rules import RULES, Rule
from generate_opcodes import ROWS, enum_name

OPCODES = {row.name: row for row in ROWS}
ROOT_BITS = "root->results->bits"


class Name(NamedTuple):
    text: str


class Call(NamedTuple):
    """An opcode, or in a replacement a function of passes/rule_helpers.h."""
    name: str
    sources: tuple["Term", ...]


# A string is a C expression.
Term = Union[Name, Call, bool, int, float, str]


def parse(node: ast.expr) -> Term:
    if isinstance(node, ast.Name):
        return Name(node.id)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return Call(node.func.id, tuple(map(parse, node.args)))
    literal: Term = ast.literal_eval(node)
    return literal


def parse_text(text: str) -> Term:
    return parse(ast.parse(text, mode="eval").body)


def is_constant(term: Term) -> bool:
    return term.text.startswith("k") if isinstance(term, Name) else not isinstance(term, Call)


def orderings(term: Term) -> Iterator[Term]:
    """The simplifier puts the constant of a commutative opcode second, so those need one ordering only."""
    if not isinstance(term, Call):
        yield term
        return
    for sources in itertools.product(*map(orderings, term.sources)):
        yield Call(term.name, sources)
        if OPCODES[term.name].commutative and not is_constant(sources[1]) and sources[0] != sources[1]:
            yield Call(term.name, (sources[1], sources[0]))


class Writer:
    """The body of one matching function."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.lines: list[str] = []
        self.bound: set[str] = set()

    def require(self, condition: str) -> None:
        self.lines += [f"if (!({condition}))", "    return NULL;"]

    def define(self, expression: str) -> str:
        name = f"value{len(self.lines)}"
        self.lines.append(f"nir_value *{name} = {expression};")
        return name

    def match_sources(self, call: Call, instr: str) -> None:
        assert len(call.sources) == len(OPCODES[call.name].sources), self.rule
        for index, source in enumerate(call.sources):
            self.match(source, f"{instr}->sources[{index}]")
        if not self.rule.is_exact:
            self.require(f"may_loosen(s, {instr})")

    def match(self, term: Term, value: str) -> None:
        if isinstance(term, Call):
            self.require(f"{value}->instr->op == {enum_name(OPCODES[term.name])}")
            self.match_sources(term, f"{value}->instr")
        elif isinstance(term, bool):
            self.require(f"{value}->bits == 1 && is_integer({value}, {int(term)})")
        elif not isinstance(term, Name):
            self.require(f"{'is_float' if isinstance(term, float) else 'is_integer'}({value}, {term})")
        elif term.text in self.bound:
            self.require(f"{value} == {term.text}")
        else:
            self.bound.add(term.text)
            self.lines.append(f"UNUSED nir_value *{term.text} = {value};")
            if is_constant(term):
                self.require(f"nir_is_constant({term.text})")

    def build(self, term: Term, bits: str) -> str:
        """`bits` is the size that the user of the term expects."""
        if isinstance(term, Name):
            return term.text
        if not isinstance(term, Call):
            function = "simplifier_float" if isinstance(term, float) else "simplifier_constant"
            return self.define(f"{function}(s, {term}, {bits})")
        if term.name not in OPCODES:
            return self.define(f"{term.name}(s, root, {', '.join(self.build(one, bits) for one in term.sources)})")
        row = OPCODES[term.name]
        shared = shared_size(term) or bits
        sizes = (str(operand.bits or shared) for operand in row.sources)
        sources = ", ".join(map(self.build, term.sources, sizes))
        return self.define(f"simplifier_emit(s, root, {enum_name(row)}, (nir_value *[]){{{sources}}}, {bits})")


def size_of(term: Term) -> str | None:
    """A C expression for the term's size, if the term itself implies one."""
    if isinstance(term, Name):
        return f"{term.text}->bits"
    result = OPCODES[term.name].result if isinstance(term, Call) else None
    if not isinstance(term, Call) or not result or result.has_own_size:
        return None
    return str(result.bits) if result.bits else shared_size(term)


def shared_size(call: Call) -> str | None:
    sizes = (size_of(source) for source, operand in zip(call.sources, OPCODES[call.name].sources) if not operand.bits)
    return next(filter(None, sizes), None)


def matcher(name: str, rule: Rule, pattern: Call) -> list[str]:
    writer = Writer(rule)
    writer.match_sources(pattern, "root")
    if rule.condition:
        writer.require(rule.condition)
    result = writer.build(parse_text(rule.replacement), ROOT_BITS)
    return ["", f"/* {rule.pattern} -> {rule.replacement} */",
            f"static inline nir_value *{name}(UNUSED simplifier *s, nir_instr *root)", "{",
            *(f"    {line}" for line in writer.lines), f"    return {result};", "}"]


def main() -> None:
    lines = ["/* Generated by generate_rules.py. */", '#include "compiler/nir/passes/rule_helpers.h"']
    by_opcode: dict[str, list[str]] = {}
    for rule in RULES:
        for pattern in orderings(parse_text(rule.pattern)):
            assert isinstance(pattern, Call), rule
            names = by_opcode.setdefault(pattern.name, [])
            names.append(f"match_{pattern.name}_{len(names)}")
            lines += matcher(names[-1], rule, pattern)

    lines += ["", "nir_value *simplifier_apply_rules(simplifier *s, nir_instr *root)", "{",
              "    nir_value *result = NULL;", "    switch (root->op) {"]
    for opcode, names in by_opcode.items():
        lines.append(f"    case {enum_name(OPCODES[opcode])}:")
        for name in names:
            lines += [f"        if ((result = {name}(s, root)))", "            return result;"]
        lines.append("        return NULL;")
    lines += ["    default:", "        return NULL;", "    }", "}"]
    pathlib.Path(sys.argv[1]).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
