try:
    from kotok.export.auto_tokenizer import KotokTokenizer  # noqa: F401
except ImportError as error:
    raise ImportError(
        f"this tokenizer runs kotok, the Korean tokenizer library ({error}); install it from its "
        "source, since the package called kotok on PyPI is an unrelated project"
    ) from None
