"""Random programs of equations, as trees for oracle.py.

A program is a series of definitions, each of a familiar kind, made of random parts and of those
before it. Most are well founded; the caller drops those that the oracle cannot finish.
"""
import random

DIMENSIONS = ("t", "i", "j")


def number(value):
    return ("number", value)


def name(word):
    return ("name", word)


def call(function, *arguments):
    return ("call", function, arguments)


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.extent = {d: self.random.choice((3, 5, 8, 13, 21)) for d in DIMENSIONS}
        self.variables = []  # of their name, dimensions and whether they are real
        self.definitions = []
        self.has_fortran = self.chance(0.25)
        self.is_risky = self.chance(0.2)

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def small(self, low=1, high=9):
        return number(self.random.randint(low, high))

    def some_dimensions(self, least=1):
        return self.random.sample(DIMENSIONS, self.random.randint(least, 3))

    # ---- Expressions ----

    def index(self, dimension, dimensions):
        """One within the extent, given that the present ones are."""
        extent, other = self.extent[dimension], ("#", self.pick(*dimensions or DIMENSIONS))
        return self.pick(
            self.small(0, extent), number(extent), ("%", ("+", other, self.small()), number(extent + 1)),
            ("/", ("#", dimension), number(2)), ("-", number(extent), ("#", dimension)),
            call("min", other, number(extent)), call("max", ("-", ("#", dimension), number(1)), number(0)),
            call("modulo", self.integer(dimensions, 0), number(extent + 1)) if self.chance(0.3) else number(0))

    def earlier(self, dimensions, is_real=False):
        candidates = [variable for variable in self.variables if variable[2] == is_real]
        if not candidates:
            return number(0.5) if is_real else self.small()
        word, own, _ = self.pick(*candidates[-3:])
        tree = name(word)
        for dimension in own:
            if dimension not in dimensions:
                tree = ("@", dimension, tree, self.pick(number(self.extent[dimension]), self.small(0, 3)))
            elif self.chance(0.15):
                tree = ("@", dimension, tree, self.index(dimension, []))
        return tree

    def condition(self, dimensions, depth):
        if depth > 0 and self.chance(0.3):
            joined = (self.pick("and", "or"), self.condition(dimensions, depth - 1), self.condition(dimensions, 0))
            return ("not", joined) if self.chance(0.2) else joined
        left = ("#", self.pick(*dimensions)) if dimensions and self.chance(0.6) else self.integer(dimensions, 0)
        return (self.pick("==", "!=", "<", "<=", ">", ">="), left, self.integer(dimensions, depth - 1))

    def fortran(self, dimensions, depth):
        argument = self.integer(dimensions, depth - 1)
        place = ("-", ("#", self.pick(*dimensions)), self.small(0, 1)) if dimensions else self.small()
        return self.pick(call("mixed", argument, place), call("orbit", argument), call("tabled", place))

    def integer(self, dimensions, depth):
        if depth <= 0:
            if dimensions and self.chance(0.45):
                return ("#", self.pick(*dimensions))
            return self.earlier(dimensions) if self.chance(0.6) else self.small(-2)
        if self.has_fortran and self.chance(0.25):
            return self.fortran(dimensions, depth)
        left, right = self.integer(dimensions, depth - 1), self.integer(dimensions, depth - 1)
        if self.chance(0.2):
            return ("if", self.condition(dimensions, depth - 1), left, right)
        if self.chance(0.15):
            return (self.pick("/", "%"), left, right if self.is_risky else self.small(2))
        if self.chance(0.2):
            return call(self.pick("min", "max", "iand", "ieor"), left, right)
        if self.chance(0.06):
            return call("floor", self.real(dimensions, 0))
        return (self.pick("+", "+", "-", "*"), left, right)

    def real(self, dimensions, depth):
        if depth <= 0:
            return self.earlier(dimensions, True) if self.chance(0.5) else ("*", self.integer(dimensions, 0), number(0.25))
        left = self.real(dimensions, depth - 1)
        return self.pick(("+", left, self.integer(dimensions, 0)), call("sin", left), ("/", left, number(3.0)))

    def combined(self, parts, dimensions, is_real):
        tree = parts[0]
        for part in parts[1:]:
            if is_real:
                tree = ("+", tree, part)
            elif self.chance(0.15):
                tree = ("if", self.condition(dimensions, 0), tree, part)
            else:
                tree = self.pick(("+", tree, part), ("-", tree, part), call("max", tree, part))
        if is_real:
            return ("+", ("/", tree, number(float(len(parts)))), self.real(dimensions, 0))
        tree = ("+", ("*", tree, self.small(1, 900 if self.is_risky else 3)), self.integer(dimensions, 1))
        return tree if self.is_risky or self.chance(0.2) else ("%", tree, number(self.pick(97, 10007)))

    # ---- Definitions ----

    def define(self, word, dimensions, body, is_real=False):
        self.definitions.append((word, None, body))
        self.variables.append((word, dimensions, is_real))

    def start(self, dimensions, is_real):
        return self.real(dimensions, 1) if is_real else self.integer(dimensions, 1)

    def plain(self, word):
        dimensions, is_real = self.some_dimensions(), self.chance(0.2)
        self.define(word, dimensions, self.real(dimensions, 2) if is_real else self.integer(dimensions, 2), is_real)

    def shifted(self, tree, dimension, offset):
        if abs(offset) == 1:
            return ("next" if offset > 0 else "prev", dimension, tree)
        return ("@", dimension, tree, ("+", ("#", dimension), number(offset))) if offset else tree

    def table(self, word):
        """A recurrence from one corner, perhaps through a second equation."""
        dimensions, is_real = self.some_dimensions(), self.chance(0.2)
        moving = self.random.sample(dimensions, self.random.randint(1, len(dimensions)))
        toward, reach = {d: self.pick(-1, -1, 1) for d in moving}, self.pick(1, 1, 2)
        source = word + "_step" if self.chance(0.3) else word
        parts = []
        for _ in range(self.random.randint(1, 3)):
            offsets = [self.random.randint(0, reach) for _ in moving]
            offsets[self.random.randrange(len(moving))] = self.random.randint(1, reach)
            part = name(source)
            for dimension, offset in zip(moving, offsets):
                part = self.shifted(part, dimension, offset * toward[dimension])
            parts.append(part)
        border = None
        for d in moving:
            test = ("<", ("#", d), number(reach)) if toward[d] < 0 else (">", ("#", d), number(self.extent[d] - reach))
            test = ("==", ("#", d), number(0)) if toward[d] < 0 and reach == 1 else test
            border = test if border is None else ("or", border, test)
        body = ("if", border, self.start(dimensions, is_real), self.combined(parts, dimensions, is_real))
        if source != word:
            self.definitions.append((source, None, self.combined([name(word), name(word)], dimensions, is_real)))
        self.define(word, dimensions, body, is_real)

    def stencil(self, word):
        (time, *space), is_real = self.some_dimensions(2), self.chance(0.5)
        kind = self.pick("edges", "edges", "ring", "open", "sweep", "jumps")
        parts, edge = [name(word)], None
        for d in space:
            size = number(self.extent[d] + 1)
            for offset in (-1, 1):
                if kind == "ring":
                    parts.append(("@", d, name(word), call("modulo", ("+", ("#", d), number(offset)), size)))
                elif kind == "jumps":
                    parts.append(("@", d, name(word), self.index(d, [time, *space])))
                elif kind == "sweep" and offset < 0:
                    parts.append(("next", time, ("prev", d, name(word))))
                else:
                    parts.append(self.shifted(name(word), d, offset))
            test = ("or", ("==", ("#", d), number(0)), ("==", ("#", d), number(self.extent[d])))
            edge = test if edge is None else ("or", edge, test)
        step = self.combined(parts, [time, *space], is_real)
        if kind in ("edges", "sweep"):
            step = ("if", edge, self.start(space, is_real), step)
        self.define(word, [time, *space], ("fby", time, self.start(space, is_real), step), is_real)

    def triangle(self, word):
        row, column = self.random.sample(DIMENSIONS, 2)
        border = ("or", ("==", ("#", column), number(0)), (">=", ("#", column), ("#", row)))
        parts = [("prev", row, name(word)), ("prev", row, ("prev", column, name(word)))]
        self.define(word, [row, column], ("if", border, self.integer([row], 0), self.combined(parts, [row, column], False)))

    def running(self, word):
        """A sum or the like, along one dimension of what came before."""
        dimensions, is_real = self.some_dimensions(), self.chance(0.2)
        step = self.combined([name(word), self.earlier(dimensions, is_real)], dimensions, is_real)
        if self.chance(0.2):
            step = ("fby", dimensions[0], self.start([], is_real), ("+", step, ("next", dimensions[0], name(word))))
        self.define(word, dimensions, ("fby", dimensions[0], self.start(dimensions[1:], is_real), step), is_real)

    def filtered(self, word):
        dimensions = self.some_dimensions()[:2]
        along = dimensions[0]
        test = ("or", self.condition(dimensions, 0), ("==", ("%", ("#", along), self.small(2, 4)), number(1)))
        self.define(word, dimensions, (self.pick("wvr", "asa", "upon"), along, self.integer(dimensions, 1), test))

    def jumping(self, word):
        """A recurrence whose step only the run tells; with a step of 0, it is circular."""
        dimensions = self.some_dimensions()[:2]
        along = dimensions[0]
        step = ("+", call("modulo", self.integer(dimensions, 1), number(3)), number(0 if self.is_risky else 1))
        parts = [("@", along, name(word), call("max", ("-", ("#", along), step), number(0)))]
        parts += [("prev", along, name(word))] * self.chance(0.5)
        body = ("if", ("<=", ("#", along), number(0)), self.small(), self.combined(parts, dimensions, False))
        self.define(word, dimensions, body)

    def function(self, word):
        dimensions = self.some_dimensions()[:2]
        along, count, x, less = dimensions[0], name("n"), name("x"), ("-", name("n"), number(1))
        f = word + "_of"
        passed = self.pick(x, ("next", along, x), ("+", x, count), ("+", x, ("#", "k")), ("@", "k", x, count))
        calls = [call(f, less, passed)]
        if self.chance(0.4):
            calls.append(self.pick(call(f, ("/", count, number(2)), x), call(f + "_too", ("-", count, number(2)), x)))
        if self.chance(0.3):
            calls[0] = self.pick(("next", along, calls[0]), ("@", "k", calls[0], count))
        local = ("fby", "k", x, ("+", name("sum"), self.pick(count, x, ("#", "k"))))
        last = self.pick(x, ("@", "k", name("sum"), self.small(0, 3)), ("@", along, x, count), self.small())
        body = ("if", ("<=", count, number(0)), last, ("%", ("+", self.combined(calls, [], False), last), number(1009)))
        body = last if self.chance(0.2) else body
        self.definitions.append((f, ("n", "x"), ("where", body, ("k",), [("sum", None, local)])))
        self.definitions.append((f + "_too", ("n", "x"), ("+", call(f, count, ("+", x, number(1))), count)))
        depth = self.pick(self.small(0, 5), ("%", ("#", along), number(5)))
        argument = self.integer(dimensions, 1)
        self.define(word, dimensions, call(f, depth, call(f, number(1), argument) if self.chance(0.2) else argument))

    def search(self, word):
        """A recursion whose first tests spare some arguments, which may then be such as would fail."""
        dimensions, f = self.some_dimensions()[:1], word + "_of"
        n, x, y = name("n"), name("x"), name("y")
        less = ("-", n, number(1))

        def passed():
            return self.pick(x, y, ("-", x, n), ("%", ("*", x, y), number(31)), ("/", ("+", x, y), less),
                             ("+", y, self.integer(dimensions, 0)), call(f, less, y, x))

        def leaf():
            return self.pick(self.small(), self.small(), n, x, y, self.integer(dimensions, 0))

        def test():
            plain = (self.pick("<", "==", ">"), self.pick(x, y, n, ("%", x, number(3)), call(f, less, n, n)), self.small(0, 4))
            return self.pick(plain, plain, ("and", ("==", n, self.small(1, 3)), plain))

        calls = [call(f, less, passed(), passed()) for _ in range(self.pick(1, 2))]
        body = ("%", ("+", self.combined(calls, [], False), self.pick(("+", x, y), ("-", x, y), x)), number(1009))
        for _ in range(self.pick(0, 1, 2)):
            body = ("if", test(), leaf(), body)
        end = ("<=", n, number(0))
        body = ("if", self.pick(end, ("or", end, test())), leaf(), body)
        self.definitions.append((f, ("n", "x", "y"), body))
        self.define(word, dimensions, call(f, self.small(0, 5), self.integer(dimensions, 1), self.integer(dimensions, 0)))

    def program(self):
        kinds = [self.plain, self.table, self.table, self.stencil, self.stencil, self.triangle, self.running, self.running]
        if self.chance(0.5):
            kinds += [self.filtered, self.filtered, self.jumping, self.jumping, self.function, self.function, self.function]
            kinds += [self.search, self.search]
        for count in range(self.random.randint(1, 4)):
            self.pick(*kinds)(f"v{count}")
        subject = None
        for word, dimensions, _ in self.variables[-self.pick(1, 1, 2):]:
            part = name(word)
            for d in dimensions:
                part = ("@", d, part, number(self.extent[d] if d == dimensions[0] else self.extent[d] - self.pick(0, 1, 2)))
            subject = part if subject is None else ("+", subject, part)
        return ("where", subject, DIMENSIONS, self.definitions)


def generate(seed):
    return Generator(seed).program()
