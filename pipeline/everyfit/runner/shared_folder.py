"""Finding out which workers of a cluster can write to the run's folder themselves.

The client leaves a *probe* in the run's scratch folder: an empty file with a random name. A worker that finds the
probe, and can make a file beside it, writes its parts there. Any other worker sends its parts back as bytes.

A worker only ever makes new scratch files with random names, and only the client moves a file into a table. So a task
that runs twice, or ends late, cannot touch a finished part.
"""

import logging
import socket
import tempfile
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger("everyfit")


class Probe(NamedTuple):
    """What a task carries to its worker."""

    path: str  # as text, since a worker's system may have another kind of path
    distrusted: frozenset[str]  # hosts whose files did not reach the client

    def scratch(self) -> Path | None:
        """Return the scratch folder if this process can write to it."""
        probe = Path(self.path)
        try:
            if socket.gethostname() in self.distrusted or not probe.is_file():
                return None
            tempfile.NamedTemporaryFile(dir=probe.parent).close()
        except OSError:
            return None
        return probe.parent


class SharedFolder:
    """The client's side: it makes the probe, and checks that the workers' files arrive."""

    def __init__(self, scratch: Path) -> None:
        path = scratch.absolute() / f"{uuid.uuid4().hex}.probe"
        path.touch()
        self.probe = Probe(str(path), frozenset())
        self._has_said = False

    def has_arrived(self, host: str, files: Iterable[Path | bytes]) -> bool:
        """Tell whether the files that a worker names are here. If not, its host sends bytes from now on.

        A container with an overlay, for example, sees the probe but writes to a copy of the folder.
        """
        files = list(files)
        if not all(isinstance(file, bytes) or file.is_file() for file in files):
            self.probe = self.probe._replace(distrusted=self.probe.distrusted | {host})
            return False
        if not self._has_said and any(isinstance(file, bytes) for file in files):
            log.info("A worker on %s cannot write to the run's folder, so it sends its tables to this machine.", host)
            self._has_said = True
        return True
