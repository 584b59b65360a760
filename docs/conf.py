"""The Sphinx settings of ``make docs``."""

from matrices import __version__

project, release = "plainmatrix", __version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.viewcode"]
html_theme, html_title, html_show_copyright = "furo", f"plainmatrix {__version__}", False
myst_heading_anchors = 3
autodoc_default_options = {
    "members": True,
    "inherited-members": "str,tuple,dict,Mapping,Sequence,BaseException,ImportError",
    # Other modules of the packages call these, but they are no part of the interface.
    "exclude-members": "apply_to_rows,bit_length,convert_to_float,format_formula,negate_roots,"
    "read_batches,read_column_names",
}
autodoc_typehints = "none"
autodoc_preserve_defaults = True
RESULT_CLASSES = {"Case", "Derivatives", "ReductionReport", "Surd", "WorkedSolution"}


def hide_constructor(app, kind, name, value, options, signature, return_annotation):
    """Users do not construct results, so their constructors are no part of the interface."""
    if kind != "class" or not signature:
        return None
    is_result = hasattr(value, "_fields") or value.__name__ in RESULT_CLASSES or name.count(".") > 2
    return ("", None) if is_result else None


def skip_field(app, kind, name, value, is_skipped, options):
    """The docstring of a named tuple describes its fields."""
    return True if (value.__doc__ or "").startswith("Alias for field") else None


def add_base_classes(app, kind, name, value, options, lines):
    if kind == "exception":
        lines += ["", "Bases: " + ", ".join(f"``{base.__name__}``" for base in value.__bases__), ""]


def setup(app):
    app.connect("autodoc-process-signature", hide_constructor)
    app.connect("autodoc-skip-member", skip_field)
    app.connect("autodoc-process-docstring", add_base_classes)
