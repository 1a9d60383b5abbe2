from fastapi import APIRouter

router = APIRouter(prefix="/incidents/{incident_id}", tags=["Documents"])
