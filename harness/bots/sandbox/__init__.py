"""Enforces a sandbox, with bubblewrap or Landlock. It runs in a bot's supervisor, from a spec made by `confinement`."""
