"""What a kit publishes, as another program hears it."""

import json
import re
import subprocess
import sys
import threading

import jinja2.sandbox
import pytest

from tablekit.engine.event import REMARK, event_json
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.protocol.discovery import discovery_messages
from testbed.cafe import until
from testbed.floor import settings_for
from testbed.mosquitto import Client, Mosquitto


@pytest.fixture
def maker(broker):
    with broker.client("homeassistant", "tablekit/#", "homeassistant/#") as client:
        yield client


def heard(client, ending):
    return [json.loads(payload) for payload in client.payloads(ending) if payload]


def connected(kit):
    until(lambda: kit.session.kiosk.staff_call.is_connected)
    return kit


def test_events_are_those_of_a_replay_on_the_games_own_clock(new_kit, maker):
    kit = connected(new_kit())
    kit.wait(30)
    kit.start()
    kit.finish(60, 30)
    until(lambda: any(event["event"] == "result" for event in heard(maker, "/event")))
    began_s = kit.session.kiosk.play.began_s
    printed = [event_json(at_s - began_s, event) for at_s, event in kit.table.log if event.name != REMARK]
    assert heard(maker, "/event")[0]["id"] == "topic-1"
    assert [each for each in heard(maker, "/event") if each["event"] != "question"] == [
        json.loads(json.dumps(e)) | {"t": pytest.approx(e["t"], abs=0.02)} for e in printed
    ]


def test_a_revision_names_a_time_on_that_clock_and_what_it_retells_is_sent(new_kit, maker):
    def revise(table):
        match = table.kiosk.play.match
        match.revise(len(match.steps) - 1, [(match.steps[-1].move, table.now_s)], table.now_s)

    kit = connected(new_kit())
    kit.wait(30)
    kit.start()
    kit.play(lambda table: table.lay(5, 6).press("a").flip(5))
    kit.play(revise)
    until(lambda: [event["event"] for event in heard(maker, "/event")][-3:] == ["revealed", "revised", "revealed"])
    locked, first, revised, _ = heard(maker, "/event")[-4:]
    assert locked["t"] < revised["since"] <= first["t"]


def test_no_hidden_number_is_sent_even_if_the_camera_saw_it(broker, new_kit, floor):
    with broker.client("floor", "tablekit/#") as listener:
        kit = connected(new_kit())
        kit.start()
        kit.play(lambda table: table.put("peek", "ito/87", 100, 200).wait(3).take("peek").lay(43, 87))
        kit.play(lambda table: table.flip(87, wait_s=3).flip(87).press("a").flip(43))
        until(lambda: any(event.get("number") == 43 for event in heard(listener, "/event")))
        assert "warning" in [event["event"] for event in heard(listener, "/event")]
        sent = b" ".join(payload for _, payload in listener.heard)
    assert not re.search(rb"(?<![\w.])87(?![\w.])", sent)


@pytest.mark.parametrize("restarts", [0, 2])
def test_a_result_event_made_while_the_broker_was_away_comes_once_and_no_old_out_does(
    broker, maker, new_kit, monkeypatch, restarts
):
    kit = connected(new_kit())
    kit.start()
    kit.finish(10, 20)
    until(lambda: b"result" in b"".join(maker.payloads("/event")))
    broker.close()
    until(lambda: not kit.session.kiosk.staff_call.is_connected)
    kit.start()
    kit.finish(60, 30)
    until(kit.home.owed_events.exists)  # before the kit is closed, as a power cut needs
    for _ in range(restarts):
        kit.close()
        kit = new_kit()
    is_listening, attempt = threading.Event(), Connection._attempt
    monkeypatch.setattr(
        Connection, "_attempt", lambda *args: (isinstance(args[0], Client) or is_listening.wait()) and attempt(*args)
    )
    broker.start()
    with broker.client("homeassistant", "tablekit/+/event") as listener:
        is_listening.set()
        until(lambda: listener.heard)
        kit.close()
        kit = connected(new_kit())
        kit.start()
        kit.play(lambda table: table.lay(1))
        until(lambda: len(listener.heard) > 3)
        assert [event["event"] for event in heard(listener, "/event")] == ["result", "question", "question", "laid"]
        first = heard(listener, "/event")[0]
        assert first.pop("t") >= 0
        teams = {"a": {"row": [60, 30], "outs": 1, "bonus": 0, "score": 1}}
        assert first.pop("topic")
        assert first == {"event": "result", "teams": teams, "success": False, "round": 1}


def test_a_kit_that_is_killed_goes_offline_and_its_state_is_retained(broker, maker, home):
    home.folder.mkdir()
    home.settings.write_text(settings_for(broker.url(0), "窓ぎわ"))
    with subprocess.Popen([sys.executable, "-m", "tablekit", "run", "--rig", "none"]) as kit:
        try:
            until(lambda: maker.payloads("/state"))
        finally:
            kit.kill()
    until(lambda: maker.payloads("/availability") == [b"online", b"offline"])
    with broker.client("homeassistant", "tablekit/#", "homeassistant/#") as late:
        assert late.payloads("/availability") == [b"offline"]
        assert [(state["name"], state["game"], state["call"]) for state in heard(late, "/state")] == [
            ("窓ぎわ", None, None)
        ]
        assert [config["device"]["name"] for config in heard(late, "/config")] == ["窓ぎわ"] * 4


def test_kits_that_share_a_login_at_another_broker_each_keep_an_id_of_their_own(new_kit, opened, tmp_path):
    rules = tmp_path / "open.acl"
    rules.write_text("topic readwrite #\n")
    other = opened(Mosquitto(tmp_path / "other", own_settings=f"allow_anonymous true\nacl_file {rules}\n"))
    url = f"mqtt://127.0.0.1:{other.port}"
    listener = opened(Client(url, ["tablekit/+/availability"]))
    connected(new_kit(0, url=url)).close()
    kits = [connected(new_kit(number, url=url)) for number in range(2)]
    until(lambda: listener.payloads("").count(b"online") == 3)
    ids = {kit.home.kit_id.read_text().strip() for kit in kits}
    assert {topic.split("/")[1] for topic, _ in listener.heard} == ids
    assert len(ids) == 2


def test_home_assistants_templates_read_what_a_kit_sends(new_kit, maker):
    def rendered(entity, ending):
        config = heard(maker, f"/{entity}/config")[-1]
        template = jinja2.sandbox.ImmutableSandboxedEnvironment(undefined=jinja2.StrictUndefined).from_string(
            config["value_template"]
        )
        assert config["state_topic"].endswith(ending)
        return [template.render(value_json=value) for value in heard(maker, config["state_topic"])]

    kit = connected(new_kit())
    until(lambda: maker.payloads("/state"))
    kit.call_staff()
    kit.start()
    kit.play(lambda table: kit.session.health.report("camera", "It is gone."))
    kit.finish(60, 30)
    until(lambda: b"result" in b"".join(maker.payloads("/event")))
    for entity, first, last in (("game", "idle", "kumo"), ("call", "OFF", "ON"), ("fault", "OFF", "ON")):
        values = rendered(entity, "/state")
        assert (values[0], values[-1]) == (first, last)
    events = [event for event in map(json.loads, rendered("play", "/event")) if event]
    assert [event["event_type"] for event in events] == ["locked", "revealed", "out", "result"]
    assert events[2]["number"] == 30


def test_discovery_has_the_form_that_home_assistant_asks_for():
    configs = {topic: json.loads(payload) for topic, payload in discovery_messages("kit-1", "Table 1").items()}
    assert all(re.fullmatch(r"homeassistant/\w+/[\w-]+/[\w-]+/config", topic, re.ASCII) for topic in configs)
    assert len({config["unique_id"] for config in configs.values()}) == len(configs)
    assert len({tuple(config["device"]["identifiers"]) for config in configs.values()}) == 1
    assert {config["availability_topic"] for config in configs.values()} == {"tablekit/kit-1/availability"}
    assert "out" in configs["homeassistant/event/kit-1/play/config"]["event_types"]
