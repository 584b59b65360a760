"""``python -m regression fit``: check the options, fit, and write the report and the files."""

from argparse import Namespace
from contextlib import ExitStack

from matrices.files import replace_atomically
from regression.cli.checks import check_level, check_paths, get_standard_output
from regression.cli.fit_report import format_json, format_text
from regression.cli.progress import Progress
from regression.cli.second_pass import SecondPass
from regression.cli.table_fit import fit_table
from regression.cli.table_input import make_rereadable
from regression.errors import RegressionError
from regression.inference.robust import check_robust_settings
from regression.plot.canvas import check_image_path
lazy from regression.plot.fits import fit as draw_fit


def run_fit(options: Namespace) -> None:
    outputs = {"--plot": options.plot, "--save": options.save, "--residuals": options.residuals}
    check_paths({"FILE": options.file}, outputs)
    check_level(options.level)
    if options.plot:
        check_image_path(options.plot)
    if options.robust is not None or options.lags is not None:
        check_robust_settings(options.robust or "HC3", options.lags)
    if options.anova and options.robust:
        raise RegressionError("--anova conflicts with --robust: its tests are not robust")
    output = get_standard_output()

    # No file is replaced until everything else has succeeded, the printing included.
    with ExitStack() as files:
        with Progress("reading") as progress:
            if options.robust or options.residuals:
                options.file = make_rereadable(options.file, files)
            fit = fit_table(options, progress, files)
            model, second_pass = fit.model, SecondPass(fit, options, progress)
            robust = second_pass.compute_robust_errors() if options.robust else None
            anova = model.anova() if options.anova and hasattr(model, "anova") else None
            text = (format_json if options.json else format_text)(fit, robust, anova, options)
            if options.residuals:
                second_pass.write_residuals(
                    files.enter_context(replace_atomically(options.residuals))
                )
            if options.plot:
                progress.status = "drawing"
                path = files.enter_context(replace_atomically(options.plot))
                rows = fit.sample.columns
                weights = fit.get_weights(rows) if options.logistic else None
                draw_fit(
                    model, *fit.split_chunk(rows), weights=weights, level=options.level, path=path
                )
            if options.save:
                progress.status = "saving"
                model.save(files.enter_context(replace_atomically(options.save)))
        print(text, file=output, flush=True)
