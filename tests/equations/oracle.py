"""Equations as Python trees: their text, and their value straight from the language's definition.

It shares nothing with Tessera. Arguments are closures, each activation has its own dimensions, and a
value is remembered under all the indices that were read for it.

A tree is a tuple: ("number", v), ("name", x), ("call", f, arguments), ("#", d), ("if", p, a, b),
(operator, a), (operator, a, b), (operator, d, a), (operator, d, a, b), or
("where", subject, dimensions, [(name, parameters or None, body)]).
"""
import math

LEAST, MOST = -(2**63), 2**63 - 1
STEPS = ("first", "next", "prev")
ALONG = ("@", "fby", "wvr", "asa", "upon")


class Failure(Exception):
    """The program fails; the argument is what Tessera's message says."""


class TooLong(Exception):
    pass


def text(tree):
    kind = tree[0]
    if kind == "number":
        spelt = repr(tree[1]).lower()
        return f"({spelt})" if spelt[0] == "-" else spelt
    if kind == "name":
        return tree[1]
    if kind == "call":
        return f"{tree[1]}({', '.join(map(text, tree[2]))})"
    if kind == "#":
        return f"#.{tree[1]}"
    if kind == "if":
        return f"if {text(tree[1])} then {text(tree[2])} else {text(tree[3])} fi"
    if kind == "where":
        lines = [f"dimension {', '.join(tree[2])};"] if tree[2] else []
        for name, parameters, body in tree[3]:
            head = name if parameters is None else f"{name}({', '.join(parameters)})"
            lines.append(f"{head} = {text(body)};")
        return f"({text(tree[1])}\nwhere\n  " + "\n  ".join(lines) + "\nend)"
    if kind in STEPS:
        return f"({kind}.{tree[1]} {text(tree[2])})"
    if kind in ALONG:
        return f"({text(tree[2])} {kind}.{tree[1]} {text(tree[3])})"
    if len(tree) == 2:
        return f"({kind} {text(tree[1])})"
    return f"({text(tree[1])} {kind} {text(tree[2])})"


def quotient(a, b):
    if b == 0:
        raise Failure("division by zero")
    if isinstance(a, float) or isinstance(b, float):
        return a / b
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def remainder(a, b):
    return a - quotient(a, b) * b


def modulo(a, b):
    quotient(a, b)
    return a % b


def mixed(a, b):
    return (a * 31 + b) % 17 if a >= 0 and b >= 0 else 0


def orbit(a):
    count = 0
    for step in range(1, abs(a) % 50 + 1):
        count += step * step % 7
    return count


def tabled(a):
    if not 0 <= a <= 200:
        raise Failure("ERROR STOP")
    return (3, 1, 4, 1, 5)[a % 5]


# The last three are the functions of granules.f90.
OPERATIONS = {
    "+": lambda a, b: a + b, "*": lambda a, b: a * b, "/": quotient, "%": remainder,
    "-": lambda a, b=None: -a if b is None else a - b, "not": lambda a: not a,
    "==": lambda a, b: a == b, "!=": lambda a, b: a != b, "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b, ">": lambda a, b: a > b, ">=": lambda a, b: a >= b,
    "min": min, "max": max, "abs": abs, "modulo": modulo, "real": float, "floor": math.floor,
    "iand": lambda a, b: a & b, "ieor": lambda a, b: a ^ b, "sin": math.sin,
    "mixed": mixed, "orbit": orbit, "tabled": tabled,
}


class Variable:
    """A definition or an argument, with the names that it sees."""

    def __init__(self, tree, names):
        self.tree, self.names = tree, names
        self.known = {}  # from the dimensions that were read, to their indices, to the value
        self.open = set()


class Evaluation:
    def __init__(self, most_steps):
        self.steps_left = most_steps
        self.read = set()

    def index(self, dimension, context):
        self.read.add(dimension)
        return context[dimension]

    def at(self, tree, names, context, dimension, index):
        outer, self.read = self.read, set()
        value = self.value(tree, names, {**context, dimension: index})
        self.read = outer | (self.read - {dimension})
        return value

    def variable(self, variable, context):
        for dimensions, values in variable.known.items():
            key = tuple(context.get(dimension) for dimension in dimensions)
            if key in values:
                self.read.update(dimensions)
                return values[key]
        whole = frozenset(context.items())
        if whole in variable.open:
            raise Failure("a circular demand")
        variable.open.add(whole)
        outer, self.read = self.read, set()
        value = self.value(variable.tree, variable.names, context)
        variable.open.remove(whole)
        dimensions = tuple(sorted(self.read, key=id))
        variable.known.setdefault(dimensions, {})[tuple(context[d] for d in dimensions)] = value
        self.read |= outer
        return value

    def where(self, tree, names, context):
        names = dict(names)
        fresh = [object() for _ in tree[2]]
        names.update({"." + name: dimension for name, dimension in zip(tree[2], fresh)})
        for name, parameters, body in tree[3]:
            names[name] = Variable(body, names) if parameters is None else (parameters, body, names)
        value = self.value(tree[1], names, {**context, **dict.fromkeys(fresh, 0)})
        self.read -= set(fresh)
        return value

    def along(self, tree, names, context):
        kind, dimension = tree[0], names["." + tree[1]]

        def at(part, index):
            return self.at(tree[part], names, context, dimension, index)

        if kind == "@":
            return at(2, self.value(tree[3], names, context))
        now = 0 if kind in ("first", "asa") else self.index(dimension, context)
        if kind in STEPS:
            return at(2, {"first": 0, "next": now + 1, "prev": now - 1}[kind])
        if kind == "fby":
            return at(2, 0) if now == 0 else at(3, now - 1)
        if now < 0:
            raise TooLong()
        if kind == "upon":
            return at(2, sum(at(3, place) for place in range(now)))
        place = -1
        for _ in range(now + 1):
            place += 1
            while not at(3, place):
                place += 1
        return at(2, place)

    def apply(self, name, operands, names, context):
        values = [self.value(operand, names, context) for operand in operands]
        if any(isinstance(value, float) and not abs(value) < 1e15 for value in values):
            raise TooLong()
        value = OPERATIONS[name](*values)
        if isinstance(value, int) and not LEAST <= value <= MOST:
            raise Failure("integer overflow")
        return value

    def value(self, tree, names, context):
        self.steps_left -= 1
        if self.steps_left < 0:
            raise TooLong()
        kind = tree[0]
        if kind == "number":
            return tree[1]
        if kind == "name":
            return self.variable(names[tree[1]], context)
        if kind == "#":
            return self.index(names["." + tree[1]], context)
        if kind == "if":
            return self.value(tree[2 if self.value(tree[1], names, context) else 3], names, context)
        if kind in ("and", "or"):
            left = self.value(tree[1], names, context)
            return left if left == (kind == "or") else self.value(tree[2], names, context)
        if kind == "where":
            return self.where(tree, names, context)
        if kind in STEPS or kind in ALONG:
            return self.along(tree, names, context)
        if kind == "call" and tree[1] in names:
            parameters, body, outer = names[tree[1]]
            arguments = {name: Variable(part, names) for name, part in zip(parameters, tree[2])}
            return self.value(body, {**outer, **arguments}, context)
        if kind == "call":
            return self.apply(tree[1], tree[2], names, context)
        return self.apply(kind, tree[1:], names, context)


def evaluate(tree, most_steps):
    try:
        return Evaluation(most_steps).value(tree, {}, {})
    except RecursionError:
        raise TooLong() from None
