"""An author's tools besides matches: `replay`, `deal` and `new-bot`."""
