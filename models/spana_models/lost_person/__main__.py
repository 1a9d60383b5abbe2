"""`python -m spana_models.lost_person` fits the walkers again and rewrites the shipped parameters."""

import json

from spana_models.lost_person.fitted import SHIPPED
from spana_models.lost_person.fitting import fit_behaviours

if __name__ == "__main__":
    fits = fit_behaviours(progress=lambda share_done, doing: print(f"{share_done:4.0%} {doing}", flush=True))
    lines = [f"  {json.dumps(name)}: {json.dumps(fit._asdict())}" for name, fit in fits.items()]
    SHIPPED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(f"Wrote {SHIPPED}")
