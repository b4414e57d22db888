import random
import re

import pytest

import tca_asp as tca

ANIMALS = tca.Context(
    [[1, 1, 0, 0], [0, 1, 1, 0], [1, 0, 1, 1], [0, 0, 0, 1]],
    ["Frog", "Dog", "Fish leech", "C2"],
    ["a", "b", '15", matte', "it's 3\", wide"],
)
LATTICE = tca.build_lattice(ANIMALS)
WEATHER = tca.read_context("example:weather")


def page_of(visit, lattice):
    return visit(tca.draw(lattice, layout="layered").text("html"))


def find(page, text):
    page.fill("#search", text)
    page.press("#search", "Enter")
    return page.eval_on_selector_all("#stage .selected", "all => all.map(g => +g.dataset.node)")


def test_search_takes_lists_signs_quotes_and_numbers(visit):
    page = page_of(visit, LATTICE)
    assert "“15" in page.text_content("#stage svg")
    for text, extent in {
        "Frog, Dog": ("Frog", "Dog"),
        "frog, dog": ("Frog", "Dog"),
        "leech，frog": ("Frog", "Fish leech"),
        "b+, a-": ("Dog",),
        "B⁺, A⁺": ("Frog",),
        '“15", matte”': ("Dog", "Fish leech"),
        '“15", matte”⁻, b': ("Frog",),
        '15", matte': ("Dog", "Fish leech"),
        "C2": ("C2",),
    }.items():
        assert [LATTICE[node].extent for node in find(page, text)] == [extent], text
    assert find(page, "C5") == [4] and page.inner_text("#concept h2") == "Concept C5"
    assert find(page, f"c{len(LATTICE)}") == [len(LATTICE) - 1]
    for text in ("C0", f"C{len(LATTICE) + 1}"):
        assert find(page, text) == [] and f"C1 to C{len(LATTICE)}" in page.inner_text("#matches")


def test_a_failed_search_clears_the_explanation_and_suggests_a_name(visit):
    page = page_of(visit, LATTICE)
    for typed, corrected in {
        "forg": "Frog",
        " frog, dgo": " frog, Dog",
        "leach": "Fish leech",
        'a, not “15", mate”': "a, not '15\", matte'",
    }.items():
        assert find(page, "Frog") and page.inner_text("#concept")
        assert find(page, typed) == [] and page.inner_text("#concept") == ""
        page.click("#matches button")
        assert page.input_value("#search") == corrected and page.locator("#stage .found").count()
    assert find(page, "zebra") == [] and page.locator("#matches button").count() == 0


def test_an_implication_gets_a_correction_and_may_have_no_conclusion(visit):
    page = page_of(visit, tca.build_lattice(WEATHER, "classical"))
    page.fill("#implication", "outlook!=suny -> windy")
    page.locator("#verdict button").first.click()
    assert page.input_value("#implication") == "outlook!=sunny -> windy"
    page.fill("#implication", "windy ->")
    assert tca.check_implication(WEATHER, "windy ->").holds
    assert re.search("Holds.*conclusion is empty", page.inner_text("#verdict"), re.DOTALL)


@pytest.mark.parametrize("name", ANIMALS.attributes[2:])
def test_names_with_quotes_get_no_backslash(visit, name):
    page = page_of(visit, LATTICE)
    find(page, name)
    page.fill("#implication", f"a -> {name[-4:]}")
    page.locator("#suggestions button").first.click()
    assert name in page.input_value("#implication") and "\\" not in page.input_value("#implication")
    for part in ("#matches", "#verdict"):
        assert name in page.locator(f"{part} .name").all_text_contents()
    assert "\\" not in page.inner_text("aside")


RESTATE_EACH = """texts => texts.map((text) => {
  const field = Object.assign(document.querySelector("#implication"), { value: text });
  field.dispatchEvent(new Event("input"));
  return document.querySelector("#verdict b")?.parentNode.textContent ?? null;
})"""


def restated(context, text):
    try:
        verdict = tca.check_implication(context, text)
    except tca.TcaError:
        return None
    premise, conclusion = (
        " ".join([*side.positive, *(f"not {name}" for name in side.negative)]) or "∅"
        for side in verdict.implication[:2]
    )
    return f"{'Holds' if verdict.holds else 'Fails'}: {premise} → {conclusion}"


def test_conditions_mean_what_they_do_in_python(visit, file_of):
    chance, accepted = random.Random(0), 0
    with_gap = file_of("name,outlook,windy\nx,sunny,true\ny,?,false\nz,rainy,true\nw,dull,true\n")
    values = ["sunny", "rainy", "true", "false", "N"]
    for context in (WEATHER, tca.read_context(with_gap)):
        words = [*context.attributes]
        words += [
            c + test + v for c in ("outlook", "windy") for test in ("=", "!=") for v in values
        ]
        forms = ["{}"] * 4 + ["not {}", '"{}"', "“{}”", "{}-", "'{}'-"]
        literals = [form.format(word) for form in forms for word in words]
        texts = ["outlook!=sunny -> windy=false"]
        texts += [" -> ".join(chance.sample(literals, 2)) for _ in range(300)]
        shown = page_of(visit, tca.build_lattice(context, top=3)).evaluate(RESTATE_EACH, texts)
        assert shown == [restated(context, text) for text in texts]
        assert context is not WEATHER or shown[0] == "Fails: not outlook=sunny → not windy"
        accepted += sum(map(bool, shown))
    assert accepted > 100


def test_whatever_the_page_accepts_python_reads_alike(visit):
    pool = ["a", "b", "ab", "{a}", "a+", "b-", "-a", "not b", "a, b", "“a”", "“a", "a∧b", "非a"]
    pool += ["everything", "1. a", "a (support 2)", "'a'", "a=>b"]
    before = [""] * 9 + ["not ", "-", "非", "{", "(", "“", '"', "1. "]
    after = [""] * 9 + ["+", "-", "⁻", "}", ")", "”", '"', " "]
    accepted = 0
    for seed in range(8):
        chance = random.Random(seed)
        names = ["a", "b", *chance.choices(pool, k=seed)]
        cells = [chance.choices([0, 1], k=len(names)) for _ in range(3)]
        context = tca.Context(cells, list("xyz"), names)

        def side(chance=chance, names=names):
            parts = [before, names * 3 + pool[:4], after]
            words = ("".join(map(chance.choice, parts)) for _ in range(chance.choice([0, 1, 1, 2])))
            return chance.choice([", ", "∧", "、"]).join(words)

        texts = [side() + chance.choice(["->", " -> ", " → ", " => "]) + side() for _ in range(400)]
        shown = page_of(visit, tca.build_lattice(context, top=2)).evaluate(RESTATE_EACH, texts)
        for text, line in zip(texts, shown):
            if line is not None:
                accepted += 1
                python = restated(context, text)
                assert re.sub(r"#\d", "", line) == python, (names, text)
    assert accepted > 500


def test_no_sentence_names_a_colour(visit):
    lattice = tca.build_lattice(tca.read_table("example:weather"), "classical")
    page = visit(tca.draw(lattice, layout="layered").text("html"), color_scheme="dark")
    said = page.inner_text("aside")
    roles = page.evaluate("JSON.parse(document.querySelector('#data').textContent).roles")
    for role in ("comprehensive", "central", "rule"):
        find(page, f"C{roles.index(role) + 1}")
        said += page.inner_text("#concept")
    assert said.count("because it is") == 3
    assert not re.search(r"\b(black|white|gr[ae]y|dark|light|blue|red|green|yellow)\b", said)
    shaded = page.eval_on_selector(".dot.comprehensive", "dot => getComputedStyle(dot).fill")
    assert float(shaded.split()[1]) < 0.5  # Nearer to the dark paper than to a solid circle.
