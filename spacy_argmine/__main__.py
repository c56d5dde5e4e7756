"""`python -m spacy_argmine`, as project.yml runs the command."""

import sys

from ._cli.app import main
from ._startup import without_quotes

if __name__ == "__main__":
    main(without_quotes(sys.argv[1:]))
