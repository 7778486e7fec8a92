"""What tests/support/list-dependencies.c prints."""

import subprocess

from margay import BUILD


def dependencies(trace, *sorts):
    """The sorted lines; of these tracks or operations only, if any are given."""
    text = subprocess.check_output([BUILD / "tests/list-dependencies", trace], text=True)
    return sorted(line for line in text.splitlines() if not sorts or line.split()[0] in sorts)
