from spana.server.runtime import Runtime
from spana.server.settings import Settings
from spana.server.tables import Topic


def test_sectors_are_announced_only_by_entries_that_can_change_them(server, incident):
    runtime = Runtime(Settings(data_dir=server.log.parent / "data"))

    def version():
        with runtime.transaction() as db:
            return db.get_one(Topic, (incident.id, "sectors")).version

    def announcements(change):
        """From making the change, retracting it and undoing that."""
        before = version()
        change()
        for _ in range(2):
            incident.retract(incident.get()["revision"])
        return version() - before

    assert announcements(lambda: incident.draw_row(1)) == 3
    assert announcements(lambda: incident.post("/no-fly-zones", geometry=incident.box(0, 0, 90, 90))) == 3
    assert announcements(lambda: incident.rate([6, 1])) == 3
    assert announcements(lambda: incident.put("/last-known-point", **incident.place(50, 0))) == 3
    assert announcements(lambda: incident.post("/searches", sector_id=2, pod=0.5)) == 0
    assert announcements(lambda: incident.post("/clues", **incident.place(0, 0))) == 0
    assert announcements(lambda: incident.post("/tasks", new_resource={"name": "Team"}, sector_id=2)) == 0
