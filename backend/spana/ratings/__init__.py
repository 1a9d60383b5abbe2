"""Rating rounds, assessors' sheets and the consensus."""
