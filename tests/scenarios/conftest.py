"""Shared fixtures, and a report in TAP, which meson counts test by test."""

import os
import shutil
import subprocess
import sys
import types

import pytest

pytest.register_assert_rewrite("margay", "desktop", "windows")
results = []


def make_locale(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("locale")
    subprocess.run(["localedef", "-i", name, "-f", "UTF-8", folder / f"{name}.UTF-8"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": f"{name}.UTF-8", "LANGUAGE": ""}


@pytest.fixture(scope="session")
def comma_locale(tmp_path_factory):
    """The environment of a user whose numbers have a decimal comma, and who reads English."""
    return make_locale(tmp_path_factory, "de_DE")


@pytest.fixture(scope="session")
def french(tmp_path_factory):
    return make_locale(tmp_path_factory, "fr_FR")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    os.environ["XDG_CACHE_HOME"] = str(folder)
    yield
    shutil.rmtree(folder)


def pytest_configure(config):
    # Failed assertions ask for these, and the terminal plugin is off.
    config.option.verbose = 0
    config.get_terminal_writer = lambda: types.SimpleNamespace(_highlight=lambda text, **_: text)


def emit(line):
    print(line, file=sys.__stdout__, flush=True)


def record(report):
    results.append(report)
    head = f"{len(results)} {report.nodeid.split('::')[-1].replace('#', '')}"
    if report.skipped:
        emit(f"ok {head} # SKIP {report.longrepr[2]}")
    elif report.passed:
        emit(f"ok {head}")
    else:
        emit(f"not ok {head}")
        print(report.longreprtext, report.capstderr, sep="\n", file=sys.__stderr__, flush=True)


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        record(report)


def pytest_collectreport(report):
    if report.failed:
        record(report)


def pytest_sessionfinish():
    emit(f"1..{len(results)}")
