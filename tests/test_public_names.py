import inspect
import pickle

import pytest

import tca_asp as tca

FUNCTIONS = [name for name in tca.__all__ if inspect.isfunction(getattr(tca, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_shows_its_keywords_and_an_example(name):
    function = getattr(tca, name)
    parameters = inspect.signature(function).parameters.values()
    assert all(parameter.kind is not parameter.VAR_KEYWORD for parameter in parameters)
    assert ">>>" in function.__doc__ and ("Args:" in function.__doc__ or len(parameters) == 1)


def test_an_error_carries_its_parameter_in_both_spellings(tca_command):
    with pytest.raises(tca.TcaError, match=r"^min_support must") as caught:
        tca.find_concepts(tca.read_context("example:mixed"), min_support=-1)
    assert pickle.loads(pickle.dumps(caught.value)).parameter == "min_support"
    assert "--kind must" in tca_command("concepts", "example:mixed", "--kind", "eo").err


def test_braces_in_a_users_text_name_no_parameter():
    with pytest.raises(tca.TcaError, match=r"'\{limit\}'") as caught:
        tca.find_concepts(tca.read_context("example:mixed"), "{limit}")
    assert caught.value.parameter == "kind"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_no_boolean_parameter_takes_text(name):
    function = getattr(tca, name)
    for parameter in inspect.signature(function).parameters.values():
        if str(parameter.annotation) in ("<class 'bool'>", "bool", "bool | None"):
            with pytest.raises(tca.TcaError, match=f"^{parameter.name} must be True or False"):
                function(**{parameter.name: "no"})


def test_text_is_no_boolean_in_its_place_either():
    with pytest.raises(tca.TcaError, match="classical must be True or False"):
        tca.explore(tca.read_context("example:mixed"), None, "oe")
