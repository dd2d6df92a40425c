"""One router for each kind of thing. A handler's name is its operation id."""
