import pytest


@pytest.fixture(scope="module")
def home(settings, tmp_path_factory):
    """A home for this module's uploads, with the shared cache."""
    return settings.model_copy(update={"home": tmp_path_factory.mktemp("own-extension")})
