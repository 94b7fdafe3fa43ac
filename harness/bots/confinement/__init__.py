"""Works out, in the referee, what each bot's sandbox must show and hide. The package `sandbox` then enforces it."""
