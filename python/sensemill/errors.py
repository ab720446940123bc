"""The exceptions that sensemill raises."""


class SensemillError(Exception):
    """A request that cannot be met. All the others are kinds of this."""


class UsageError(SensemillError, ValueError):
    """A wrong argument, setting or pipeline."""


class FileError(SensemillError, OSError):
    """A file that cannot be read, written or understood. The message names it, and the line."""


class NoBuildError(FileError):
    """A path that holds no finished build."""


class NoTableError(SensemillError, LookupError):
    """A table that the build lacks. The message names the run that makes it."""


class UnknownWordError(SensemillError, LookupError):
    """A word that the build lacks."""


class InternalError(SensemillError):
    """A fault in sensemill itself."""


class SensemillWarning(UserWarning):
    """Something that a build met, such as files that it left out."""
