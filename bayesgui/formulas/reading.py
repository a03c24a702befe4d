"""From a formula's text to its tree: each name gets its meaning, and each call is checked."""

import math
from dataclasses import replace

from bayesgui.errors import did_you_mean
from bayesgui.formulas.distributions import DISTRIBUTIONS, is_allowed
from bayesgui.formulas.evaluation import folded
from bayesgui.formulas.functions import CONSTANTS, NAMED_FUNCTIONS, OPERATORS, Function, is_condition
from bayesgui.formulas.scope import Scope, Variable, state_named, yes_state
from bayesgui.formulas.slips import choice_in_words, thousands_at
from bayesgui.formulas.syntax import FormulaError, Syntax, applied, parse_syntax
from bayesgui.formulas.totals import TOTALS, totals_in
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    Input,
    InState,
    Number,
    OwnState,
    Position,
    call,
    rewritten,
)
from bayesgui.formulas.writing import written_name, written_variable
from bayesgui.wording import listed


class UnknownName(FormulaError):
    """A name that no node has. The editor can offer to make that node."""

    def __init__(self, syntax: Syntax, hint: str) -> None:
        super().__init__(f"There is no node “{syntax.text[:80]}”.{hint}", syntax.start, syntax.end)
        self.name = syntax.text


# These are called like functions, but take a distribution or a node, or stand for something longer.
FORMS = {
    form.name: form
    for form in (
        Function("truncate", ("distribution", "least", "most"), "A draw that is kept between limits.", call),
        Function("TruncNormal", ("mean", "sd", "least", "most"), "A normal, kept between limits.", call),
        Function("sum", ("first", "second"), "Their total.", call, repeats=True),
        Function("position", ("node",), "The place of a node's state in its list, counted from 0.", call),
    )
}
CALLABLE = NAMED_FUNCTIONS | FORMS | DISTRIBUTIONS
_ALIASES = {
    "log": "ln",
    "average": "mean",
    "ceiling": "ceil",
    "gaussian": "Normal",
    "tri": "Triangular",
    "triangle": "Triangular",
    "studentt": "Student",
    "truncatednormal": "TruncNormal",
}
# Textbooks write these. They count only in capitals and with two arguments, since ln is the logarithm.
_SHORT_NAMES = {"N": "Normal", "LN": "LogNormal"}
_NAMES = {name.casefold(): name for name in CALLABLE} | _ALIASES


def callable_named(name: str) -> str | None:
    """Return the key in `CALLABLE` that a name means, in any letter case."""
    return _NAMES.get(name.casefold())


def about_previous_step(name: str) -> str:
    """Return the sentence that says how to refer to a node's previous step."""
    return f"For {name} at the previous step, write {written_name(name)}[t-1]."


def read_formula(text: str, scope: Scope) -> Expression:
    """Return the tree of a formula. Raise FormulaError, with the place in the text, if it has a fault."""
    syntax = parse_syntax(text)
    _check_commas(syntax, text)
    try:
        return resolved(syntax, scope)
    except UnknownName as unknown:
        # Without brackets, "if A then 1 else 2" parses as one long name.
        if slip := choice_in_words(unknown.name):
            raise FormulaError(slip.advice, unknown.start, unknown.end) from None
        raise


def _check_commas(syntax: Syntax, text: str) -> None:
    """Raise FormulaError where a number such as 15,000 may have been read as two arguments.

    PERT(100,200,300) is three numbers. A comma is in doubt before a leading zero, and where the call could
    do with one argument fewer.
    """
    name = callable_named(syntax.text) if syntax.kind == "applied" else None
    has_spare = name is not None and len(syntax.arguments) > len(CALLABLE[name].parameters)
    for argument in syntax.arguments:
        at = argument.start
        follows_comma = argument is not syntax.arguments[0] and text[at - 1] == ","
        if follows_comma and (has_spare or text[at] == "0") and (slip := thousands_at(text, at)):
            advice = f"{slip.advice} For separate numbers, put a space after the comma."
            raise FormulaError(advice, slip.start, slip.end)
        _check_commas(argument, text)


def resolved(syntax: Syntax, scope: Scope) -> Expression:
    """Return the tree for this syntax, as the definition of the scope's own node."""
    return _Resolver(scope).result(syntax)


class _Resolver:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def result(self, syntax: Syntax) -> Expression:
        """Resolve an expression that gives the node its value, and so may name one of the node's states."""
        own = self._scope.own
        if not own.states:
            return self.value(syntax)
        if (state := self._own_state(syntax)) is not None:
            return OwnState(state)
        name = callable_named(syntax.text) if syntax.kind == "applied" else None
        if name in ("if", "choose"):
            _check_count(syntax, name)
            first, *options = syntax.arguments
            return Call(name, (self.value(first), *map(self.result, options)))
        if own.has_values:
            return self.value(syntax)
        return self._state_from(syntax)

    def _own_state(self, syntax: Syntax) -> int | None:
        own = self._scope.own
        if syntax.kind == "applied" or syntax.lag or (syntax.kind == "number" and own.has_values):
            return None
        if syntax.kind == "name" and syntax.text not in own.states and self._scope.find(syntax.text):
            return None
        return state_named(own.states, syntax.text)

    def _state_from(self, syntax: Syntax) -> Expression:
        """Resolve a result for a node whose states are not numbers: a condition, or a node like it."""
        own = self._scope.own
        states = listed(own.states, 8)
        if source := self._discrete(syntax):
            counterparts = [state_named(own.states, state) for state in source.states]
            if None not in counterparts:
                return call("choose", Position(source.key), *(OwnState(state or 0) for state in counterparts))
        if self._could_only_be_state(syntax):
            raise syntax.error(f"“{own.name}” has no state “{syntax.text[:80]}”. Its states are {states}.")
        expression = self.value(syntax)
        if isinstance(expression, Draw) and expression.name == "Categorical":
            if len(expression.arguments) != len(own.states):
                raise syntax.error(f"Give a weight for each state of “{own.name}”: {states}.")
            return call("choose", expression, *map(OwnState, range(len(own.states))))
        yes = yes_state(own.states)
        if yes is not None and expression in (Number(0), Number(1)):
            return OwnState(yes if expression == Number(1) else 1 - yes)
        if yes is not None and is_condition(expression):
            return call("if", expression, OwnState(yes), OwnState(1 - yes))
        example = f"if(condition, {own.states[0]}, {own.states[-1]})"
        raise syntax.error(f"The result must be a state of “{own.name}”, as in {example}.")

    def value(self, syntax: Syntax) -> Expression:
        """Resolve an expression that gives a number."""
        if syntax.kind == "number":
            if math.isinf(float(syntax.text)):
                raise syntax.error("This number is too large.")
            return Number(float(syntax.text))
        if syntax.kind != "applied":
            return self._named(syntax)
        if syntax.text in ("=", "!=") and (test := self._test_of_state(*syntax.arguments)):
            return test if syntax.text == "=" else call("not", test)
        if syntax.text not in OPERATORS:
            return self._called(syntax)
        operands = tuple(map(self.value, syntax.arguments))
        if syntax.text == "-" and isinstance(operands[0], Number):
            return Number(0.0 - operands[0].value)
        return Call(syntax.text, operands)

    def _named(self, syntax: Syntax) -> Expression:
        variable = self._scope.find(syntax.text, syntax.lag)
        if variable is None:
            if syntax.text.casefold() in CONSTANTS and not syntax.lag:
                return Number(CONSTANTS[syntax.text.casefold()])
            raise self._unknown(syntax)
        if variable.has_values:
            return Input(variable.key)
        yes = yes_state(variable.states)
        if yes is None:
            name = written_variable(variable) if variable.lag else variable.name
            raise syntax.error(
                f"The states of “{variable.name}” are not numbers. "
                f"Test for one, as in if({name} = {variable.states[0]}, 1, 0)."
            )
        return InState(variable.key, yes)

    def _unknown(self, syntax: Syntax) -> FormulaError:
        own = self._scope.own
        if syntax.lag and not self._scope.earlier_key:
            return syntax.error(f"“{syntax.text[:80]}[t-{syntax.lag}]” is not among its parents.")
        if own.name and Scope([own]).find(syntax.text):
            hint = f" {about_previous_step(own.name)}" if self._scope.suggests_own_past else ""
            return syntax.error(f"“{own.name}” cannot depend on itself.{hint}")
        if utility := Scope(self._scope.utilities).find(syntax.text):
            hint = " Its card gives its total." if self._scope.has_time else ""
            return syntax.error(
                f"“{utility.name}” is a utility, so only another utility’s formula can use it.{hint}"
            )
        if self._scope.has_time and syntax.text == "t":
            return syntax.error(
                "t stands only in brackets, as in Stock[t-1]. To discount, write discounted(Cost). "
                "For the step’s number, add a node Clock = Clock[t-1] + 1 that starts at 0."
            )
        name = callable_named(syntax.text)
        # Total is a likely name for a node that is still to be made.
        if name and name not in TOTALS and not syntax.lag:
            return syntax.error(f"{name} needs its arguments in brackets: {CALLABLE[name].signature}.")
        known = [variable.name for variable in self._scope.variables]
        return UnknownName(syntax, did_you_mean(syntax.text[:80], known))

    def _could_only_be_state(self, syntax: Syntax) -> bool:
        """Return True for a text in quotes, and for a bare name that is no node and no constant."""
        if syntax.kind != "name" or syntax.lag:
            return syntax.kind == "quoted"
        return self._scope.find(syntax.text) is None and syntax.text.casefold() not in CONSTANTS

    def _discrete(self, syntax: Syntax) -> Variable | None:
        """Return the node that this names, if it has states."""
        variable = self._scope.find(syntax.text, syntax.lag) if syntax.kind == "name" else None
        return variable if variable and variable.states else None

    def _test_of_state(self, left: Syntax, right: Syntax) -> Expression | None:
        """Resolve an equality of states, or return None if it is one of numbers."""
        for subject, other in ((left, right), (right, left)):
            variable = self._discrete(subject)
            if variable is None:
                continue
            is_amount = other.kind == "applied" or (other.kind == "number" and variable.has_values)
            state = None if is_amount or other.lag else state_named(variable.states, other.text)
            if state is not None:
                return InState(variable.key, state)
            twin = self._discrete(other)
            if twin and not (twin.has_values and variable.has_values):
                return _in_same_state(variable, twin, other)
            if self._could_only_be_state(other):
                raise other.error(
                    f"“{variable.name}” has no state “{other.text[:80]}”. "
                    f"Its states are {listed(variable.states, 8)}."
                )
        return None

    def _called(self, syntax: Syntax) -> Expression:
        name = callable_named(syntax.text)
        if len(syntax.arguments) == 2:
            name = _SHORT_NAMES.get(syntax.text, name)
        if name is None:
            hint = did_you_mean(syntax.text[:80], CALLABLE)
            if self._scope.earlier_key and _is_call_with_t(syntax):
                hint = f" {about_previous_step(syntax.text[:80])}"
            message = f"There is no function “{syntax.text[:80]}”.{hint}"
            raise FormulaError(message, syntax.start, syntax.start + len(syntax.text))
        if name == "logistic" and len(syntax.arguments) == 2:
            name = "LogisticCurve"
        if name in TOTALS:
            return self._total(name, syntax)
        if name == "sum" and len(syntax.arguments) == 1 and self._scope.has_time:
            raise syntax.error(
                "To add up over the steps, write total(…) or discounted(…) in place of sum(…)."
            )
        _check_count(syntax, name)
        if name in FORMS:
            return self._form(name, syntax)
        arguments = tuple(map(self.value, syntax.arguments))
        if name in DISTRIBUTIONS:
            return _checked(Draw(name, arguments), syntax)
        return Call(name, arguments)

    def _total(self, name: str, syntax: Syntax) -> Expression:
        if len(syntax.arguments) != 1:
            raise syntax.error(f"{name} adds up one thing over the steps. To add several, write sum(A, B).")
        (argument,) = syntax.arguments
        term = self.value(argument)
        if totals_in(term):
            raise argument.error("A total cannot stand inside another.")
        if name == "steps" and not is_condition(term):
            raise argument.error("steps needs a condition, as in steps(Health = ill) or steps(Load > 5).")
        return Call(name, (term,))

    def _form(self, name: str, syntax: Syntax) -> Expression:
        first, *others = syntax.arguments
        if name == "sum":
            return self.value(applied("+", *syntax.arguments))
        if name == "position":
            variable = self._discrete(first)
            if variable is None:
                raise first.error("position needs a node that has states.")
            return Position(variable.key)
        if name == "TruncNormal":
            first = replace(syntax, text="Normal", arguments=syntax.arguments[:2])
        draw = self.value(first)
        if not isinstance(draw, Draw) or draw.is_truncated:
            raise first.error("truncate needs one distribution, as in truncate(Gamma(2, 3), 0, 10).")
        limits = map(self.value, others[-2:])
        return _checked(Draw(draw.name, (*draw.arguments, *limits), is_truncated=True), syntax)


def _is_call_with_t(syntax: Syntax) -> bool:
    """Return True for a call such as Stock(t-1), which is how textbooks write an earlier step."""
    if len(syntax.arguments) != 1 or syntax.arguments[0].text != "+":
        return False
    return any(term.text == "t" for term in syntax.arguments[0].arguments)


def _in_same_state(first: Variable, second: Variable, syntax: Syntax) -> Expression:
    pairs = [(state, state_named(second.states, name)) for state, name in enumerate(first.states)]
    tests = [
        call("and", InState(first.key, state), InState(second.key, twin))
        for state, twin in pairs
        if twin is not None
    ]
    if not tests:
        raise syntax.error(f"“{first.name}” and “{second.name}” have no state in common.")
    return call("or", *tests) if len(tests) > 1 else tests[0]


def _check_count(syntax: Syntax, name: str) -> None:
    if not CALLABLE[name].takes(len(syntax.arguments)):
        raise syntax.error(f"{name} has the wrong number of arguments. Write {CALLABLE[name].signature}.")


def _checked(draw: Draw, syntax: Syntax) -> Draw:
    """Return the draw. Raise FormulaError if its arguments are numbers that make no distribution."""
    arguments = [rewritten(argument, folded) for argument in draw.arguments]
    numbers = [argument.value for argument in arguments if isinstance(argument, Number)]
    if len(numbers) == len(arguments) and not is_allowed(draw, numbers):
        if draw.is_truncated:
            raise syntax.error(f"No value of this {draw.name} lies between these limits.")
        raise syntax.error(f"{draw.name} needs {DISTRIBUTIONS[draw.name].condition}.")
    return draw
