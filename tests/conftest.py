import os

import pytest


def pytest_configure(config):
    """Keeps the code of generated games out of the real cache, where it would push out the user's own."""
    os.environ["XDG_CACHE_HOME"] = str(config.rootpath / ".pytest_cache" / "user")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Keeps saved games out of the real data folder. A test that starts `rulesrun play` as a process gives --save."""
    folder = []

    def data_path(*arguments, **more):
        folder[:] = folder or [tmp_path_factory.mktemp("data")]
        return folder[0]

    monkeypatch.setattr("platformdirs.user_data_path", data_path)
    return lambda: data_path() / "games"
