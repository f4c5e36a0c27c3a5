"""Random programs: generated from a grammar of machine-learning code, or mutated from real ones."""

import re

IMPORTS = """\
import numpy as np, pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import Pipeline, make_pipeline
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import resample
df = pd.read_csv("data.csv")
X, y = df.drop(columns="target"), df["target"]
"""

# `<rule>` is replaced by one of that rule's forms. Each rule has forms that end the recursion.
_RULES = """
name ::= X ¦ y ¦ df ¦ X_train ¦ X_test ¦ y_train ¦ y_test ¦ model ¦ steps ¦ f ¦ g ¦ C ¦ self ¦ i ¦ match
    ¦ né
literal ::= 0 ¦ 1 ¦ -1 ¦ .5 ¦ 1e400 ¦ 0x_f ¦ 2j ¦ None ¦ True ¦ ... ¦ '' ¦ 'target' ¦ "data.csv" ¦ '#('
    ¦ b'x' ¦ r'\\'' ¦ '%s' 'b' ¦ '''\n%time !\n''' ¦ [] ¦ {} ¦ () ¦ 10**30
attribute ::= values ¦ T ¦ iloc ¦ loc ¦ index ¦ columns ¦ shape ¦ steps ¦ named_steps ¦ best_estimator_ ¦ f
    ¦ X
method ::= fit ¦ fit_resample ¦ fit_transform ¦ transform ¦ predict ¦ predict_proba ¦ score ¦ split ¦ drop
    ¦ sample ¦ fillna ¦ mean ¦ copy ¦ append ¦ insert ¦ extend ¦ pop ¦ get ¦ items ¦ update ¦ to_csv
    ¦ format ¦ join ¦ apply ¦ pipe ¦ groupby ¦ reshape ¦ set_params ¦ f ¦ g
callee ::= SMOTE ¦ RandomOverSampler ¦ Pipeline ¦ make_pipeline ¦ ColumnTransformer ¦ LogisticRegression
    ¦ GridSearchCV ¦ KFold ¦ cross_val_score ¦ train_test_split ¦ StandardScaler ¦ OneHotEncoder ¦ resample
    ¦ accuracy_score ¦ pd.concat ¦ pd.DataFrame ¦ pd.read_csv ¦ pd.get_dummies ¦ np.vstack ¦ np.array
    ¦ np.split ¦ len ¦ zip ¦ range ¦ enumerate ¦ dict ¦ list ¦ int ¦ getattr ¦ isinstance ¦ super ¦ next
    ¦ map ¦ f ¦ g ¦ C
keyword ::= X ¦ y ¦ axis ¦ cv ¦ steps ¦ columns ¦ inplace ¦ replace ¦ test_size ¦ estimator ¦ eval_set
arguments ::=  ¦ X, y ¦ X_train, y_train ¦ X_test ¦ <e> ¦ <e>, <e> ¦ <e>, <e>, <e> ¦ <e>, <keyword>=<e>
    ¦ *<atom> ¦ <e>, **<atom> ¦ \n  <e>,  # it's (\n  <e>,\n ¦ <e> for i in <atom>
estimator ::= SMOTE() ¦ StandardScaler() ¦ LogisticRegression() ¦ model
    ¦ make_pipeline(<estimator>, <estimator>) ¦ Pipeline([('a', <estimator>), ('b', <estimator>)])
    ¦ GridSearchCV(<estimator>, <e>) ¦ <atom>
atom ::= X ¦ y ¦ df ¦ <name> ¦ <name> ¦ <name> ¦ (<literal>) ¦ (<e>) ¦ <atom>.<attribute> ¦ <atom>[<index>]
    ¦ <callee>(<arguments>) ¦ <atom>.<method>(<arguments>) ¦ <estimator>.<method>(<arguments>) ¦ [<e>, <e>]
    ¦ (<e>, *<atom>) ¦ {<e>: <e>, **<atom>} ¦ [<e> for <target> in <atom> if <atom>] ¦ (<name> := <e>)
    ¦ {<e>: <e> for i in <atom>} ¦ f"{{a}} {<name>.f(<name>)!r:>{i}}"
index ::= 0 ¦ 'target' ¦ :i ¦ i: ¦ :, :-1 ¦ <e> ¦ ~<atom> ¦ <e>, <e>
operator ::= + ¦ - ¦ * ¦ / ¦ // ¦ % ¦ ** ¦ & ¦ | ¦ == ¦ != ¦ in ¦ is not ¦ and ¦ or
e ::= X ¦ y ¦ <literal> ¦ <atom> ¦ <atom> ¦ <atom> ¦ <atom> <operator> <atom> ¦ not <atom>
    ¦ <atom> if <atom> else <e> ¦ lambda X=<atom>, *i: <e>
target ::= X ¦ model ¦ <name> ¦ <name>, <name> ¦ (<name>, *<name>) ¦ <name>[<index>] ¦ <name>.<attribute>
simple ::= X, y = SMOTE().fit_resample(X, y) ¦ X_train, X_test, y_train, y_test = train_test_split(X, y)
    ¦ <target> = <e> ¦ <target> = <e> ¦ <name> = <estimator> ¦ <e> ¦ <name> += <e> ¦ <name>: list[int] = <e>
    ¦ <name>, <name> = <estimator>.fit_resample(<arguments>) ¦ <estimator>.fit(<arguments>)
    ¦ <name> = <estimator>.fit_transform(<atom>) ¦ cross_val_score(<estimator>, <arguments>)
    ¦ X_train, X_test, y_train, y_test = train_test_split(<arguments>) ¦ model.score(X_test, y_test)
    ¦ return <e> ¦ yield <e> ¦ break ¦ continue ¦ raise <e> ¦ del <name> ¦ global <name> ¦ nonlocal <name>
    ¦ assert <e>, <e> ¦ from helper import * ¦ from helper import (f, g as C) ¦ import helper as g
    ¦ <simple>; <simple>
pattern ::= 1 ¦ None ¦ ('a') ¦ [X, *_, y] ¦ {'a': X, **y} ¦ C(X, f=y) ¦ pd.NA ¦ (<pattern>) as i ¦ 1 | -2
"""
GRAMMAR = {
    name: [form.strip(" ") for form in re.split(r"(?:\n   )? ¦", forms)]
    for name, forms in re.findall(r"\n(\w+) ::=(.*?)(?=\n\w+ ::=|\n\Z)", _RULES, re.DOTALL)
}
COMPOUNDS = [
    ["if <e>:"],
    ["if <name>:", "elif <e>:", "else:"],
    ["for <target> in <atom>:"],
    ["for i, f in KFold().split(X):", "else:"],
    ["while <e>:"],
    ["with <atom> as <name>, (<atom>):"],
    ["try:", "except <atom> as i:", "else:", "finally:"],
    ["def <name>(X, y=<atom>, *i, **steps) -> list[int]:"],
    ["@<atom>\0async def f(self, /, X: int = 1, *, y=None):"],
    ["def __init__(self, X=None):"],
    ["class C(<atom>):"],
    ["class C:"],
    ["match <atom>:\0 case <pattern> if <atom>:", " case <pattern>:", " case _:"],
]
MAGICS = [
    "%matplotlib inline",
    "!echo it's (",
    "!ls \\\n  -l",
    "SMOTE?",
    "? f",
    "pip install x",
    "files = !ls",
]
BROKEN = ["g(1 2)", "X = ", "print(", "'abc", ")", "two words", "$", "import", "a = [1,"]
_SPLICES = [*"()[]{}:,.=*@#'\"\\\n\t\f\r%!?`\u200b\xa0é\0", "'" * 3, 'f"{', " if ", " lambda ", "\n    "]
_SPLICES += ["%%time\n", "%time ", ">>> ", "print ", "0777", "\\\n"]
_SPLICES += ["match ", "case ", "else:", "except:", "try:", "def "]


def expand(text, random, depth=0):
    def replacement(rule):
        forms = [form for form in GRAMMAR[rule[1]] if depth < 5 or "<" not in form]
        return expand(random.choice(forms), random, depth + 1)

    return re.sub(r"<([a-z]+)>", replacement, text)


def statements(random, count, indent=""):
    """Valid code, as a list of logical lines, each with whether it is a simple statement."""
    lines = []
    for _ in range(count):
        if len(indent) > 6 or random.random() < 0.75:
            lines.append((indent + expand("<simple>", random), True))
            continue
        for clause in random.choice(COMPOUNDS):
            lines += [(indent + expand(header, random), False) for header in clause.split("\0")]
            lines += statements(random, random.randint(1, 4), indent + "   ")
    return lines


def mutated(text, random):
    for _ in range(random.choice([1, 1, 2, 3, 10])):
        pieces = random.choice([re.findall(r"\w+|\s+|.", text), text.splitlines(keepends=True)]) or [""]
        here, there = random.randrange(len(pieces)), random.randrange(len(pieces))
        words = [index for index, piece in enumerate(pieces) if piece.isidentifier()] or [here]
        match random.randrange(8):
            case 0:
                del pieces[here : here + random.randint(1, 3)]
            case 1:
                pieces[here], pieces[there] = pieces[there], pieces[here]
            case 2:
                pieces.insert(here, pieces[there] * random.choice([1, 1, 1, 30]))
            case 3:
                pieces.insert(here, random.choice(_SPLICES))
            case 4:
                pieces.insert(here, random.choice(MAGICS + BROKEN) + "\n")
            case 5:
                pieces[random.choice(words)] = expand("<atom>", random, depth=3)
            case _:
                pieces[random.choice(words)] = pieces[random.choice(words)]
        text = "".join(pieces)
    return text
