import dataclasses

import pytest
from fuzzing.oracle import misplaced, walk

from leakcheck.syntax import ir, parser
from leakcheck.syntax.parser import parse_text


def shape(node):
    """The IR as short text, without handles."""
    if isinstance(node, tuple):
        return f"[{' '.join(map(shape, node))}]"
    if isinstance(node, ir.Name):
        return node.id
    if isinstance(node, ir.Constant):
        return repr(node.value)
    if not dataclasses.is_dataclass(node):
        return str(node)
    fields = (field.name for field in dataclasses.fields(node) if field.name not in ("at", "mentions"))
    return f"{type(node).__name__}({' '.join(shape(getattr(node, name)) for name in fields)})"


@pytest.mark.parametrize(
    ("code", "lowered"),
    [
        ("f(a, *b, k=1, **c)", "Call(f [a Starred(b)] [[k 1] [None c]])"),
        ("a[1:, ::2]", "Subscript(a Display(tuple [Slice(1 None None) Slice(None None 2)]))"),
        ("a[b,]", "Subscript(a Display(tuple [b]))"),
        ("a < b is not c", "Logical(and Binary(< a b) Binary(is not b c))"),
        ("a if b else -c", "Conditional(b a Unary(- c))"),
        ("'a\\n' r'\\n' 'C:\\data\\N{BULLET}'", repr("a\n\\nC:\\data\N{BULLET}")),
        ("f'{{{a!r:{w}}}}' '.csv'", "Interpolation(['{' a '}' '.csv'])"),
        ("(b'a' b'b', 1j, ..., 0x10, 1_0.5)", "Display(tuple [Unreadable() Unreadable() Dots() 16 10.5])"),
        ("{k: v for k, v in a if v}", "Comprehension(k v [Clause(Display(tuple [k v]) a [v])])"),
        ("[*a for a in b]", "Comprehension(None <item> [Clause(a b []) Clause(<item> a [])])"),
        ("{1: a, **b}", "DictDisplay([[1 a] [None b]])"),
        ("await (a := b)", "Walrus(a b)"),
        ("lambda a=1: a", "Function(<lambda> [Parameter(a positional 1)] [Return(a)] False)"),
        ("9" * 5000, "Unreadable()"),
    ],
    ids=lambda text: text[:30],
)
def test_expressions(code, lowered):
    assert shape(parse_text(f"x = {code}").body[0].value) == lowered


@pytest.mark.parametrize(
    ("code", "lowered"),
    [
        ("'docstring'; pass", ""),
        ("a: int = 1", "Declare(a) Assign([a] 1)"),
        ("a //= 2", "Augment(a // 2)"),
        ("del a, (b, c)", "Delete([a b c])"),
        ("import a.b as c, d", "Import(a.b c) Import(d None)"),
        ("from ..a import b as c, d", "ImportFrom(a 2 [[b c] [d d]])"),
        ("from . import *", "ImportFrom( 1 None)"),
        ("if a: b\nelif c: d", "If(a [Evaluate(b)] [If(c [Evaluate(d)] [])])"),
        ("try: a\nexcept E as e: raise", "Try([Evaluate(a)] [[Assign([e] Unreadable()) Jump(raise)]] [] [])"),
        ("@d\nclass A(B, metaclass=M): pass", "DefineClass(A [B] [] [d])"),
        ("type A[T: int] = list[T]", "Assign([A] Unreadable())"),
        (
            "match a:\n case 'x': b\n case c: pass",
            "Assign([<subject>] a) If(Binary(== <subject> 'x') [Evaluate(b)] [Assign([c] <subject>)])",
        ),
        ("get_ipython().run_cell_magic('time', '', '!ls\\na = b\\n')", "Assign([a] b)"),
    ],
)
def test_statements(code, lowered):
    assert shape(parse_text(code).body) == f"[{lowered}]"


def test_a_function_knows_its_names_and_whether_it_yields():
    (definition,) = parse_text("def outer(p):\n def inner(): yield a.b\n return f(key=c)").body
    outer, inner = definition.function, definition.function.body[0].function
    assert (outer.is_generator, outer.mentions) == (False, {"a", "b", "c", "f"})
    assert (inner.is_generator, inner.mentions) == (True, {"a", "b"})


def test_positions_are_those_of_pythons_own_parser():
    code = (
        "for f in (a + b).é(  # f(\n    'ü)', k=[x for x in y()],\n)[0]:\n"
        "    async def g(a: T[int] = h(), /) -> U: print(f'{i(1)!r:{j()}}{{', iff() if s() else .5.hex())\n"
    )
    module = parse_text(code)
    assert sum(isinstance(node, ir.Call) for node in walk(module.body)) == 8
    assert misplaced(module, code) == []


def test_a_long_file_is_parsed_in_portions_without_a_trace(monkeypatch):
    code = "@a()\n@b()\ndef f(): c()\ntry: d()\nexcept E: pass\nelse:\n    e(\n1)\nfinally: g()\nh()\n"
    whole = shape(parse_text(code).body)
    monkeypatch.setattr(parser, "_PORTION", 1)
    module = parse_text(code)
    assert shape(module.body) == whole
    assert misplaced(module, code) == []


@pytest.mark.parametrize(
    "before", ["def g[T: (a, b), *U](x): pass", 'x = f"{d["#"]}{"(" * 3}"', "x = t'{a}'", "lazy import a"]
)
def test_positions_after_syntax_that_is_newer_than_this_python(before):
    module = parse_text(f"{before}\n%time last(1)\n")
    assert module.locate(module.body[-1].value.at)[2:] == (2, 7, 2, 14)
