"""Takes the essences of answered files while a person looks at the next question.

To decode a hundred masters can take minutes, and an answer must not wait for that.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from classify_route.routing.formats.probe import fingerprint
from classify_route.routing.linking.retagging import Answered, ReadEssence
from classify_route.routing.review.previews import PreviewPool
from classify_route.routing.review.review import Review
from classify_route.routing.values.errors import InputError

_SECONDS_BETWEEN_LOOKS = 2


@contextmanager
def taking_essences(review: Review, previews: PreviewPool, lock: threading.Lock) -> Iterator[None]:
    """What is still wanted at the end is taken then. After a crash, the next run takes it."""
    session, ended = review.session, threading.Event()
    taken: dict[Answered, str] = {}

    def take_and_save() -> None:
        while not ended.wait(_SECONDS_BETWEEN_LOOKS):
            wanted = session.wanted_essences
            for each in wanted:
                if each not in taken and not ended.is_set():
                    taken[each] = _essence_of(each, review, previews)
            # After a later answer, more will be wanted, and one write will do for both.
            with lock, suppress(InputError):
                if wanted and wanted is session.wanted_essences and not ended.is_set():
                    review.save(list)

    session.taken_essences = taken
    thread = threading.Thread(target=take_and_save, daemon=True)
    thread.start()
    yield
    ended.set()
    thread.join()
    with lock:
        session.taken_essences = None
        if session.wanted_essences:
            session.save()


def _essence_of(answered: Answered, review: Review, previews: PreviewPool) -> str:
    """Empty if the file cannot be decoded, or is no longer the one that was answered for."""
    collection = review.run.found.collection
    path = collection.path(collection.find(answered.file) or answered.file)
    essence = previews.made(ReadEssence(), (path, answered.frames))
    return essence.decode() if essence and fingerprint(Path(path)) == answered.of_file else ""
