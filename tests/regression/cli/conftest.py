import shlex

import pytest

from regression.__main__ import main


@pytest.fixture
def run_command(request, tmp_path, monkeypatch, capsys):
    """Run the command on data.csv, which holds the test module's TABLE by default."""
    monkeypatch.chdir(tmp_path)

    def run_command(command, table=None, status=0):
        table = request.module.TABLE if table is None else table
        (tmp_path / "data.csv").write_text(table, encoding="utf-8")
        try:
            actual_status = main(shlex.split(command))
        except SystemExit as error:
            actual_status = error.code
        output = capsys.readouterr()
        assert actual_status == status, output.err
        return output.err if status else output.out

    return run_command
