"""`audit`: checks what each entrant said about its calls against the hands that it held."""
