import { expect, test, vi } from "vitest";
import { fetchJson, sendRequest } from "../../src/api/client";
import { toErrorInfo } from "../../src/api/errors";
import { stubFetch } from "../fixtures";

test("sendRequest encodes the path, the query and the body", async () => {
  const fetch = stubFetch({ banned: true });
  const options = { path: { uid: "a/b c" }, query: { expected: "1&2" }, body: { banned: true } };
  expect(await sendRequest("token", "PUT /api/admin/accounts/{uid}", options)).toEqual({ banned: true });
  expect(fetch).toHaveBeenCalledExactlyOnceWith(
    "/api/admin/accounts/a%2Fb%20c?expected=1%262",
    expect.objectContaining({
      method: "PUT",
      body: '{"banned":true}',
      headers: { "Content-Type": "application/json", Authorization: "Bearer token" },
    }),
  );
});

test("sendRequest omits the Authorization header without a token", async () => {
  const fetch = stubFetch({});
  await sendRequest(undefined, "GET /api/project");
  expect(fetch.mock.calls[0]?.[1].headers).toEqual({ "Content-Type": "application/json" });
});

test("tsc rejects requests that the schema does not define", async () => {
  const fetch = stubFetch({});
  // @ts-expect-error: unknown path
  await sendRequest(undefined, "GET /api/projects");
  // @ts-expect-error: wrong method
  await sendRequest(undefined, "POST /api/project");
  // @ts-expect-error: missing path parameter
  await sendRequest(undefined, "GET /api/campaigns/{campaign}");
  await sendRequest(undefined, "GET /api/admin/campaigns/{campaign}/items", {
    path: { campaign: "wiki" },
    // @ts-expect-error: unknown query parameter
    query: { page: "2" },
  });
  // @ts-expect-error: missing body
  await sendRequest(undefined, "PUT /api/me");
  await sendRequest(undefined, "PUT /api/admin/accounts/{uid}", {
    path: { uid: "a" },
    // @ts-expect-error: wrong field type
    body: { banned: "yes" },
  });
  expect(fetch).toHaveBeenCalledTimes(6);
});

test.each([
  [
    { error: { code: "too_many_questions", details: { maximum: 5 } } },
    { code: "too_many_questions", details: { maximum: 5 } },
  ],
  [{ error: "Service Unavailable" }, { code: "busy" }],
])("fetchJson converts the error body %j", async (body, expected) => {
  stubFetch(body, 503);
  expect(await fetchJson("/api/me").catch(toErrorInfo)).toEqual(expected);
});

test("fetchJson treats a body that is not JSON as a network failure", async () => {
  vi.stubGlobal("fetch", async () => new Response("<h1>Log in to the Wi-Fi</h1>"));
  expect(await fetchJson("/api/me").catch(toErrorInfo)).toEqual({ code: "offline" });
});

test.each([
  [{ code: "auth/user-not-found" }, "credentials_wrong"],
  [{ code: "auth/wrong-password" }, "credentials_wrong"],
  [{ code: "auth/network-request-failed" }, "offline"],
  [{ code: "auth/internal-error", message: "HTTP 403: eranos/domain_refused" }, "domain_refused"],
])("toErrorInfo maps the Firebase error %j", (error, code) => {
  expect(toErrorInfo(error)).toEqual({ code });
});
