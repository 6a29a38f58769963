"""Switching the Pi off."""

import subprocess

from tablekit.errors import KitError


def shut_down() -> None:
    try:
        subprocess.run(["systemctl", "--no-ask-password", "poweroff"], capture_output=True, timeout=5, check=True)
    except subprocess.CalledProcessError as error:
        raise KitError(f"systemctl refused to shut down: {error.stderr.decode(errors='replace').strip()}") from error
    except (subprocess.TimeoutExpired, OSError) as error:
        raise KitError(f"systemctl could not shut down: {error}") from error
