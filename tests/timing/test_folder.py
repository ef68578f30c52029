from pathlib import Path

from everyfit.timing import folder
from everyfit.timing.bench import Bench


def test_neither_a_colon_nor_litter_harms_a_report(made_up, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    out, report = Path("bench-12:30"), made_up()
    out.mkdir()
    for name in "._bench.json", "desktop.ini":
        (out / name).write_bytes(b"\0")
    folder.claim(out, overwrite=False)
    folder.write(out, folder.data_files(report))
    assert folder.load(out) == report
    assert len(Bench(out, [], "").measurements) == len(report.measurements)
