"""Settings that must precede torch's import. Tests run in two processes, a core for each."""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")
# Ray's workers would otherwise yield to the other process, and hardly run.
os.environ.setdefault("RAY_worker_niceness", "0")
