/** A question's article. It is an attachment, fetched separately from the task because it may be long. */
import type { Endpoint } from "../../api/client";
import { ApiError } from "../../api/errors";
import { callApi, getSessionUser } from "../../auth/session";

export interface Paragraph {
  text: string;
  /** The offset in the article, in code points. */
  start: number;
}

export type Article = Paragraph[];

/** Fetches the article of the task or, for an admin, the item with the id `path.id`. */
export async function fetchArticle(
  endpoint: Extract<Endpoint, `${string}/attachment`>,
  path: { campaign: string; id: string },
): Promise<Article> {
  const user = getSessionUser();
  if (!user) throw new ApiError({ code: "unauthenticated" });
  const { text, paragraphs } = await callApi(user, endpoint, { path });
  const codePoints = [...text];
  return paragraphs.map(({ start, end }) => ({ start, text: codePoints.slice(start, end).join("") }));
}
