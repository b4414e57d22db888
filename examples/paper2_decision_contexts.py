"""Paper 2: rules from classical, OE, AE and merged concepts of a decision context."""

from comparison import Comparison, letters

import tca_asp as tca


def short(rule):
    """`de>g`, or `-d>-g` for a rule about lacking."""
    return ">".join(
        letters(side.positive) + "-" * bool(side.negative) + letters(side.negative)
        for side in (rule.premise, rule.conclusion)
    )


def rules(data, method, *, redundant=False):
    return {short(r) for r in tca.find_rules(data, method) if r.redundant or not redundant}


KINDS = ("classical", "oe", "ae", "merged")
context = tca.read_context("example:decision-context", decision="g, h, k")
values = Comparison(__doc__)
for side, others, paper in [
    ("condition", "g, h, k", [9, 13, 16, 14]),
    ("decision", "a, b, c, d, e, f", [6, 11, 8, 9]),
]:
    part = tca.read_context("example:decision-context", ignore=others)
    values.check(f"{side} concepts {KINDS}", paper, [tca.count_concepts(part, k) for k in KINDS])
values.check(
    "consistent for each kind", [True] * 4, [bool(tca.check_consistency(context, k)) for k in KINDS]
)

classical = {"de>g", "f>k", "def>gk", "abcef>hk"}
values.check("classical rules", classical, rules(context, "classical"))
essential = {"d>g", "ab>h", "f>k", "def>gk", "abde>gh", "abcf>hk"}
spare = {"de>g", "abc>h", "abe>h", "abcf>h", "abcef>h", "abcef>hk"}
values.check("AE rules", essential | spare, rules(context, "ae"))
values.check("redundant AE rules", spare, rules(context, "ae", redundant=True))
values.check("merged rules", essential, rules(context, "merged"))

paper = classical | {"-d>-g", "-ab>-h", "-abc>-h", "-abde>-gh", "-abcf>-hk"}
values.check(
    "OE rules",
    paper,
    rules(context, "oe"),
    corrected=paper | {"cf>k"},
    because="the paper omits cf -> k",
)
values.check(
    "redundant OE rules",
    "counted without signs",
    rules(context, "oe", redundant=True),
    corrected={"cf>k", "-abc>-h"},
    because="a rule about lacking cannot make one about having redundant",
)
values.check(
    "an OE extent of the conditions that is no side of an AE extent",
    None,
    tca.check_consistency(context, "ae-oe").witness,
    corrected=("1", "3"),
    because="the paper calls the condition side AE-OE consistent",
)

halves = tca.Context([[1, 0, 1], [1, 1, 0], [0, 1, 0]], attributes="abg", decision="g")
values.check(
    "the having rule of objects {a; g}, {a, b}, {b}",
    {"a>g"},
    {rule for rule in rules(halves, "oe") if rule.endswith(">g")},
    corrected={"a-b>g"},
    because="object 2 refutes a -> g; only the whole three-way premise is sure to hold",
)
small = tca.Context([[0, 0, 0], [0, 1, 1]], attributes="abg", decision="g")
values.check(
    "Theorem 5, every OE rule is an AE rule, on objects {} and {b; g}",
    True,
    {rule.replace("-", "") for rule in rules(small, "oe")} <= rules(small, "ae"),
    corrected=False,
)
values.finish()
