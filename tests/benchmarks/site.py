"""The contribution page in Chromium on a slow network: latency to the next item, and font size."""

import statistics
import tempfile

from playwright.sync_api import expect

from tests.benchmarks.pages import PageMonitor
from tests.browser.campaigns import PASSAGES, create_qa_campaign
from tests.browser.driver import DEVICES, Tab, launch_chromium
from tests.harness.served import serve_project

ROUNDS = 30
ADDED_MS = 300


def measure_click_latency(tab, monitor):
    network = tab.context.new_cdp_session(tab.page)
    network.send("Network.enable")
    unthrottled = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", unthrottled | {"latency": ADDED_MS})
    times = []
    for _ in range(ROUNDS):
        tab.write_pairs()
        with tab.page.expect_response("**/submit") as response:
            times.append(monitor.click(tab.get_button("Υποβολή")))
        expect(tab.get_button("Τροποποίηση")).to_be_visible()
        assert response.value.request.timing["responseEnd"] >= ADDED_MS
    return {"p50": round(statistics.median(times), 1), "max": round(max(times), 1)}


def run():
    # About as long as a SQuAD paragraph.
    contexts = [f"{' '.join(PASSAGES * 2)} ({number})" for number in range(4 * ROUNDS)]
    with (
        tempfile.TemporaryDirectory() as directory,
        serve_project(directory) as served,
        launch_chromium() as browser,
    ):
        tab = Tab(browser.new_context(**DEVICES["mouse"], locale="el-GR"), served.site, "mouse")
        monitor = PageMonitor(tab.context, ".passage")
        tab.log_in(served.sign_up(), f"/campaigns/{create_qa_campaign(served, contexts)}")
        measurements = {
            f"click_to_next_ms_with_{ADDED_MS}_ms_added": measure_click_latency(tab, monitor),
            "fonts_kb": sum(map(len, monitor.list_loaded_files("font"))) / 1000,
        }
    for name, measurement in measurements.items():
        print(f"{name}: {measurement}")
    return measurements
