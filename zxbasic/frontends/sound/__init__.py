"""From the sounds that a machine makes to samples, and from samples to a sound card."""
