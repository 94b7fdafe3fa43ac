import json
import sys
from pathlib import Path

CLIENT = (sys.executable, "-I", "-S", "-u", str(Path(__file__).with_name("client.py")))
PLACES = ("{host}", "{port}", "{seat}", "{team}")


def manifest(folder, **keys):
    """A folder with a Blue Chip bot.toml."""
    folder.mkdir(exist_ok=True)
    keys = {"protocol": "bluechip", **keys}
    (folder / "bot.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
    return folder


def scripted(folder, *quirks, **keys):
    return manifest(folder, command=[*CLIENT, *PLACES, *quirks], **keys)
