"""An admin's requests to the site's API."""

from tests.harness.people import expect_success


def get_people(campaign, admin):
    """Return each person's record in the campaign, by e-mail address."""
    return {person["email"]: person for person in expect_success(admin.get(campaign.admin_api))["people"]}


def set_aside(campaign, admin, person):
    route = f"{campaign.admin_api}/people/{campaign.served.get_pseudonym(person)}/set-aside"
    while expect_success(admin.post(route))["items"]:
        pass


def resume_person(campaign, admin, person):
    expect_success(admin.post(f"{campaign.admin_api}/people/{campaign.served.get_pseudonym(person)}/resume"))


def set_state(campaign, admin, state):
    expect_success(admin.put(f"{campaign.admin_api}/state", json={"state": state}))
    campaign.served.wait_for_cache_expiry()


def get_item(campaign, admin, item_id):
    return expect_success(admin.get(f"{campaign.admin_api}/items/{item_id}"))


def edit_item(campaign, admin, item_id, action, **body):
    return expect_success(admin.post(f"{campaign.admin_api}/items/{item_id}/{action}", json=body))


def search_items(campaign, admin, query):
    """Return the ids on the first page of results."""
    reply = expect_success(admin.get(f"{campaign.admin_api}/items", params={"q": query}))
    return [item["id"] for item in reply["items"]]
