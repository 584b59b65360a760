"""Each public callable has a docstring that names its parameters, and is in the reference."""

import inspect
import re
from annotationlib import Format
from importlib import import_module
from pkgutil import resolve_name

import pytest

from tests.support import ROOT

REFERENCE = "\n".join(path.read_text() for path in (ROOT / "docs" / "reference").glob("*.rst"))
RESULT_CLASSES = re.findall(
    r"autoclass:: (\w+\.\w+\.\S+)", REFERENCE
)  # users do not construct these
MODULES = re.findall(r"automodule:: (\S+)", REFERENCE)
PACKAGES = ("matrices", "regression")


def list_public_callables():
    """Yield each documented function and class by name, and the methods that we define."""
    names = [f"{module}.{name}" for module in MODULES for name in import_module(module).__all__]
    for name in names + RESULT_CLASSES:
        if callable(value := resolve_name(name)):
            yield name, value
        for owner in value.__mro__ if isinstance(value, type) else ():
            for key in vars(owner) if owner.__module__.startswith(PACKAGES) else ():
                member = getattr(value, key, None)
                if not key.startswith("_") and (callable(member) or isinstance(member, property)):
                    yield f"{name}.{key}", member


def list_parameters(name, value):
    """For a result that unpacks like a tuple, they are its fields."""
    if hasattr(value, "_fields") or name in RESULT_CLASSES:
        return getattr(value, "_fields", ())
    if not inspect.isfunction(
        value.__init__ if isinstance(value, type) else getattr(value, "__func__", value)
    ):
        return ()
    parameters = inspect.signature(value, annotation_format=Format.STRING).parameters
    return parameters.keys() - {"self", "_"}


CALLABLES = dict(list_public_callables())


@pytest.mark.parametrize("package", PACKAGES)
def test_reference_has_each_public_module(package):
    exported = (getattr(import_module(package), name) for name in import_module(package).__all__)
    assert {package, *(x.__name__ for x in exported if inspect.ismodule(x))} <= set(MODULES)


@pytest.mark.parametrize("name", CALLABLES)
def test_docstring_names_each_parameter(name):
    value = CALLABLES[name]
    docstring = inspect.getdoc(value)
    assert docstring and not docstring.startswith(f"{name.rpartition('.')[2]}(")
    for parameter in list_parameters(name, value):
        assert re.search(rf"``[^`\n]*\b{parameter}\b[^`\n]*``", docstring), parameter


@pytest.mark.parametrize("package", PACKAGES)
def test_version_is_the_first_in_the_changelog(package, capsys):
    version = re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1]
    with pytest.raises(SystemExit) as caught:
        import_module(f"{package}.__main__").main(["--version"])
    assert (caught.value.code, capsys.readouterr().out) == (0, f"plainmatrix {version}\n")
    assert import_module(package).__version__ == version
