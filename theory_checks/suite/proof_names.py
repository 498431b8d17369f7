"""The name of a certificate's file, which every file system accepts."""

import hashlib
import re

_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f-\x9f\ud800-\udfff/\\:*?"<>|%~]|^[. ]|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$)).', re.IGNORECASE
)
_LONGEST = 200  # Of the 255 bytes that a name may have, some go to the draft of an atomic write.


def file_stem(name: object) -> str:
    """An id, with what a file's name cannot hold written as in a URL.

    >>> file_stem("bach.lemma_1"), file_stem("../a:b")
    ('bach.lemma_1', '%2E.%2Fa%3Ab')
    """
    stem = _UNSAFE.sub(lambda found: "%" + found[0].encode(errors="surrogatepass").hex("%").upper(), str(name))
    if 0 < len(stem.encode()) <= _LONGEST:
        return stem
    return f"{stem.encode()[: _LONGEST - 20].decode(errors='ignore')}-{digest(stem)}"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]
