from types import SimpleNamespace

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.rules import find


def test_rules_whose_objects_come_too_late_are_kept_without_them(monkeypatch):
    table = tca.read_table("example:weather")
    rules = tca.find_rules(table, "all")
    monkeypatch.setattr(find, "GRACE_SECONDS", 0)
    late = find._naming_objects(rules, SimpleNamespace(data=table, deadline=Deadline(0)))
    assert (list(late), late.stopped) == (list(rules), "timeout")
    assert "name their objects" in late.notes[-1]
