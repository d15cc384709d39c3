"""Bytes as text."""


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and the encoding that gives the same bytes back. It is one of those that Western Windows saves."""
    from charset_normalizer import from_bytes

    # No text is too odd to be valid, and no language is guessed.
    found = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=99, language_threshold=1, preemptive_behaviour=False
    ).best()
    if found is None:
        return data.decode("latin_1"), "latin_1"
    return str(found), "utf_8_sig" if found.bom and found.encoding == "utf_8" else found.encoding
