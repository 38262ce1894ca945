"""From a user's keys, or a script of them, to the Spectrum's keyboard."""
