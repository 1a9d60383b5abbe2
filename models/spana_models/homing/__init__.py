"""Stage 2 of Anhammer and Lundeberg's thesis (2022): homing on a transmitter whose channel is known."""
