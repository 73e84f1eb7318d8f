import tempfile

from model.kernels import kernel


def twice(number):
    return 2 * number


def test_a_kernel_runs_where_no_folder_can_be_written(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # how numba tries each folder for its cache
    compiled = kernel(twice)
    assert compiled(21) == 42 and compiled.stats.cache_path is None
