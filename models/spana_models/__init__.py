"""The search science: arrays and dataclasses in and out, in metres and seconds."""
