"""How fast one token may send readings. Each API process counts for itself."""

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from spana.server.errors import ThrottledError

BATCHES = RateLimitItemPerMinute(3000)
ROWS = RateLimitItemPerMinute(200_000)

_limiter = FixedWindowRateLimiter(MemoryStorage())


def check_rate(token_hash: str, rows: int) -> None:
    if not (_limiter.hit(BATCHES, token_hash) and _limiter.hit(ROWS, token_hash, cost=rows)):
        raise ThrottledError(
            f"One token may send {BATCHES.amount:,} batches and {ROWS.amount:,} rows a minute. Send these again later."
        )
