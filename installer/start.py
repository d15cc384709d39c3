"""What both programs run. Each is also its own worker process."""

import sys
from pathlib import Path

from ledgerhand.workers import serve_if_worker

serve_if_worker()
if Path(sys.executable).stem.lower() == "ledgerhand":
    from ledgerhand.cli import run

    run()

from ledgerhand_desktop.app import main  # noqa: E402

sys.exit(main())
