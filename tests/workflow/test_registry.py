import re

from spacy_argmine import _registry

from ..helpers import ROOT


def test_spacys_entry_point_imports_every_module_that_registers_a_name():
    package = ROOT / "spacy_argmine"
    registering = {
        ".".join(path.relative_to(package).with_suffix("").parts)
        for path in package.rglob("*.py")
        if re.search(
            r"@registry\.|@Language\.(factory|component)", path.read_text(encoding="utf-8")
        )
    }
    assert "_models.tagger.pipe" in registering
    assert registering <= set(_registry._MODULES)
