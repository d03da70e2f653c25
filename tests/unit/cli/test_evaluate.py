import json
import re

import pytest

from frontdesk_cli import evaluate
from frontdesk_cli.failure import Failure


@pytest.fixture
def scored(tmp_path, capsys):
    def score(kind, *cases):
        rows = ({"lang": "zh", "now": "2027-05-03T10:00", **case} for case in cases)
        (tmp_path / f"{kind}-x.jsonl").write_text("\n".join(map(json.dumps, rows)))
        assert evaluate.run(tmp_path) == 0
        table = [re.split(r" {2,}", row) for row in capsys.readouterr().out.splitlines()[1:]]
        return {(row[1], row[3]): row[5:] for row in table}

    return score


def test_model_labelled_rows_are_scored_apart(scored):
    table = scored(
        "route",
        {"text": "提醒我收被子", "route": "quick_note"},
        {"text": "提醒我收被子", "route": "chat", "source": "x-model-labelled"},
    )

    assert table["route", "source's own"] == ["100.0%", "0.0%", "0.0%"]
    assert table["route", "model-labelled"] == ["0.0%", "100.0%", "0.0%"]
    assert table["no false note", "model-labelled"] == ["0.0%", "100.0%", "0.0%"]


def test_a_due_time_is_right_wrong_or_asked(scored):
    table = scored(
        "notes",
        {"text": "明天上午九点收被子", "accept": ["2027-05-04"]},
        {"text": "4月31日收被子", "accept": [], "refuse": True},
        {"text": "明天上午九点收被子", "accept": ["2027-05-04T21:00"]},
        {"text": "收被子", "accept": ["2027-05-04"]},
    )

    assert table["due", "source's own"] == ["50.0%", "25.0%", "25.0%"]


def test_a_doctors_title_is_scored_only_when_the_case_gives_one(scored):
    case = {"text": "挂明天眼科主治医师", "department": "眼科", "dayOffset": 1, "timeRange": None}

    table = scored("booking", case, {**case, "doctorTitle": None})

    assert table["every field", "source's own"] == ["50.0%", "50.0%", "0.0%"]


def test_missed_emergencies_and_false_alarms_are_counted_apart(scored):
    table = scored("emergency", *({"text": "他昏迷了", "emergency": e} for e in (True, False)))

    assert table["caught", "source's own"][0] == "100.0%"
    assert table["no false alarm", "source's own"][0] == "0.0%"


def test_a_case_without_its_label_is_named(scored):
    with pytest.raises(Failure, match=r"confirm-x\.jsonl, line 1: meaning"):
        scored("confirm", {"text": "好"})


def test_a_folder_without_sets_is_refused(tmp_path):
    with pytest.raises(Failure, match="holds no"):
        evaluate.run(tmp_path)
