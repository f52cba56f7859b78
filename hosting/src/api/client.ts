/**
 * The HTTP client. Endpoints, parameters, bodies and replies are typed by the generated schema.
 * A client library would exceed the contribution page's size limit; these types have no run-time cost.
 */

import { ApiError, type ErrorInfo } from "./errors";
import type { paths } from "./schema";

type Method = "GET" | "POST" | "PUT" | "DELETE";

/** The schema's operations, keyed like "GET /api/campaigns/{campaign}". */
type Operations = {
  [E in `${Method} ${keyof paths}` as Operation<E> extends undefined ? never : E]: Operation<E>;
};
type Operation<E> = E extends `${infer M extends Method} ${infer P extends keyof paths}`
  ? paths[P][Lowercase<M>]
  : never;
type JsonContent<T> = T extends { content: { "application/json": infer Json } } ? Json : never;

export type Endpoint = keyof Operations;
export type RequestBody<E extends Endpoint> = JsonContent<Operations[E]["requestBody"]>;
export type ResponseBody<E extends Endpoint> = JsonContent<Operations[E]["responses"][200]>;

type RequestOptions<E extends Endpoint> = Operations[E]["parameters"] &
  ([RequestBody<E>] extends [never] ? { body?: never } : { body: RequestBody<E> }) & { keepalive?: boolean };

/** The options are required if the endpoint has a path parameter or a body. */
export type RequestArguments<E extends Endpoint> =
  object extends RequestOptions<E> ? [options?: RequestOptions<E>] : [options: RequestOptions<E>];

type UntypedOptions = Partial<
  Record<"path" | "query", Record<string, string>> & { body: unknown; keepalive: boolean }
>;

/** Long enough for a cold start of the function. */
const REQUEST_TIMEOUT_MS = 30_000;

/** Calls `endpoint`, with `token` as the bearer token if it is defined. Throws `ApiError`. */
export function sendRequest<E extends Endpoint>(
  token: string | undefined,
  endpoint: E,
  ...[options]: RequestArguments<E>
): Promise<ResponseBody<E>> {
  const { path = {}, query, body, keepalive } = (options ?? {}) as UntypedOptions;
  const [method, url] = endpoint
    .replace(/{(\w+)}/g, (_, name) => encodeURIComponent(path[name] as string))
    .split(" ");
  return fetchJson(`${url}${query ? `?${new URLSearchParams(query)}` : ""}`, {
    method,
    keepalive,
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  });
}

/** Fetches JSON from any `url`, such as one of Firebase's. Throws `ApiError`. */
export async function fetchJson<T>(url: string, init?: RequestInit): Promise<T> {
  let response: Response;
  let json: { error?: ErrorInfo } | null;
  try {
    response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
    json = response.status === 204 ? null : await response.json();
  } catch {
    // A body that is not JSON comes from a proxy or a captive portal, so it counts as a network failure.
    throw new ApiError({ code: "offline" });
  }
  if (!response.ok) throw new ApiError(json?.error?.code ? json.error : { code: "busy" });
  return json as T;
}
