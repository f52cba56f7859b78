import { vi } from "vitest";
import type { CampaignDetail } from "../src/api/types";
import type { Span } from "../src/selection/spans";

/** Returns the span of the first occurrence of `part` in `text`. */
export function findSpan(text: string, part: string): Span {
  const start = text.indexOf(part);
  if (start < 0) throw new Error(`"${part}" does not occur in "${text}".`);
  return { start, end: start + part.length };
}

export const createCampaign = (settings: object) => ({ id: "wiki", settings }) as CampaignDetail;

export const createKeyEvent = (key: string, fields: Partial<KeyboardEvent> = {}) =>
  ({ key, code: "", timeStamp: 0, ...fields }) as KeyboardEvent;

/** Replaces `fetch` with a function that returns `body` with `status`. */
export function stubFetch(body: unknown, status = 200) {
  const fetch = vi.fn(async (_url: string, _init: RequestInit) => Response.json(body, { status }));
  vi.stubGlobal("fetch", fetch);
  return fetch;
}
