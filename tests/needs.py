"""What a test needs from outside the checkout. Each helper skips the test, which CI forbids."""

import importlib
import os
import shutil
from pathlib import Path

import pytest


def folder(variable):
    """Outside data, in the folder that an environment variable names."""
    if not os.environ.get(variable) or not (path := Path(os.environ[variable])).is_dir():
        pytest.skip(f"needs a folder in ${variable}")
    return path


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on PATH")


def package(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        pytest.skip(f"needs the Python package {name}", allow_module_level=True)
