import pytest

from everyfit.timing.records import FORMAT_VERSION, About, Measurement, Report


@pytest.fixture
def made_up():
    """Build a small report with invented figures."""

    def build(nodes=100, seconds=2.0, quick=True, processor="Abacus"):
        baseline = Measurement(section="baseline", workload="calendar", method="calendar.c", times=(8.0,))
        ours = Measurement(section="headline", workload="calendar-run", method="everyfit", beside=baseline.key)
        ours = ours.but(times=(seconds,), solutions="5", auto="sweep")
        rows = [baseline, ours, ours.but(workload="calendar", nodes=nodes, title="Count")]
        rung = Measurement(section="ladder", workload="calendar", title="Work", method="search", solutions="5")
        for goal in "first", "all":
            rows.append(rung.but(goal=goal, prune=False, times=(6.0,), nodes=900, whole_nodes=900.0))
            rows.append(rung.but(goal=goal, times=(seconds,), nodes=nodes, whole_nodes=float(nodes)))
        about = About(
            bench_format=FORMAT_VERSION,
            quick=quick,
            date="2026-04-08",
            seconds=1.0,
            processor=processor,
            cores=2,
            system="Linux",
            versions={"everyfit": "0"},
        )
        return Report(about, rows)

    return build
