import json
import signal
import subprocess

import pytest

from eranos.demo import DEMO_CAMPAIGNS, PASSWORD
from eranos_rules.kinds import KINDS
from tests.harness.campaigns import Campaign
from tests.harness.people import Person, expect_success
from tests.harness.served import ERANOS, ServedProject, run_eranos


def check_every_kind(served, annotator, admin):
    assert {demo_campaign.kind for demo_campaign in DEMO_CAMPAIGNS} == set(KINDS)
    for demo_campaign in DEMO_CAMPAIGNS:
        campaign = Campaign(served, name=demo_campaign.name)
        assert campaign.claim(annotator), demo_campaign.name
        if "review" in (stage.name for stage in KINDS[demo_campaign.kind].stages):
            assert campaign.claim(admin, stage="review")[0]["stage"] == "review", demo_campaign.name
        people = expect_success(admin.get(campaign.admin_api))["people"]
        assert sum(p["first_name"] == "Sample" and p["counts"]["responses"] > 0 for p in people) >= 3
        campaign.run("report", "--out", campaign.directory / "report.html")
        assert "sample)" in (campaign.directory / "report.html").read_text()
        campaign.run("check")


@pytest.mark.emulator
def test_demo_is_usable_and_keeps_data_across_restarts(tmp_path):
    for questions in (15 + 3, 15 + 6):
        process = subprocess.Popen([ERANOS, "demo"], cwd=tmp_path, stdout=subprocess.PIPE, text=True)
        served = ServedProject(tmp_path / "eranos-demo", process, ERANOS)
        try:
            served.wait_until_ready()
            annotator, admin = (
                Person(served, f"{role}@example.org", PASSWORD, "", "") for role in ("annotator", "admin")
            )
            annotator.sign_in()
            admin.sign_in()
            campaign = Campaign(served, name="demo")
            campaign.do_task(annotator)
            assert expect_success(admin.get(campaign.admin_api))["progress"]["items"] == 18
            assert Campaign(served, name="curious").claim(annotator, stage="label")[0]["likeliest"]
            assert (
                json.loads(run_eranos(tmp_path, "export", "demo", "--json").stdout)["questions"] == questions
            )
            if questions == 18:
                check_every_kind(served, annotator, admin)
        finally:
            served.http.close()
            process.send_signal(signal.SIGINT)
        assert f"Eranos is ready at {served.site}" in process.communicate()[0]
